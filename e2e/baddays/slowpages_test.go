package baddays

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// The delays are the site's, and load can only bring the pause sooner.
func TestTheSameCallContinuesASlowExtraction(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Handle("/woods", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		fmt.Fprintf(w, `<!doctype html><h2 class="wood">Wood %d</h2>`, page)
		if page < 2 {
			fmt.Fprintf(w, `<a href="/delay?ms=18000&to=/woods%%3Fpage=%d">Next</a>`, page+1)
		} else if page == 2 {
			fmt.Fprint(w, `<a href="/woods?page=3">Next</a>`)
		}
	}))
	extract := harness.Args{"selector": "body", "fields": "name=.wood", "next": "a"}
	s.MustCall("browser_extract", extract).Says(`"incomplete":true`, "Repeat the same call").Omits("Wood 3")
	s.MustCall("browser_extract", extract).Says(`"total":4`, "Wood 0", "Wood 3").Omits("incomplete")
}
