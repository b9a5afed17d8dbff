package plain

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// The site is its own proxy, so its name is never looked up.
func TestGet(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/old":
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, "/new", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/file":
			http.Redirect(w, r, "file:///notes.txt", http.StatusFound)
		case "/cut":
			w.Header().Set("Content-Length", "100")
		default:
			if w.Header().Set("ETag", `"1"`); r.Header.Get("If-None-Match") == `"1"` {
				w.WriteHeader(http.StatusNotModified)
			}
			fmt.Fprint(w, r.Host, " ", r.Header.Get("Cookie"))
		}
	}))
	defer proxy.Close()
	policy, err := security.New(security.Config{WorkDir: t.TempDir(), Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	client := New(Config{Policy: policy, Proxy: &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}})
	get := func(path string, maxBytes int, since Validators) (Response, error) {
		return client.Get(t.Context(), Request{URL: "http://harbour.test" + path, MaxBytes: maxBytes, Since: since})
	}

	first, err := get("/old", 100, Validators{})
	if err != nil || string(first.Body) != "harbour.test seen=1" || first.URL != "http://harbour.test/new" || len(first.Redirects) != 1 {
		t.Errorf("a redirect gave %+v, %v", first, err)
	}
	if again, err := get("/old", 100, first.Validators()); err != nil || again.Status != http.StatusNotModified {
		t.Errorf("a conditional request gave %+v, %v", again, err)
	}
	if other, err := get("/other", 4, first.Validators()); err != nil || string(other.Body) != "harb" || !other.Truncated {
		t.Errorf("another page, over its limit, gave %+v, %v", other, err)
	}
	for _, path := range []string{"/loop", "/file", "/cut", ":25/"} {
		if _, err := get(path, 100, Validators{}); !fault.Is(err, fault.Navigation) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
