package habits

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const desk = `<title>Desk</title><h1>Desk</h1><p>Opening hours vary.</p>
<ul><li><p>Attic</p><p>Two beds</p><button>Book</button></li></ul>
<label>Guest <input id="guest" value="Someone"></label><label>Note <input id="note"></label>
<label>Late <input id="late" type="checkbox"></label><label>Room <select id="room"><option>Attic<option>Garden</select></label>
<button onclick="picker.click()">Passport</button><input id="picker" type="file" hidden>
<div id="key" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'key')">Key</div>
<div id="tray" style="height:60px" ondragover="event.preventDefault()"
  ondrop="event.preventDefault(); this.title += event.dataTransfer.getData('text/plain')">Tray</div>
<button onclick="confirm('Sure?') && send()">Check in</button><p id="state"></p>
<img alt="" src="/logo"><script>
console.log('hello'); console.debug('chatter'); console.error('trouble');
async function send() {
  state.textContent = 'Sending';
  await fetch('/api/rooms');
  report('sent', [guest.value, note.value, late.checked, room.value, picker.files[0].name, tray.title].join());
  setTimeout(() => { state.textContent = 'Welcome'; }, 1100);
}</script>`

func TestATaskInPlaywrightsWordsAlone(t *testing.T) {
	s, site := start(t, "--allow-evaluate")
	site.PageAt("/logo", "")
	site.PageAt("/api/rooms", "Seven rooms")
	s.MustCall("browser_navigate", args{"url": site.Page(`<script>console.error('earlier'); fetch('/api/earlier')</script>`)})
	s.MustCall("browser_navigate", args{"url": site.Page(desk)})
	shown := s.MustCall("browser_snapshot", nil)
	if !strings.Contains(harness.Field[string](shown, "text"), "Opening hours") || !shown.Has("links") ||
		strings.Contains(shown.Text, "Opening hours") || !strings.Contains(shown.Text, "Attic") {
		t.Errorf("want the contract's fields, and then only the controls with their cards: %s", shown)
	}
	ref := func(name, role string) string { return shown.Find(name, role).UID }

	s.MustCall("browser_type", args{"element": "Guest", "target": ref("Guest", "textbox"), "text": "In"})
	s.MustCall("browser_type", args{"ref": ref("Guest", "textbox"), "text": "e", "slowly": true})
	s.MustCall("browser_press_key", args{"key": "s"})
	s.MustCall("browser_fill_form", args{"fields": []args{
		{"name": "A note", "type": "textbox", "target": "getByLabel('Note')", "value": "quiet"},
		{"name": "Late", "type": "checkbox", "ref": ref("Late", "checkbox"), "value": "true"},
	}})
	s.MustCall("browser_select_option", args{"element": "Room", "target": ref("Room", "combobox"), "values": []string{"Garden"}})
	s.MustCall("browser_click", args{"target": ref("Passport", "button")})
	s.MustCall("browser_file_upload", nil)
	s.MustFail(fault.InvalidArgument, "browser_file_upload", args{"paths": []string{s.WriteFile("input/scan.txt", "a")}})
	s.MustCall("browser_click", args{"target": ref("Passport", "button")})
	s.MustCall("browser_file_upload", args{"paths": []string{"input/scan.txt"}})
	s.MustCall("browser_drag", args{"startElement": "Key", "startTarget": "#key", "endElement": "Tray", "endTarget": "#tray"})
	s.MustCall("browser_drop", args{"target": "#tray", "data": args{"text/plain": "+card"}})
	s.MustFail(fault.NotActionable, "browser_drop", args{"target": "h1", "data": args{"text/plain": "a"}})
	s.MustCall("browser_click", args{"target": ref("Check in", "button")})
	s.MustCall("browser_handle_dialog", args{"accept": true})
	s.MustCall("browser_wait_for", args{"textGone": "Sending"}).Says("Welcome")
	site.Expect("sent", "Ines,quiet,true,Garden,scan.txt,key+card")
	s.MustCall("browser_wait_for", args{"text": "Never", "textGone": "Sending"}).Says("text-gone")
	s.MustFail(fault.Timeout, "browser_wait_for", args{"text": "Never", "textGone": "Welcome", "time": 1})

	checkReading(t, s)
	checkTabs(t, s, site)
}

func checkReading(t *testing.T, s *harness.Skiff) {
	t.Helper()
	s.MustCall("browser_find", args{"regex": "/^two B.ds$/i"}).Says("Book").Omits("Passport")
	s.MustCall("browser_snapshot", args{"target": "#guest", "boxes": true}).Says("Ines", `"boxes":{"ax-`).Omits("Passport")
	s.MustCall("browser_snapshot", args{"filename": "desk.txt"}).Omits("Passport")
	if saved := s.ReadFile("output/desk.txt"); !bytes.Contains(saved, []byte(`button "Passport"`)) {
		t.Errorf("the file holds %s", saved)
	}
	s.MustCall("browser_emulate_media", args{"colorScheme": "dark", "reducedMotion": "reduce"})
	s.MustCall("browser_emulate_media", args{"colorScheme": nil, "media": "print"})
	s.MustCall("browser_evaluate", args{"target": "#guest", "element": "Guest", "function": `(field) => field.value + ' ' +
		['(prefers-color-scheme: dark)', '(prefers-reduced-motion)', 'print'].map((query) => matchMedia(query).matches)`,
	}).Says("Ines false,true,true")
	s.MustCall("browser_run_code", args{"code": `async (page) => (await page.title()).toUpperCase()`}).Says("DESK")

	s.MustCall("browser_console_messages", nil).Says("hello", "trouble").Omits("chatter", "earlier")
	s.MustCall("browser_console_messages", args{"level": "error", "all": true}).Says("earlier", "trouble").Omits("hello")
	s.MustCall("browser_console_messages", args{"onlyErrors": true}).Says("trouble").Omits("hello")
	s.MustCall("browser_network_requests", nil).Says("/api/rooms").Omits("/logo", "earlier")
	listed := s.MustCall("browser_network_requests", args{"filter": "api/r.+s$", "static": true}).Says(`"count":1`)
	id := harness.Field[[]struct{ RequestID string }](listed, "requests")[0].RequestID
	s.MustCall("browser_network_request", args{"index": strings.TrimPrefix(id, "net-"), "part": "response-body"}).Says("Seven rooms")

	s.MustCall("browser_resize", args{"width": 400, "height": 300, "deviceScaleFactor": 2})
	s.MustCall("browser_take_screenshot", args{"scale": "device", "filename": "desk.webp"}).Says(`"width":800,"height":600`)
	if saved := s.ReadFile("output/desk.webp"); !bytes.Contains(saved[:12], []byte("WEBP")) {
		t.Errorf("the picture starts with %q", saved[:12])
	}
}

func checkTabs(t *testing.T, s *harness.Skiff, site *harness.Site) {
	t.Helper()
	for _, title := range []string{"Annex", "Cellar"} {
		s.MustCall("browser_tabs", args{"action": "new", "url": site.Page(fmt.Sprintf("<title>%s</title>", title))})
	}
	s.MustCall("browser_tabs", args{"action": "close", "index": 1}).Says(`"index":1,"pageId":3`).Omits("Annex")
	s.MustFail(fault.NotFound, "browser_tabs", args{"action": "select", "index": 2})
	s.MustCall("browser_tabs", args{"action": "select", "index": 0}).Says("Passport")
	s.MustCall("browser_navigate_back", nil).Omits("Passport")
}

func TestAnAliasIsAllowedAsItsToolIs(t *testing.T) {
	t.Parallel()
	for flag, refused := range map[string]map[string]args{
		"--read-only": {
			"browser_drop": {"target": "a"}, "browser_file_upload": nil, "browser_type": {"target": "a", "text": "a"},
			"browser_take_screenshot": {"filename": "a.png"}, "browser_find": {"text": "a", "filename": "a.txt"},
		},
		"--tools=core":    {"browser_tabs": {"action": "new"}, "browser_run_code": {"code": "1"}, "browser_console_messages": {"filename": "a"}},
		"--tools=default": {"browser_run_code": {"filename": "../a.js"}, "browser_snapshot": {"filename": "../a.txt"}},
	} {
		s := harness.Start(t, harness.Options{Args: []string{flag}})
		for tool, given := range refused {
			s.MustFail(fault.Permission, tool, given)
		}
		s.MustCall("browser_tabs", args{"action": "list"})
		if slices.ContainsFunc(s.Tools(), func(tool mcp.Tool) bool { return tool.Name == "browser_tabs" }) {
			t.Errorf("%s lists an alias", flag)
		}
	}
}
