package effects

import (
	"io"
	"net/http"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// elsewhere gives a page work(ms), whose wait is in a worker and so out of skiff's sight, and the look of a spinner.
const elsewhere = `<style>@keyframes a1 { to { transform: rotate(360deg) } } i { display: block; width: 9px; height: 9px; animation: a1 1s infinite }</style>
	<script>
	const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => setTimeout(() => postMessage(0), data)'])));
	const work = (ms) => new Promise((resolve) => { worker.onmessage = resolve; worker.postMessage(ms); });
	</script>`

func TestASpinnerIsWorkUnderWay(t *testing.T) {
	s, _, page := open(t, elsewhere+`<p id="out"></p><div id="logo"></div><button>Nothing</button>
		<button onclick="out.innerHTML = '<i></i>'; work(400).then(() => out.textContent = 'Trained')">Train</button>
		<button onclick="logo.innerHTML = '<i></i>'">Watch</button>`)
	atRest(s, s.Click(page.Find("Train", ""))).Says("Trained")
	s.Click(page.Find("Watch", "")).Says(`"pending":["a spinner"]`)
	s.Click(page.Find("Nothing", "")).Omits("settled")
	s.MustCall("browser_wait_for", args{"settled": true, "timeoutMs": 1000}).Says(`"status":"pending"`, "a spinner")
}

func TestAMarkOfBeingBusyIsWorkUnderWay(t *testing.T) {
	s, _, page := open(t, elsewhere+`<p id="out" class="loading">Ready</p><button onclick="out.classList.add('red'); className = 'not-busy'">Nothing</button>
		<button onclick="className = 'app-busy'; work(400).then(() => { className = ''; out.textContent = 'Trained'; })">Train</button>
		<button onclick="out.ariaBusy = true; work(400).then(() => { out.ariaBusy = false; out.className = ''; out.textContent = 'Saved'; })">Save</button>
		<button onclick="className = 'is-loading'">Watch</button>`)
	s.Click(page.Find("Nothing", "")).Omits("settled")
	atRest(s, s.Click(page.Find("Train", ""))).Says("Trained")
	atRest(s, s.Click(page.Find("Save", ""))).Says("Saved")
	s.Click(page.Find("Watch", "")).Says(`"pending":["something marked as busy"]`)
	s.Click(page.Find("Nothing", "")).Omits("settled")
	s.MustCall("browser_wait_for", args{"settled": true, "timeoutMs": 1000}).Says(`"status":"pending"`, "marked as busy")
}

func TestAnEmptyShellIsAwaited(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	const boot = elsewhere + `<script>work(400).then(() => document.body.innerHTML = '<button>Launch</button>')</script>`
	for _, shell := range []string{`<script src="/page.js"></script><div></div>`, `<i></i>`, `<button>Menu</button><i></i><i></i><i></i>`} {
		atRest(s, s.Goto(site.Page(shell+boot))).Says("Launch")
	}
	s.Goto(site.Page(elsewhere + `<i></i><button>Ready</button>`)).Omits("settled")
}

func TestAStreamThatAPageSubscribesToIsNotAwaited(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/beat", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: alive\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	s.Goto(site.Page(`<button>Go</button><script>fetch('/beat').then((answer) => answer.text())</script>`)).Omits("settled")
}

func TestALongPollThatAnActionAnswersIsNotAwaitedAgain(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	news := make(chan string, 1)
	site.Handle("/save", func(http.ResponseWriter, *http.Request) { news <- "Stored" })
	site.Handle("/news", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		select {
		case text := <-news:
			_, _ = io.WriteString(w, text)
		case <-r.Context().Done():
		}
	})
	page := s.Goto(site.Page(`<p id="out"></p><button onclick="fetch('/save').then(() => fetch('/delay?ms=100'))">Save</button><script>
		(function poll(n) {
			const request = new XMLHttpRequest();
			request.onload = () => { out.textContent = request.responseText; poll(n + 1); };
			request.open('GET', '/news?since=' + n);
			request.send();
		})(0);
		</script>`))
	s.Click(page.Find("Save", "")).Says("Stored").Omits("/news")
}

func TestAFrameThatMovesOnBeforeItIsParsed(t *testing.T) {
	s, site, page := open(t, `<iframe></iframe><button onclick="$('iframe').src = '/first'">Open</button>`)
	site.PageAt("/first", `<script>location.replace('/second')</script><script src="/hang"></script>`)
	site.PageAt("/second", `<p>Arrived</p>`)
	s.Click(page.Find("Open", "")).Says("Arrived").Omits("/first")
}
