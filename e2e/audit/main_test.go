// Package audit tests the tools that judge a page as a whole, against axe-core and web-vitals where those give the same answer.
// scripts/test installs both, with the libraries of e2e/widgets.
package audit

import (
	"net/http"
	"testing"

	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func begin(t *testing.T) (*harness.Skiff, *harness.Site) {
	t.Helper()
	t.Parallel()
	site := harness.NewSite(t)
	site.Handle("/widgets/", http.StripPrefix("/widgets/", http.FileServer(http.Dir(harness.Path(t, "e2e/widgets")))).ServeHTTP)
	return harness.Start(t, harness.Options{Args: axe.Args}), site
}

// sound returns a whole document around body, with nothing wrong of its own.
func sound(body string) string {
	return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Seeds</title><script src="/page.js"></script><body>` + body
}

func serve(site *harness.Site, path, contentType, body string) string {
	return site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write([]byte(body))
	})
}

func evaluate[T any](s *harness.Skiff, uid, expression string) T {
	return harness.Field[T](s.MustCall("browser_evaluate", harness.Args{"uid": uid, "expression": expression}), "result")
}

func idOf(s *harness.Skiff, uid string) string { return evaluate[string](s, uid, "(el) => el.id") }
