package extension

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestBoundCredentialsWorkInATabOfTheExtension(t *testing.T) {
	t.Parallel()
	s, site := harness.StartExtension(t).Skiff(t), harness.NewSite(t)
	staff := site.Handle("/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "lantern-4417" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "Welcome with ", r.Header.Get("X-Key"))
	})
	s.WriteFile(".env", "LOGIN=ines:lantern-4417\nKEY=pv-83c1d07e\n")
	for key, use := range map[string]string{"LOGIN": "basic", "KEY": "header:X-Key"} {
		bind := harness.Options{Args: []string{"secret", "bind", key, site.Origin, "--as", use}, Home: s.Home, Workspace: s.Workspace}
		must(t, harness.Command(t, bind).Run())
	}
	reach(t, s, staff)
	s.Snapshot().Says("Welcome with <secret:KEY>")
	s.MustFail(fault.Unsupported, "browser_new_page", harness.Args{"context": "guest"}).Says("browser_launch")
}
