package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"golang.org/x/sync/errgroup"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// answering returns a handler with one fixed answer. The headers are names and values in turn.
func answering(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil // or Go would guess one
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestWebFetchReads(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/data", answering(200, `{"text":"From the server"}`))
	site.PageAt("/target", `<h1>Arrived</h1>`)
	site.PageAt("/framed", `<p>Inside a frame</p>`)
	file := func(name, body string, headers ...string) string {
		return site.Handle(name, answering(200, body, headers...))
	}
	for name, c := range map[string]struct{ url, says, omits string }{
		"request":         {url: site.Page(`<p id=p></p><script>fetch('/data').then(r => r.json()).then(d => p.append(d.text))</script>`), says: "From the server"},
		"late timer":      {url: site.Page(`<p id=p>Loading…</p><script>setTimeout(() => p.innerText = 'Late text', 900)</script>`), says: "Late text", omits: "Loading"},
		"worker":          {url: site.Page(`<p id=p></p><script>new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage("Computed"), 100)']))).onmessage = e => p.append(e.data)</script>`), says: "Computed"},
		"hidden":          {url: site.Page(`<style>.x{display:none}</style><p>Shown</p><p class=x>Unseen</p><p style="visibility:hidden">Unseen</p>`), says: "Shown", omits: "Unseen"},
		"consent":         {url: site.Page(`<div aria-hidden=true><p>The story</p></div><div style="position:fixed;inset:0">We use cookies <button>Accept</button></div>`), says: "The story", omits: "cookies"},
		"shadow":          {url: site.Page(`<x-a id=a>slotted</x-a><script>a.attachShadow({mode:'closed'}).innerHTML = '<p>Closed and <slot></slot></p>'</script>`), says: "Closed and slotted"},
		"frame":           {url: site.Page(`<iframe src=/framed></iframe>`), says: "Inside a frame"},
		"dialog":          {url: site.Page(`<script>alert(1); open('/target')</script><p>After the alert</p>`), says: "After the alert"},
		"clobbered":       {url: site.Page(`<form><input name=firstChild><input name=attributes><input name=localName><p>In a form</p></form>`), says: "In a form"},
		"deep":            {url: site.Page(`<body><script>let e = document.body; for (let i = 0; i < 900; i++) e = e.appendChild(document.createElement('div')); e.append('Deep down')</script>`), says: "Deep down"},
		"script redirect": {url: site.Page(`<p>Moved</p><script>location.replace('/target')</script>`), says: "# Arrived"},
		"meta refresh":    {url: site.Page(`<meta http-equiv=refresh content="1;url=/target"><p>Moved</p>`), says: "# Arrived"},
		"redirect":        {url: site.Handle("/moved", answering(302, "", "Location", "/target")), says: "# Arrived"},
		"stealth":         {url: site.Page(`<p id=p></p><script>p.append('driven: ', !!navigator.webdriver || /Headless/.test(navigator.userAgent))</script>`), says: "driven: false"},
		"sandboxed":       {url: file("/sandboxed", "<p>No scripts</p>", "Content-Type", "text/html", "Content-Security-Policy", "sandbox"), says: "No scripts"},
		"json":            {url: file("/a.json", `{"a_b":"<é>"}`, "Content-Type", "application/json"), says: `{"a_b":"<é>"}`},
		"shift jis":       {url: file("/a.txt", "\x93\xfa\x96\x7b", "Content-Type", "text/plain; charset=Shift_JIS"), says: "日本"},
		"utf-16":          {url: file("/b.txt", "\xff\xfeh\x00\xe9\x00", "Content-Type", "text/plain"), says: "hé"},
		"attachment":      {url: file("/a.csv", "a,b\r\n1,2", "Content-Type", "text/csv", "Content-Disposition", "attachment"), says: "a,b\n1,2"},
		"html attachment": {url: file("/a.html", "<h1>Saved</h1>", "Content-Type", "text/html", "Content-Disposition", "attachment"), says: "# Saved"},
		"untyped html":    {url: file("/untyped", "<html><h1>Untyped</h1>"), says: "# Untyped"},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := s.Try(t.Context(), "web_fetch", harness.Args{"url": c.url})
			if err != nil || !strings.Contains(reply.Text, c.says) || c.omits != "" && strings.Contains(reply.Text, c.omits) {
				t.Errorf("got %v, %v; want %q and not %q", reply, err, c.says, c.omits)
			}
		})
	}
}

func TestWebFetchReportsFailures(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	fetch := func(url string) harness.Args { return harness.Args{"url": url} }
	s.MustCall("web_fetch", fetch(site.Handle("/busy", answering(429, "", "Retry-After", "7", "Content-Type", "text/html")))).Says(`"httpStatus":429`, `"retryAfter":"7"`).Omits(`"health":"ok"`)
	s.MustCall("web_fetch", fetch(site.Handle("/empty", answering(204, "")))).Says(`"httpStatus":204`)
	s.MustCall("web_fetch", fetch(site.Handle("/private", answering(401, "", "WWW-Authenticate", `Basic realm="x"`)))).Says(`"httpStatus":401`)
	s.MustFail(fault.Unsupported, "web_fetch", fetch(site.Handle("/a.zip", answering(200, "PK\x03\x04\x00\x00"))))
	s.MustFail(fault.Unsupported, "web_fetch", fetch(site.Handle("/huge", answering(200, "large", "Content-Type", "text/plain", "Content-Length", "99999999"))))
	s.MustFail(fault.Navigation, "web_fetch", fetch(site.Handle("/loop", answering(302, "", "Location", "/loop"))))
	s.MustFail(fault.Timeout, "web_fetch", harness.Args{"url": site.Page(`<script>for (;;);</script>`), "timeoutMs": 500})
	s.MustFail(fault.NotFound, "web_fetch", harness.Args{"url": site.Page("x"), "session": "nobody"}).Says("browser_export_storage_state")
}

func TestWebFetchPagesWithoutFetchingAgain(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	var loads atomic.Int32
	whole := strings.Repeat("A line with an é.\n", 200)
	url := site.Handle("/long", func(w http.ResponseWriter, _ *http.Request) {
		loads.Add(1)
		fmt.Fprint(w, whole)
	})
	var text string
	for offset := 0; text == "" || offset > 0; {
		reply := s.MustCall("web_fetch", harness.Args{"url": url, "maxChars": 1000, "offset": offset})
		text, offset = text+reply.Text, reply.NextOffset
	}
	if text != whole || loads.Load() != 1 {
		t.Errorf("%d loads gave %q", loads.Load(), text)
	}
}

func TestWebFetchKeepsToItself(t *testing.T) {
	home, site, forbidden := t.TempDir(), harness.NewSite(t), harness.NewSite(t)
	secret := forbidden.Page("secret")
	s := harness.Start(t, harness.Options{Home: home, Args: []string{"--block-origins", strings.Split(secret, "/")[2]}})
	url := site.Page(`<p id=p></p><script>p.append('cookie(', document.cookie, ') item(', localStorage.k ?? '', ')'); document.cookie = 'a=1'; localStorage.k = 'v'</script>`)
	s.Goto(url)
	for range 2 {
		s.MustCall("web_fetch", harness.Args{"url": url}).Says("cookie() item()")
	}
	if tabs := s.Tabs(); len(tabs) != 1 || tabs[0].URL != url {
		t.Errorf("the tabs are now %v", tabs)
	}

	s.MustCall("browser_export_storage_state", harness.Args{"path": "output/state.json"})
	sessions := filepath.Join(home, "sessions")
	if err := os.CopyFS(sessions, fstest.MapFS{"work.json": {Data: s.ReadFile("output/state.json")}}); err != nil {
		t.Fatal(err)
	}
	for _, session := range []string{"output/state.json", "work"} {
		s.MustCall("web_fetch", harness.Args{"url": url, "session": session}).Says("cookie(a=1) item(v)")
	}
	s.MustFail(fault.Permission, "web_fetch", harness.Args{"url": url, "session": filepath.Join(sessions, "work.json")})

	for _, address := range []string{secret, site.Handle("/away", answering(302, "", "Location", secret)), site.Page(`<script>location = '` + secret + `'</script>`)} {
		s.MustFail(fault.Permission, "web_fetch", harness.Args{"url": address})
	}
}

func TestWebFetchBatchKeepsPagesApart(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/image", func(http.ResponseWriter, *http.Request) { t.Error("an image was loaded") })
	url := site.Page(`<img src=/image><p id=p></p><script>setTimeout(() => p.append('page ', location.hash.slice(1), '.'), 5)</script>`)
	var calls errgroup.Group
	calls.SetLimit(3)
	for i := range 18 {
		calls.Go(func() error {
			reply, err := s.Try(t.Context(), "web_fetch", harness.Args{"url": fmt.Sprint(url, "#", i), "reuseTab": true, "blockMedia": true, "whole": true})
			if err == nil && reply.Text != fmt.Sprintf("page %d.", i) {
				t.Errorf("page %d: %v", i, reply)
			}
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestWebFetchGivesRecords(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(`<body><script>setTimeout(() => document.body.innerHTML = '<li><b>Kettle</b><li><b>Pan</b>', 20)</script>`)
	s.MustCall("web_fetch", harness.Args{"url": url, "selector": "li", "fields": harness.Args{"name": "b"}}).Says(`"records":[{"name":"Kettle"},{"name":"Pan"}]`)
	s.MustCall("web_fetch", harness.Args{"url": url, "selector": "li", "fields": "name=b,cost=.prise"}).Says(`cost\" matched nothing`).Omits(`name\"`)
	s.MustCall("web_fetch", harness.Args{"url": url, "selector": "table"}).Says(`"records":[]`, "No records")
	s.MustFail(fault.InvalidArgument, "web_fetch", harness.Args{"url": "about:blank", "selector": "li["})
}

func TestWebFetchReadsAPDF(t *testing.T) {
	data, err := os.ReadFile("../extract/pdf/testdata/cv-plain-writer.pdf")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("../extract/pdf/testdata/cv-plain-writer.txt")
	if err != nil {
		t.Fatal(err)
	}
	url := harness.NewSite(t).Handle("/cv", answering(200, string(data), "Content-Type", "application/octet-stream", "Content-Disposition", "attachment"))
	harness.Shared(t).MustCall("web_fetch", harness.Args{"url": url}).Says(`"contentType":"application/pdf"`, `"type":"document"`, strings.Fields(string(want))[0])
}

func TestAFetchedPageIsLaidOutAtFullSize(t *testing.T) {
	t.Parallel()
	for _, kind := range []harness.Kind{harness.Shell, harness.Full} {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		page := site.Page(`<p id="low" style="margin:600px 0 0 1000px">Loading</p><script>
			new IntersectionObserver(([entry]) => requestAnimationFrame(() => { low.textContent = [innerWidth, innerHeight, outerWidth >= innerWidth, entry.isIntersecting]; })).observe(low)</script>`)
		s.MustCall("web_fetch", harness.Args{"url": page}).Says("1280,720,true,true")
	}
}
