package auth

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheSameCallContinuesALogin(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{Env: []string{"WAYLAND_DISPLAY=" + filepath.Join(t.TempDir(), "none"), "MCP_ARGS=--headless"}})
	// The person is played by the first page to ask, which signs in once the test lets it.
	site := newShop(t, oneStep+fmt.Sprintf(`<script>fetch('/person').then(({ok}) => {
		if (!ok) return;
		const form = document.forms[1]; form.user.value = %q; form.pass.value = %q; form.submit(); })</script>`, account, password))
	var windows atomic.Int32
	arrived := make(chan struct{})
	site.Handle("/person", func(w http.ResponseWriter, r *http.Request) {
		if windows.Add(1) > 1 {
			w.WriteHeader(http.StatusGone)
			return
		}
		select {
		case <-arrived:
		case <-r.Context().Done():
		}
	})
	login := args{"name": "shop", "url": site.Origin + "/account", "timeoutMs": 1000}
	for range 2 {
		s.MustFail(fault.Timeout, "session_login", login).Says("waiting for the user", "repeat the same call")
	}
	if windows.Load() != 1 {
		t.Fatalf("the page was opened %d times", windows.Load())
	}
	close(arrived)
	delete(login, "timeoutMs")
	s.MustCall("session_login", login).Says("saved")
	s.MustCall("web_fetch", args{"url": site.Origin + "/account", "session": "shop"}).Says("One kettle")
}

func TestALoginAtAnotherAddressReplacesTheOneUnderWay(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{Env: []string{"WAYLAND_DISPLAY=" + filepath.Join(t.TempDir(), "none"), "MCP_ARGS=--headless"}})
	for range 2 {
		site := newShop(t, oneStep+`<script>report('opened', 'yes')</script>`)
		s.MustFail(fault.Timeout, "session_login", args{"name": "shop", "url": site.Origin + "/account", "timeoutMs": 1000})
		site.Expect("opened", "yes")
	}
}
