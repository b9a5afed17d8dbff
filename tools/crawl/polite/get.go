package polite

import (
	"context"
	"time"

	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/browser/pool"
)

const downloadTimeout = 2 * time.Minute

// Get requests url, and returns up to limit bytes of the answer.
type Get func(ctx context.Context, url string, limit int64) (status int, body []byte, err error)

// Through returns a Get that goes the way of the pool's pages, without its browser.
func Through(pages *pool.Pool) Get {
	return func(ctx context.Context, url string, limit int64) (int, []byte, error) {
		ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
		defer cancel()
		response, err := pages.Get(ctx, plain.Request{URL: url, Agent: Agent, MaxBytes: int(limit)})
		return response.Status, response.Body, err
	}
}
