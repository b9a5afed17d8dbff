package effects

import (
	"io"
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestDelaysThatAnActionStartsAreAwaited(t *testing.T) {
	s, _, page := open(t, `<p id="out"></p><input aria-label="Find"><button id="idle">Draw</button><button id="steps">Steps</button>
		<button id="effect">Effect</button><button id="once">Once</button><button id="count">Count</button><script>
		let timer;
		$('input').oninput = () => {
			clearTimeout(timer);
			timer = setTimeout(() => fetch('/delay?ms=20').then(() => out.textContent = 'Found ' + $('input').value), 250);
		};
		const draw = (n) => requestIdleCallback(() => n < 5 ? draw(n + 1) : out.textContent = 'Drawn');
		idle.onclick = () => pause(150).then(() => draw(0));
		steps.onclick = async () => { await fetch('/delay?ms=20'); await pause(200); await fetch('/delay?ms=20'); await pause(200); out.textContent = 'Stepped'; };
		const { port1, port2 } = new MessageChannel();
		port1.onmessage = () => setTimeout(() => out.textContent = 'Effected', 250);
		count.onclick = async () => { for (let n = 1; n <= 9; n++) { await pause(60); out.textContent = 'Counted ' + n; } };
		once.onclick = () => { const id = setInterval(() => { clearInterval(id); out.textContent = 'Ticked'; }, 250); };
		effect.onclick = () => port2.postMessage(0);
		</script>`)
	atRest(s, s.Fill(page.Find("Find", ""), "kale")).Says("Found kale")
	atRest(s, s.Type(page.Find("Find", ""), "s")).Says("Found kales")
	for button, outcome := range map[string]string{"Draw": "Drawn", "Steps": "Stepped", "Effect": "Effected", "Once": "Ticked", "Count": "Counted 9"} {
		atRest(s, s.Click(page.Find(button, ""))).Says(outcome)
	}
}

func TestLoopsDoNotKeepAnActionUnsettled(t *testing.T) {
	s, _, page := open(t, `<button onclick="fetch('/delay?ms=400')">Save</button><button onclick="(function tick() { setTimeout(tick, 150) })()">Clock</button>
		<button onclick="setTimeout(() => {}, 9000)">Later</button><button>Nothing</button>
		<button onclick="(function poll() { setTimeout(() => poll(), 100) })()">Poll</button><script>
		(async () => { for (;;) { await fetch('/status?code=200'); await pause(120); } })();
		(function beat() { setTimeout(beat, 300); })();
		(function idle() { requestIdleCallback(idle); })();
		</script>`)
	page.Omits("settled")
	for _, button := range []string{"Save", "Clock", "Nothing"} {
		s.Click(page.Find(button, "")).Says("No change on the page.").Omits("settled")
	}
	for _, button := range []string{"Later", "Poll"} {
		s.Click(page.Find(button, "")).Says("No change yet", "timer").Omits("settled")
	}
}

func TestAnApplicationThatIsStartingIsAwaited(t *testing.T) {
	const boot = `<script>(async () => {
		await fetch('/delay?ms=20'); await pause(900); await pause(600); await new Promise(requestIdleCallback);
		document.body.innerHTML = '<button>Launch</button>';
	})()</script>`
	s, site, page := open(t, `<header><button>Menu</button></header><main>Workbench</main>`+boot)
	atRest(s, page).Says("Launch")
	atRest(s, s.Goto(site.Page(pause+`<input aria-label="Find"><div role="progressbar" style="height:9px"></div>`+boot))).Says("Launch")

	// A debounce that is set anew, and timers side by side, are no loop.
	atRest(s, s.Goto(site.Page(`<main>Workbench</main><script>
		const save = () => setTimeout(() => document.body.innerHTML = '<button>Launch</button>', 300);
		for (let n = 0; n < 3; n++) clearTimeout(save());
		for (let n = 0; n < 3; n++) setTimeout(() => n === 2 && save(), 300);
		</script>`))).Says("Launch")

	// Nor are the steps of a start that gets on.
	atRest(s, s.Goto(site.Page(`<main>Workbench</main><script>
		const step = (left) => setTimeout(() => {
			document.head.append(document.createElement('style'));
			if (left) step(left - 1); else document.body.innerHTML = '<button>Launch</button>';
		}, 150);
		step(4)</script>`))).Says("Launch")

	// The request would hold up a load that waited for the timer.
	s.Goto(site.Page(`<button>Ready</button><script>setTimeout(() => fetch('/hang'), 1000)</script>`)).Omits("settled")
}

func TestWhatIsPendingIsNamedAndCanBeAwaited(t *testing.T) {
	s, site, page := open(t, `<p id="out"></p><button>Other</button>
		<button onclick="fetch('/export').then(() => fetch('/delay?ms=200')).then(() => out.textContent = 'Exported')">Export</button>`)
	finish := make(chan struct{})
	site.Handle("/export", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-finish:
		case <-r.Context().Done():
		}
	})
	s.Click(page.Find("Export", "")).Says(`"settled":false`, `"pending":["GET http`, "/export", "No change yet")
	s.Click(page.Find("Other", "")).Omits("settled")
	s.MustCall("browser_wait_for", args{"settled": true, "timeoutMs": 1000}).Says(`"status":"pending"`, `"settled":false`, "/export")
	close(finish)
	s.MustCall("browser_wait_for", args{"settled": true}).Says(`"status":"ready"`, "Exported").Omits("pending")
	s.MustFail(fault.InvalidArgument, "browser_wait_for", args{"settled": true, "text": "Exported"})
}

func TestAMessageThatCameAndWentIsReported(t *testing.T) {
	s, _, page := open(t, `<p id="out"></p><p id="row">An old row</p><p id="toast" hidden style="position:fixed;bottom:0">Name <b>taken</b></p>
		<button onclick="toast.hidden = false; pause(700).then(() => toast.hidden = true)">Save</button>
		<button onclick="this.textContent = 'Copied'; pause(700).then(() => this.textContent = 'Copy')">Copy</button>
		<button onclick="out.textContent = 'Loading…'; pause(400).then(() => out.textContent = 'Loaded')">Load</button>
		<style>@keyframes pass { 0%, 30%, 100% { opacity: 0 } 50%, 80% { opacity: 1 } }</style>
		<button onclick="const p = document.body.appendChild(document.createElement('p')); p.textContent = 'Sent'; p.style.animation = 'pass 1s'; p.onanimationend = () => p.remove()">Send</button>
		<button onclick="row.className = 'leaving'; pause(400).then(() => row.remove())">Remove</button>`)
	s.Click(page.Find("Save", "")).Says(`gone again: "Name taken"`).Omits("No change")
	s.Click(page.Find("Copy", "")).Says(`gone again: "Copied"`).Omits(`"Copy"`)
	s.Click(page.Find("Send", "")).Says(`gone again: "Sent"`)
	s.Click(page.Find("Load", "")).Says("Loaded").Omits("gone again")
	s.Click(page.Find("Remove", "")).Says("An old row").Omits("gone again")
}

func TestAChangedDrawingIsReported(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/dot.svg", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>`)
	})
	page := s.Goto(site.Page(`<button onclick="flat.getContext('2d').fillRect(901, 50, 1, 1)">Dot</button>
		<button onclick="gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)">Shade</button>
		<button onclick="tainted.getContext('2d').fillRect(0, 0, 9, 9)">Stamp</button>
		<button onclick="$('circle').setAttribute('cx', 90)">Shift</button><button>Nothing</button>
		<canvas id="flat" width="1200" height="100"></canvas><canvas id="deep"></canvas><canvas id="tainted"></canvas><svg><circle r="9"/></svg>
		<script>
		const gl = deep.getContext('webgl');
		const image = Object.assign(new Image(), { src: otherOrigin + '/dot.svg' });
		image.onload = () => { tainted.getContext('2d').drawImage(image, 0, 0); report('tainted', 'yes'); };
		</script>`))
	site.Expect("tainted", "yes")
	for _, button := range []string{"Dot", "Shade", "Stamp"} {
		s.Click(page.Find(button, "")).Says("drawing on canvas ax-").Omits("No change", ", canvas")
	}
	s.Click(page.Find("Shift", "")).Says("drawing on svg ax-")
	for _, button := range []string{"Dot", "Nothing"} { // the dot is there already
		s.Click(page.Find(button, "")).Says("No change on the page.")
	}
}

const asking = `<a href="quillpad://open">App</a><input aria-label="Note" onkeydown="report('key', event.key)">
	<button onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })">Passkey</button>
	<button onclick="navigator.geolocation.getCurrentPosition(() => {}, () => report('place', 'refused'))">Place</button>`

func TestTheBrowsersOwnPromptsTakeNoInput(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Browser: harness.Full}), harness.NewSite(t)
	page := s.Goto(site.OtherOrigin + site.PageAt("/asking", asking)[len(site.Origin):]) // a passkey needs a host name
	s.Click(page.Find("App", "")).Says("another application")
	s.Click(page.Find("Passkey", "")).Says("asked for a passkey")
	s.Click(page.Find("Place", "")).Says("asked for a permission")
	site.Expect("place", "refused")
	s.Type(page.Find("Note", ""), "k").Omits("prompt")
	site.Expect("key", "k")
}

func TestAPromptThatTakesInputIsNamed(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_PORT=" + harness.StartChrome(t, harness.Full).Port}})
	page := s.Goto(site.OtherOrigin + site.PageAt("/asking", asking)[len(site.Origin):])
	s.Click(page.Find("App", "")).Says("another application, which skiff does not do")
	s.Click(page.Find("Passkey", "")).Says("prompt about a passkey", "Ask the user")
	var pressed *harness.Reply
	harness.Eventually(t, "the prompt to take a key", func() bool {
		pressed = s.Call("browser_press", args{"key": "F2"})
		return !pressed.OK
	})
	pressed.Says("prompt about a passkey took it")

	s.MustFail(fault.Permission, "browser_clipboard", nil).Says("--allow-clipboard")
}
