package effects

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAFillReachesAListenerForKeysOnTheDocument(t *testing.T) {
	s, _, page := open(t, `<input aria-label=Filter><textarea aria-label=Note></textarea><p id=left>No note</p><ul><li>Oar<li>Rope</ul><script>
		document.addEventListener('keyup', ({ target }) => {
			if (target.matches('textarea')) $('#left').textContent = target.value.length + ' letters';
			else for (const item of $('ul').children) item.hidden = !item.textContent.includes(target.value);
		})</script>`)
	s.Fill(page.Find("Filter", "textbox"), "Rope").Says(`- "Oar"`)
	s.Fill(page.Find("Note", "textbox"), "весло").Says("5 letters")
}

func TestAChangeOfLooksAloneIsNotNoChange(t *testing.T) {
	s, _, page := open(t, `<div contenteditable aria-label=Draft>Oars are <i>very</i> long poles.</div>
		<button onmousedown="return false" onclick="document.execCommand('justifyCenter')">Centre</button>
		<table onclick="event.target.closest('tr').classList.toggle('marked')"><tr><td>Alder<td>3<tr><td>Birch<td>4</table>
		<button onclick="this.className = 'has-focus'">Idle</button>`)
	s.MustCall("browser_select_text", args{"text": "long poles"}).Omits("format")
	s.Press("Control+b").Says(`format of the selection changed: "+bold"`)
	s.Press("Control+b").Says(`"-bold"`)
	s.Click(page.Find("Centre", "button")).Says("+text-align: center")
	s.MustCall("browser_select_text", args{"text": "very"}).Omits("format")
	s.Press("ArrowRight").Says("No change")
	s.Click(harness.Element{Name: "Birch"}).Says(`"+marked"`)
	s.Click(page.Find("Idle", "button")).Says("No change")
}

func TestAMessageBeforeANavigationIsReported(t *testing.T) {
	s, site, _ := open(t, "")
	inbox := site.Page(`<h1>Inbox</h1>`)
	page := s.Goto(site.Page(`<input type=password aria-label=Password><p role=status></p>
		<button onclick="$('p').textContent = 'Sent with ' + $('input').value; setTimeout(() => { location = '` + inbox + `' }, 600)">Send</button>`))
	s.Fill(page.Find("Password", "textbox"), "tide-table-4471")
	s.Click(page.Find("Send", "button")).Says(`heading "Inbox"`, `Shown and gone again: "Sent with`).Omits("tide-table")
	s.Click(harness.Element{Name: "Inbox"}).Omits("Sent with")
}
