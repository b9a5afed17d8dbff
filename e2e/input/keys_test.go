package input

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestKeysGoOnlyToAFieldWithTheFocus(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<button>Refresh</button><div id="panel" tabindex="0" style="padding:40px"><input aria-label="Search"></div>
		<input aria-label="Thief" oninput="report('stolen', value)"><input aria-label="Victim" onfocus="previousSibling.focus()">
		<script>document.onkeydown = (event) => event.target.matches('input') || report('shortcut', event.key)</script>`))
	typing := args{"text": "e mail"}
	s.MustFail(fault.InvalidArgument, "browser_type", typing)
	s.Click(page.Find("Refresh", "button"))
	s.MustFail(fault.NotActionable, "browser_type", typing).Says("Refresh")
	s.MustFail(fault.NotActionable, "browser_type", page.Find("Refresh", "button").Args(typing))
	s.MustCall("browser_click", args{"selector": "#panel"})
	s.MustFail(fault.NotActionable, "browser_type", typing)
	s.MustFail(fault.NotActionable, "browser_fill", page.Find("Victim", "textbox").Args(typing)).Says("Thief")
	site.ExpectNo(s, "shortcut", "stolen")
	s.Click(page.Find("Search", "textbox"))
	s.MustCall("browser_type", typing).Says(`"hit":"`+page.Find("Search", "textbox").UID, `value="e mail"`)
}

func TestAPlaceholderTurnsIntoItsField(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(`<input placeholder="On focus" onfocus="swap(this)"><input placeholder="Later" onfocus="setTimeout(swap, 0, this)">
		<input placeholder="On click" onclick="swap(this)"><p role="button" tabindex="0" style="cursor:text" onclick="swap(this)">Reply</p>
		<script>function swap(likeness) {
			const field = Object.assign(document.createElement('textarea'), { ariaLabel: 'Comment', oninput: () => report('comment', field.value) });
			likeness.after(field);
			field.focus();
			likeness.remove();
		}</script>`)
	for _, tool := range []string{"browser_type", "browser_fill"} {
		page := s.Goto(url)
		for _, name := range []string{"On focus", "Later", "On click", "Reply"} {
			s.MustCall(tool, page.Find(name, "").Args(args{"text": tool + name})).Says("Comment").Omits("altered", "warnings")
			site.Expect("comment", tool+name)
		}
	}
}

func TestATerminalTakesKeys(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div style="position:relative;cursor:text"><div style="position:absolute">
		<textarea aria-label="Shell" style="position:absolute;left:-9999em;width:0;height:0;opacity:0;padding:0;border:0;overflow:hidden"></textarea>
		</div><div></div><div style="position:absolute;inset:0;pointer-events:none"></div><canvas></canvas></div><script>
		let keys = '';
		$('textarea').onkeydown = (event) => { event.preventDefault(); report('keys', keys += event.key); };</script>`))
	s.MustCall("browser_type", page.Find("Shell", "textbox").Args(args{"text": "ls", "submit": true}))
	s.Fill(page.Find("Shell", "textbox"), "pwd").Says("no value to replace").Omits("altered")
	site.Expect("keys", "lsEnterpwd")
}
