package crawl

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/tools/crawl/polite"
)

func TestASiteThatListsItsPagesIsReadLess(t *testing.T) {
	for listed, wantReads := range map[int]int{0: 20, 30: 5} {
		get := func(_ context.Context, url string, _ int64) (int, []byte, error) {
			if url != origin+"/llms.txt" {
				return http.StatusNotFound, nil, nil
			}
			return http.StatusOK, []byte(strings.Join(numbered("- [A page](/listed/%d)", 0, listed), "\n")), nil
		}
		var reads atomic.Int64
		read := func(_ context.Context, url string) (Reading, error) {
			reads.Add(1)
			page := Page{OK: true, Text: url}
			for _, link := range numbered(origin+"/linked/%d", 0, 40) {
				page.Links = append(page.Links, Anchor{URL: link})
			}
			return Reading{Page: page}, nil
		}
		scope, _ := NewScope(nil, nil)
		site, err := Mapper{
			Scope: scope, Limits: Limits{Depth: -1, Pages: 20}, BesideLists: 5, Width: 2, Get: get, Robots: &polite.Robots{Get: get}, Read: read,
		}.Run(t.Context(), origin+"/")
		if err != nil || int(reads.Load()) != wantReads || len(site.Pages) != 41+listed || len(site.Omitted) != 1 {
			t.Errorf("with %d listed, %d pages were read and %d found, less %v: %v", listed, reads.Load(), len(site.Pages), site.Omitted, err)
		}
	}
}
