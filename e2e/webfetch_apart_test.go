package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// tracesScript lists all that a page can find of earlier ones.
const tracesScript = `<p id=p>Loading…</p><script>(async () => {
	const found = [document.cookie, ...Object.entries(localStorage), ...Object.keys(sessionStorage), window.name, history.length > 2 && 'history',
		...(await indexedDB.databases()).map(d => d.name), ...await caches.keys(), ...(await navigator.serviceWorker.getRegistrations()).map(r => r.scope)];
	for await (const file of (await navigator.storage.getDirectory()).keys()) found.push(file);
	p.innerText = 'found(' + found.filter(Boolean).join(' ') + ')';
})()</script>`

func TestAReusedTabKeepsNothingOfItsLastPage(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	fetch := func(url string) *harness.Reply {
		return s.MustCall("web_fetch", harness.Args{"url": url, "reuseTab": true})
	}
	site.PageAt("/traces", tracesScript)
	site.PageAt("/writes", `<p>Framed</p><script>localStorage.k = 1; sessionStorage.k = 1</script>`)
	site.Handle("/worker.js", answering(200, "", "Content-Type", "text/javascript"))
	site.Handle("/invite", answering(200, "Invited", "Set-Cookie", "member=marit", "Content-Type", "text/plain"))
	for name, script := range map[string]string{
		"cookies":        `document.cookie = 'a=1'; await fetch('/invite')`,
		"storage":        `localStorage.k = 1; sessionStorage.k = 1; window.name = 'n'; history.pushState(0, '', '#1'); history.pushState(0, '', '#2')`,
		"databases":      `await new Promise(r => indexedDB.open('db').onsuccess = r); await caches.open('c')`,
		"files":          `await (await navigator.storage.getDirectory()).getFileHandle('f', {create: true})`,
		"service worker": `await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready`,
		"on leaving":     `onpagehide = () => { document.cookie = 'a=1'; sessionStorage.k = 1; navigator.sendBeacon('/invite') }`,
		"all the time":   `setInterval(() => { document.cookie = 'a=1'; localStorage.k = Math.random(); sessionStorage.k = 1 })`,
		"in a loop":      `const {port1, port2} = new MessageChannel(); port1.onmessage = () => { sessionStorage.k = 1; port2.postMessage(0) }; port2.postMessage(0)`,
		"when idle":      `(function again() { localStorage.k = Math.random(); requestIdleCallback(again) })()`,
		"another origin": `location = '` + site.OtherOrigin + `/writes'; localStorage.k = 1; return`,
	} {
		t.Log(name)
		fetch(site.Page(`<p id=p>Loading…</p><script>(async () => {` + script + `; p.innerText = 'Framed or done' })()</script>`)).Says("Framed")
		fetch(site.Origin + "/traces").Says("found()")
		fetch(site.OtherOrigin + "/traces").Says("found()")
	}

	var visitors atomic.Int32
	site.Handle("/visitor.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=3600")
		fmt.Fprintf(w, "document.write('visitor %d')", visitors.Add(1))
	})
	counted := site.Page(`<p><script src=/visitor.js></script></p>`)
	fetch(counted).Says("visitor 1")
	fetch(counted).Says("visitor 2")

	var libraries atomic.Int32
	site.Handle("/library.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		fmt.Fprintf(w, "document.write('copy %d')", libraries.Add(1))
	})
	shared := site.Page(`<p><script src=/library.js></script></p>`)
	fetch(shared).Says("copy 1")
	fetch(shared + "#again").Says("copy 1") // what any stranger gets is not asked for twice
	fetch(site.Page(`<p><script>document.cookie = 'a=1'; document.write('<script src=/library.js?mine></' + 'script>')</script></p>`)).
		Says("copy 2")
	fetch(site.Page(`<p><script src=/library.js?mine></script></p>`)).Says("copy 3")

	private := site.Handle("/private", func(w http.ResponseWriter, r *http.Request) {
		if _, _, signedIn := r.BasicAuth(); !signedIn {
			answering(401, "Who?", "WWW-Authenticate", `Basic realm="x"`)(w, r)
			return
		}
		fmt.Fprint(w, "<html><p>Members only")
	})
	fetch(strings.Replace(private, "//", "//marit:Heron-Quay-7741@", 1)).Says("Members only")
	fetch(private).Says(`"httpStatus":401`)
}

func TestAReusedTabStartsFromItsSessionEachTime(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(tracesScript + `<script>document.cookie = 'a=2'; document.cookie = 'b=2'; localStorage.k = 'w'</script>`)
	for want, more := range map[string]string{"found(a=1 k,v)": "", "found(a=1 k,v tab)": `,"sessionStorage":[{"name":"tab","value":"1"}]`} {
		s.WriteFile("output/state.json", `{"cookies":[{"name":"a","value":"1","domain":"127.0.0.1","path":"/","expires":-1}],
			"origins":[{"origin":"`+site.Origin+`","localStorage":[{"name":"k","value":"v"}]`+more+`}]}`)
		for range 3 {
			s.MustCall("web_fetch", harness.Args{"url": url, "reuseTab": true, "session": "output/state.json"}).Says(want)
		}
	}
}

func TestAReusedTabTakesNoCookieFromARequestThatOutlivedItsPage(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	asked, nextAsked, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	await := func(r *http.Request, event chan struct{}) {
		select {
		case <-event:
		case <-r.Context().Done():
		}
	}
	// The beacon ends with its browser context, or else follows the redirect once it has stored the cookie.
	end := sync.OnceFunc(func() { close(ended) })
	site.Handle("/stored", func(http.ResponseWriter, *http.Request) { end() })
	site.Handle("/beacon", func(w http.ResponseWriter, r *http.Request) {
		close(asked)
		if await(r, nextAsked); r.Context().Err() != nil {
			end()
		}
		answering(http.StatusSeeOther, "", "Set-Cookie", "member=marit", "Location", "/stored")(w, r)
	})
	site.Handle("/asked.js", func(_ http.ResponseWriter, r *http.Request) { await(r, asked) })
	first := site.Page(`<p>First</p><script>navigator.sendBeacon('/beacon')</script><script src="/asked.js"></script>`)
	next := site.Handle("/next", func(w http.ResponseWriter, r *http.Request) {
		close(nextAsked)
		await(r, ended)
		answering(http.StatusOK, tracesScript, "Content-Type", "text/html; charset=utf-8")(w, r)
	})
	s.MustCall("web_fetch", harness.Args{"url": first, "reuseTab": true}).Says("First")
	s.MustCall("web_fetch", harness.Args{"url": next, "reuseTab": true}).Says("found()")
}

func TestALaterPageIsNeverOfAnotherSession(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Handle("/mail", func(w http.ResponseWriter, r *http.Request) {
		letter := "<p>A letter for " + r.Header.Get("Cookie") + "</p>"
		answering(http.StatusOK, strings.Repeat(letter, 200), "Content-Type", "text/html")(w, r)
	})
	as := func(user string, offset int) *harness.Reply {
		session := s.WriteFile("output/"+user+".json",
			`{"cookies":[{"name":"user","value":"`+user+`","domain":"127.0.0.1","path":"/","expires":-1}],"origins":[]}`)
		return s.MustCall("web_fetch", harness.Args{"url": url, "session": session, "maxChars": 1000, "offset": offset})
	}
	offset := harness.Field[int](as("marit", 0), "nextOffset")
	as("jonas", offset).Says("user=jonas").Omits("marit")
	as("marit", offset).Says("user=marit").Omits("jonas", "afresh")
}
