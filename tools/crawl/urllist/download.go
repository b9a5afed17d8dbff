package urllist

import (
	"context"
	"net/http"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/crawl/polite"
)

// Download returns the list at url.
func Download(ctx context.Context, get polite.Get, url string) ([]byte, error) {
	status, body, err := get(ctx, url, MaxBytes+1)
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
