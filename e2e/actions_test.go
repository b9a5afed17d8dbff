package e2e

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func openPage(t *testing.T, html string) (*harness.Skiff, *harness.Site, *harness.Reply) {
	t.Helper()
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	return s, site, s.Goto(site.Page(html))
}

func TestAnActionWaitsForWhatItStarted(t *testing.T) {
	s, _, page := openPage(t, `<p id="out"></p><style>#panel{transition:opacity .3s;opacity:0;pointer-events:none} #panel.on{opacity:1}</style>
		<button onclick="fetch('/delay?ms=300').then(r => r.text()).then(() => setTimeout(() => fetch('/delay?ms=100').then(() => out.textContent = 'Fetched'), 80))">Fetch</button>
		<button onclick="panel.className = 'on'; panel.ontransitionend = () => out.textContent = 'Faded'">Fade</button><p id="panel">Panel</p>
		<button onclick="setTimeout(() => out.textContent = 'Late', 60000)">Later</button>
		<button onclick="fetch('/hang')">Hang</button>
		<script>setInterval(() => fetch('/hang?poll', { signal: AbortSignal.timeout(60) }).catch(() => {}), 30)</script>`)
	sameButForUIDs(t, s.Click(page.Find("Fetch", "")).Omits(`"settled"`).Text, `+ "Fetched"`)
	s.Click(page.Find("Fade", "")).Says(`+ "Faded"`, `+ "Panel"`).Omits(`"settled"`)
	s.Click(page.Find("Later", "")).Says("No change").Omits(`"settled"`)
	s.Click(page.Find("Hang", "")).Says(`"settled":false`)
}

func TestAnsweringADialogWaitsForWhatThatStarts(t *testing.T) {
	s, _, page := openPage(t, `<p id="row">Moorings</p>
		<button onclick="confirm('Sure?') && fetch('/delay?ms=50').then(() => setTimeout(() => row.textContent = 'Deleted', 400))">Delete</button>`)
	s.Click(page.Find("Delete", "")).Says("Sure?")
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"}).Says("Deleted")
}

func TestAnAnswerIsAwaitedOnlyIfThePageReadsIt(t *testing.T) {
	for _, caching := range []string{"private, no-store", "no-cache"} {
		t.Run(caching, func(t *testing.T) { checkAnswersAwaited(t, caching) })
	}
}

func TestAWriteToTheCacheIsAwaited(t *testing.T) {
	s, _, page := openPage(t, `<p id="out"></p><button onclick="keep()">Keep</button><script>
		let cache;
		caches.open('slow').then((opened) => { cache = opened; out.textContent = 'Open'; });
		const slowly = () => new ReadableStream({ start: (body) => { setTimeout(() => body.close(), 1100); } });
		const keep = () => cache.put('/kept', new Response(slowly())).then(() => out.textContent = 'Kept');
		</script>`)
	s.MustCall("browser_wait_for", harness.Args{"text": "Open"})
	s.Click(page.Find("Keep", "")).Says("Kept")
}

func checkAnswersAwaited(t *testing.T, caching string) {
	s, site, page := openPage(t, `<p id="out"></p>
		<button onclick="fetch('/fresh').then(() => fetch('/fresh')).then(r => r.text()).then(() => out.textContent = 'Saved')">Save</button>
		<button onclick="fetch('/fresh?late').then(r => r.text()).then(text => out.textContent = text)">Read</button>
		<button onclick="fetch('/fresh').then(r => r.json())">Misread</button>
		<button onclick="fetch('/fresh?late').then(async r => (await cache).put('/kept', r)).then(() => out.textContent = 'Kept')">Keep</button>
		<script>const cache = caches.open('pages')</script>
		<button onclick="fetch('/fresh?late').then(r => r.body.getReader().read()).then(() => out.textContent = 'Streamed')">Stream</button>`)
	site.Handle("/fresh", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", caching)
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Query().Has("late") {
			_ = http.NewResponseController(w).Flush()
			time.Sleep(400 * time.Millisecond)
		}
		_, _ = io.WriteString(w, "Body")
	})
	s.Click(page.Find("Save", "")).Says("Saved").Omits(`"settled"`)
	s.Click(page.Find("Read", "")).Says("Body").Omits(`"settled"`)
	s.Click(page.Find("Misread", "")).Says("SyntaxError")
	s.Click(page.Find("Keep", "")).Says("Kept")
	s.Click(page.Find("Stream", "")).Says("Streamed")
}

func TestAnAnswerOnAWebSocketIsAwaited(t *testing.T) {
	s, site, _ := openPage(t, "")
	site.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		for err == nil {
			var asked []byte
			if _, asked, err = socket.Read(r.Context()); string(asked) == "book" {
				time.Sleep(200 * time.Millisecond)
				err = socket.Write(r.Context(), websocket.MessageText, []byte("Booked"))
			}
		}
	})
	page := s.Goto(site.Page(`<button onclick="socket.send('book')">Book</button><button onclick="socket.send('seen')">Note</button><p id="out"></p>
		<script>const socket = new WebSocket('/socket'); socket.onopen = () => report('open', 1); socket.onmessage = ({ data }) => out.append(data)</script>`))
	site.Expect("open", "1")
	s.Click(page.Find("Book", "")).Says("Booked").Omits(`"settled"`)
	s.Click(page.Find("Note", "")).Says("No change").Omits(`"settled"`)
}

// None of these pages has a listener on an element, and each answers only with the next frame or later.
func TestAnEditIsAwaitedHoweverThePageLearnsOfIt(t *testing.T) {
	s, site, _ := openPage(t, "")
	const later = `() => document.querySelector(':checked') && setTimeout(() => out.textContent = 'Answered', 80)`
	for _, means := range []string{
		`addEventListener('transitionrun', ` + later + `)`,
		`new ResizeObserver(` + later + `).observe(panel)`,
		`new IntersectionObserver(` + later + `).observe(panel)`,
	} {
		page := s.Goto(site.Page(`<style>#panel { display: none } :checked ~ #panel { display: block }
			#out { transition: color 9s } :checked ~ #out { color: red }</style>
			<input type="checkbox" aria-label="More"><p id="panel">Panel</p><p id="out">Waiting</p><script>` + means + `</script>`))
		s.Click(page.Find("More", "")).Says("Answered")
	}
}

func TestAReplyNamesWhatWentWrong(t *testing.T) {
	s, _, page := openPage(t, `<button onclick="fetch('/status?code=503'); null.x">Break</button>`)
	s.Click(page.Find("Break", "")).Says(`"failedRequests":[{"requestId":"net-`, `"status":503`, `"pageErrors":["Uncaught TypeError`)
}

func TestButtonsModifiersAndDoubleClicks(t *testing.T) {
	s, site, page := openPage(t, `<button ondblclick="report('double', event.detail)" oncontextmenu="event.preventDefault(); report('menu', event.button)"
		onclick="report('keys', [event.shiftKey, event.altKey])">Pad</button>`)
	pad := page.Find("Pad", "")
	s.MustCall("browser_click", pad.Args(harness.Args{"modifiers": []string{"Shift"}}))
	site.Expect("keys", "true,false")
	s.MustCall("browser_click", pad.Args(harness.Args{"double": true}))
	site.Expect("double", "2")
	s.MustCall("browser_click", harness.Args{"ref": pad.UID, "button": "right"})
	site.Expect("menu", "2")
}

func TestTextNamesOneElementOrFails(t *testing.T) {
	s, site, _ := openPage(t, `<table onclick="report('cell', event.target.textContent)"><tr><td>Oak<td>Oak tray</table>
		<p>Alder <button>Delete</button></p><p>Birch <button>Delete</button></p><p hidden>Oak</p>
		<button aria-label="Settings" onclick="report('icon', 'yes')">⚙</button>`)
	s.MustCall("browser_click", harness.Args{"text": "oak"})
	site.Expect("cell", "Oak")
	s.MustCall("browser_click", harness.Args{"text": "Settings"})
	site.Expect("icon", "yes")
	s.MustFail(fault.Ambiguous, "browser_click", harness.Args{"text": "Delete"}).Says("Alder Delete", "Birch Delete", "ax-")
	s.MustFail(fault.NotFound, "browser_click", harness.Args{"text": "Setings", "timeoutMs": 1000}).Says(`button \"Settings\"`)
	s.MustFail(fault.InvalidArgument, "browser_click", nil)
}

func TestEachObstacleHasItsOwnReason(t *testing.T) {
	s, _, page := openPage(t, `<button disabled>Off</button><button id="shy">Shy</button><button style="pointer-events:none">Numb</button>
		<input aria-label="Total" readonly><button onclick="shy.hidden = true">Hide</button>`)
	s.Click(page.Find("Hide", ""))
	brief := harness.Args{"timeoutMs": 1000}
	for name, reason := range map[string]string{"Off": "disabled", "Shy": "not visible", "Numb": "no pointer events"} {
		s.MustFail(fault.NotActionable, "browser_click", page.Find(name, "").Args(brief)).Says(reason)
	}
	// With this much time to wait, only a refusal that is immediate answers before the test gives up.
	s.MustFail(fault.NotActionable, "browser_fill", page.Find("Total", "").Args(harness.Args{"text": "1", "timeoutMs": 120000})).Says("read-only")
	s.MustFail(fault.NotActionable, "browser_fill", page.Find("Hide", "").Args(harness.Args{"text": "1"})).Says("not a field")
}

func TestFillReadsTheValueBack(t *testing.T) {
	s, site, page := openPage(t, `<input aria-label="Code" maxlength="3"><input aria-label="Shout" oninput="this.value = this.value.toUpperCase()">
		<input aria-label="Day" type="date" onchange="report('day', this.value)"><input aria-label="Pin" type="password" maxlength="2">
		<form onsubmit="event.preventDefault(); report('sought', q.value); q.value = ''"><input id="q" aria-label="Search" value="old"></form>`)
	s.Fill(page.Find("Code", ""), "12345").Says(`"altered":true`, `"actualValue":"123"`)
	s.Fill(page.Find("Shout", ""), "hey").Says(`"actualValue":"HEY"`)
	s.Fill(page.Find("Pin", ""), "otter").Says(`"altered":true`).Omits("actualValue", `"ot"`)
	s.Fill(page.Find("Day", ""), "9 March 2031").Omits("altered")
	site.Expect("day", "2031-03-09")
	s.MustFail(fault.InvalidArgument, "browser_fill", page.Find("Day", "").Args(harness.Args{"text": "03/04/2031"})).Says("YYYY-MM-DD")
	s.MustCall("browser_fill", page.Find("Search", "").Args(harness.Args{"text": "kettle", "submit": true})).Omits("altered")
	site.Expect("sought", "kettle")
	s.MustCall("browser_type", page.Find("Search", "").Args(harness.Args{"text": "Lamp!", "submit": true}))
	site.Expect("sought", "Lamp!")
}

func TestSelectingFromNativeAndCustomLists(t *testing.T) {
	s, site, page := openPage(t, `<select aria-label="Tea" onchange="report('tea', this.value)"><option value="g">Green<option value="b">Black<option disabled>White</select>
		<div role="combobox" aria-label="Cup" aria-expanded="false" tabindex="0" id="cup">Any</div><ul role="listbox" id="cups" hidden><li role="option" data-value="s">Small<li role="option">Large</ul>
		<script>
			const show = (open) => { cups.hidden = !open; cup.ariaExpanded = open; };
			cup.onclick = () => setTimeout(show, 200, true);
			cup.onkeydown = () => show(false);
			cups.onclick = ({ target }) => { cup.textContent = target.textContent; show(false); report('cup', cup.textContent); };
		</script>`)
	choose := func(name string, values ...string) harness.Args {
		return page.Find(name, "").Args(harness.Args{"values": values})
	}
	s.MustCall("browser_take_snapshot", page.Find("Tea", "").Args()).Says(`options=3`, ` "White"`)
	s.MustCall("browser_select_option", choose("Tea", "b")).Says(`"selected":"Black"`)
	site.Expect("tea", "b")
	s.MustFail(fault.NotFound, "browser_select_option", choose("Tea", "Red")).Says("Green", "Black")
	s.MustFail(fault.NotActionable, "browser_select_option", choose("Tea", "White"))
	s.Click(s.Click(page.Find("Tea", "")).Find("Green", "option")).Says(`value="Green"`)
	site.Expect("tea", "g")

	s.MustFail(fault.NotFound, "browser_select_option", choose("Cup", "Huge")).Says("Small", "Large")
	s.MustCall("browser_select_option", choose("Cup", "s")).Says(`combobox "Cup" value="Small"`)
	site.Expect("cup", "Small")
}

func TestADialogBlocksItsTabUntilItIsAnswered(t *testing.T) {
	s, site, page := openPage(t, `<button onclick="this.textContent = confirm('Sure?') ? 'Sent' : 'Kept'">Send</button>`)
	s.Click(page.Find("Send", "")).Says(`"type":"confirm"`, `"message":"Sure?"`)
	s.MustFail(fault.DialogOpen, "browser_take_snapshot", nil).Says("Sure?")
	s.MustCall("browser_list_dialogs", nil).Says(`"count":1`, `"status":"pending"`)
	answered := s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"}).Says(`"status":"accepted"`, `button "Sent"`)
	s.MustCall("browser_handle_dialog", harness.Args{"dialogId": harness.Field[string](answered, "dialogId")}).Says(`"status":"accepted"`)
	s.MustFail(fault.NotFound, "browser_handle_dialog", nil)

	s.Click(page.Find("Send", "")).Says("confirm")
	s.Goto(site.Page("<p>Elsewhere")).Says("Elsewhere", "dismissed first")
}

func TestAPopupsDialogDoesNotHangItsOpener(t *testing.T) {
	s, site, _ := openPage(t, "")
	page := s.Goto(site.Page(`<button onclick="window.open().alert('From the popup'); this.textContent = 'Back'">Open</button>`))
	s.Click(page.Find("Open", "")).Says(`"message":"From the popup"`)
	s.MustFail(fault.DialogOpen, "browser_take_snapshot", nil).Says("From the popup")
	s.MustCall("browser_handle_dialog", nil)
	s.Snapshot().Says(`button "Back"`)
}

func TestWaitingForWhatComesAndGoes(t *testing.T) {
	s, _, page := openPage(t, `<p id="spinner">Working</p><button id="go" onclick="setTimeout(() => { spinner.remove(); next.disabled = false; document.body.append('All done'); }, 400)">Go</button>
		<button id="next" disabled>Next</button>`)
	s.MustFail(fault.Timeout, "browser_wait_for", page.Find("Next", "").Args(harness.Args{"state": "enabled", "timeoutMs": 1000})).Says("disabled")
	s.Click(page.Find("Go", ""))
	s.MustCall("browser_wait_for", harness.Args{"text": "all done"})
	s.MustCall("browser_wait_for", harness.Args{"selector": "#spinner", "state": "detached"})
	s.MustCall("browser_wait_for", page.Find("Next", "").Args(harness.Args{"state": "enabled"})).Says("backendNodeId")
	s.MustCall("browser_wait", harness.Args{"selector": "text=All done"}).Says("selector-ready")
	s.MustCall("browser_wait", harness.Args{"ms": 1}).Says("waited")
	s.MustFail(fault.InvalidArgument, "browser_wait_for", harness.Args{"text": "a", "selector": "b"})
}

func TestNavigationAndItsFailures(t *testing.T) {
	s, site, _ := openPage(t, `<title>First</title><p id="n"></p><script>n.textContent = 'Visit ' + (sessionStorage.n = +(sessionStorage.n ?? 0) + 1)</script>`)
	s.MustCall("browser_reload", nil).Says("Visit 2", `"status":"reloaded"`)
	s.MustCall("browser_forward", nil).Says("history ends")
	s.MustCall("browser_goto", harness.Args{"url": site.Origin + "/status?code=404", "waitUntil": "load"}).Says(`"status":404`)
	s.MustCall("browser_back", harness.Args{"snapshot": false}).Says(`"title":"First"`).Omits("Visit")
	s.MustFail(fault.Timeout, "browser_goto", harness.Args{"url": site.Origin + "/hang", "timeoutMs": 500}).Says("did not answer")
	s.Snapshot().Says("Visit")
	s.MustFail(fault.Navigation, "browser_goto", harness.Args{"url": "http://nowhere.invalid/"}).Says("ERR_NAME_NOT_RESOLVED")
	s.MustFail(fault.InvalidArgument, "browser_goto", harness.Args{"url": site.Origin, "waitUntil": "soon"})
	s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": "javascript:alert(1)"})
	s.Goto(site.Page(`<script>location.replace('` + site.Page(`<p id="p"></p><script>fetch('/delay?ms=200').then(() => p.textContent = 'Rendered')</script>`) + `')</script>`)).Says("Rendered")
}
