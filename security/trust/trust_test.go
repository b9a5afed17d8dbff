package trust

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skiff/skiff/security/trust/trusttest"
)

// vouches reports whether the proxy shows its own key for origin, and fails unless the site answers either way.
func vouches(t *testing.T, p *Proxy, origin string) bool {
	t.Helper()
	browser := &http.Transport{
		Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: p.Address()}), TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}
	defer browser.CloseIdleConnections()
	response, err := (&http.Client{Transport: browser}).Get(origin)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.TLS.PeerCertificates[0].Equal(p.own.Leaf)
}

func startProxy(t *testing.T, upstream *url.URL, trusted ...*trusttest.Certificate) *Proxy {
	t.Helper()
	var files []string
	for _, certificate := range trusted {
		files = append(files, certificate.File(t))
	}
	roots, err := Load(files)
	if err != nil {
		t.Fatal(err)
	}
	p, err := roots.StartProxy(func(*url.URL) (*url.URL, error) { return upstream, nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func TestTheProxyVouchesOnlyForWhatTheRootsCover(t *testing.T) {
	site, server := http.NotFoundHandler(), trusttest.Server()
	expired, misnamed := server, x509.Certificate{DNSNames: []string{"other.example"}}
	expired.NotAfter = time.Now().AddDate(0, 0, -1)
	authority := trusttest.New(t, "office", trusttest.Authority(), nil)
	branch := trusttest.New(t, "branch", trusttest.Authority(), authority)
	own, unlisted := trusttest.New(t, "own", server, nil), trusttest.New(t, "127.0.0.1", trusttest.Authority(), nil)
	ownMisnamed := trusttest.New(t, "127.0.0.1", misnamed, nil)
	p := startProxy(t, nil, authority, own, unlisted, ownMisnamed)
	plain := http.Client{Transport: p.roots.Transport(new(http.Transport))}
	for name, c := range map[string]struct {
		origin string
		want   bool
	}{
		"the certificate itself":        {own.Serve(t, site), true},
		"one with only a common name":   {unlisted.Serve(t, site), true},
		"the authority's, sent alone":   {trusttest.New(t, "a", server, authority).Serve(t, site), true},
		"through an intermediate":       {trusttest.New(t, "b", server, branch).Serve(t, site, branch), true},
		"out of date":                   {trusttest.New(t, "c", expired, authority).Serve(t, site), false},
		"for another name":              {trusttest.New(t, "d", misnamed, authority).Serve(t, site), false},
		"itself, for another name":      {ownMisnamed.Serve(t, site), false},
		"unrelated, with both appended": {trusttest.New(t, "e", server, nil).Serve(t, site, authority, own), false},
		"signed by a server's":          {trusttest.New(t, "f", server, own).Serve(t, site, own), false},
	} {
		if got := vouches(t, p, c.origin); got != c.want {
			t.Errorf("%s: vouched %v, want %v", name, got, c.want)
		}
		response, err := plain.Get(c.origin)
		if err == nil {
			err = response.Body.Close()
		}
		if (err == nil) != c.want || (Refusal(err) == "") != c.want {
			t.Errorf("%s: without a browser it gave %v, which is %q", name, err, Refusal(err))
		}
	}
}

func TestTheProxySignsInToTheUsersOwn(t *testing.T) {
	own := trusttest.New(t, "own", trusttest.Server(), nil)
	origin := own.Serve(t, http.NotFoundHandler())
	var login atomic.Value
	users := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		login.Store(r.Header.Get("Proxy-Authorization") + " for " + r.Host)
		site, err := net.Dial("tcp", strings.TrimPrefix(origin, "https://"))
		if err != nil {
			return
		}
		defer site.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, site) }()
		_, _ = io.Copy(site, client)
	}))
	defer users.Close()
	p := startProxy(t, &url.URL{Scheme: "http", Host: users.Listener.Addr().String(), User: url.UserPassword("a", "b")}, own)
	if !vouches(t, p, origin) || login.Load() != "Basic YTpi for "+strings.TrimPrefix(origin, "https://") {
		t.Errorf("the user's proxy saw %v", login.Load())
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	one := trusttest.New(t, "own", trusttest.Server(), nil)
	text := string(one.PEM())
	for file, want := range map[string]int{
		text: 1, string(one.Leaf.Raw): 1, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"): 1, strings.ReplaceAll(text, "\n", "\r"): 1,
		"subject=own\n" + strings.ReplaceAll(text, "\n", " \n  "): 1, strings.TrimSpace(text) + text: 2,
		"-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n" + text: 1,
		"": 0, text[:200]: 0, text[:200] + "\n" + text: 0, text[:40] + text[44:]: 0,
	} {
		if got, err := parse([]byte(file)); len(got) != want || (err == nil) != (want > 0) {
			t.Errorf("%q gave %d certificates and %v, want %d", file, len(got), err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(trusttest.New(f, "own", trusttest.Server(), nil).PEM())
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := parse(data); (len(got) == 0) == (err == nil) {
			t.Errorf("%d certificates and %v", len(got), err)
		}
	})
}
