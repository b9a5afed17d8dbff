package batch

import (
	"context"
	"net/http"
	"time"

	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

const downloadTimeout = 2 * time.Minute

// downloader gets robots.txt files and sitemaps, which need no browser.
type downloader struct{ pool *pool.Pool }

func (env Env) downloader() downloader { return downloader{env.Client.Config().Pool} }

func (d downloader) get(ctx context.Context, url string, limit int64) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	response, err := d.pool.Get(ctx, plain.Request{URL: url, Agent: polite.Agent, MaxBytes: int(limit)})
	return response.Status, response.Body, err
}

func (d downloader) list(ctx context.Context, url string) ([]byte, error) {
	status, body, err := d.get(ctx, url, urllist.MaxBytes+1)
	switch {
	case fault.Is(err, fault.Permission):
		return nil, err
	case err != nil:
		return nil, fault.New(fault.Navigation, "%v", err).Then("Check the list's address, and that its site is up.").Because(err)
	case status != http.StatusOK:
		return nil, fault.New(fault.Navigation, "the server answered HTTP %d for the list", status).Then("Check the list's address.")
	}
	return body, nil
}
