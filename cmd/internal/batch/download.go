package batch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/polite"
	"github.com/skiff/skiff/cmd/internal/batch/urllist"
	"github.com/skiff/skiff/security"
)

const (
	maxRedirects    = 10
	downloadTimeout = 2 * time.Minute
)

// downloader gets robots.txt files and sitemaps, which need no browser, under the URL policy.
type downloader struct {
	policy    *security.Policy
	transport http.RoundTripper
}

func (env Env) downloader() downloader { return downloader{env.Policy, transportFor(env.Proxy)} }

func (d downloader) get(ctx context.Context, url string, limit int64) (status int, body []byte, err error) {
	if err := d.policy.Request(url); err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("User-Agent", polite.Agent)
	client := http.Client{Transport: d.transport, Timeout: downloadTimeout}
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects {
			return errors.New("too many redirects")
		}
		return d.policy.Request(next.URL.String())
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, limit))
	return response.StatusCode, body, err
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
