package e2e

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnUnknownArgumentStopsAnAction(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label>Note <input oninput="report('note', value)"></label>`))
	note := s.Find("Note", "textbox")
	s.MustFail(fault.InvalidArgument, "browser_fill", note.Args(harness.Args{"text": "a", "sumbit": true})).Says("submit")
	s.MustFail(fault.InvalidArgument, "browser_fill_form", harness.Args{"fields": []harness.Args{{"label": "Note", "value": "b", "knd": "text"}}})
	s.MustCall("browser_take_snapshot", harness.Args{"querry": "Note"}).Says("the nearest is query")
	s.Type(note, "c")
	site.Expect("note", "c")
}

func TestArgumentsOfPlaywrightMCP(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<input autofocus aria-label="Search" oninput="report('search', value)">
		<input id="note" aria-label="Note" oninput="report('note', value)">
		<button ondblclick="report('booked', confirm('Book it?'))">Book</button>`))
	s.MustFail(fault.InvalidArgument, "browser_type", harness.Args{"element": "Note field", "text": "x"})
	s.MustCall("browser_type", harness.Args{"target": s.Find("Note", "textbox").UID, "element": "Note field", "text": "a"})
	s.MustCall("browser_type", harness.Args{"target": "#note", "text": "b", "slowly": true})
	site.Expect("note", "ab")
	site.ExpectNo(s, "search")

	s.MustCall("browser_click", harness.Args{"ref": s.Find("Book", "button").UID, "doubleClick": true})
	s.MustCall("browser_handle_dialog", harness.Args{"accept": true})
	site.Expect("booked", "true")
}
