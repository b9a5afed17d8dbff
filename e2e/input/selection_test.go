package input

import (
	"fmt"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func replace(s *harness.Skiff, selection args, text string) {
	s.MustCall("browser_select_text", selection)
	s.MustCall("browser_type", args{"text": text})
}

func TestTypingAtTheSelectionInFields(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div oninput="report(event.target.ariaLabel, event.target.value)">
		<textarea aria-label="Recipe">Buttermilk or butter.` + "\n" + `Add flour and stir, then stir.</textarea>
		<input aria-label="Email" type="email" value="ada@old.example"><input aria-label="Key" type="password" value="open sesame"></div>`))
	recipe := page.Find("Recipe", "textbox")
	replace(s, recipe.Args(args{"text": "butter"}), "lard")
	replace(s, args{"text": "flour", "caret": "before"}, "rye ")
	s.MustFail(fault.Ambiguous, "browser_select_text", recipe.Args(args{"text": "stir"})).Says("then «stir».", "occurrence")
	replace(s, recipe.Args(args{"text": "stir", "caret": "after", "occurrence": 2}), " well")
	site.Expect("Recipe", "Buttermilk or lard.\nAdd rye flour and stir, then stir well.")
	replace(s, args{"text": "old"}, "new")
	site.Expect("Email", "ada@new.example")

	s.MustFail(fault.NotFound, "browser_select_text", args{"text": "sesame", "timeoutMs": 1000})
	s.MustFail(fault.Permission, "browser_select_text", page.Find("Key", "textbox").Args(args{"text": "sesame"}))
	s.MustFail(fault.InvalidArgument, "browser_select_text", args{"text": " "})
}

func TestSelectingInEditorsFramesAndPages(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/editor", `<div contenteditable oninput="report('html', innerHTML)"><p>It leaves at <a href="/away">noon</a> sharp.</p></div>`)
	s.Goto(site.Page(fmt.Sprintf(`<iframe src="%s/editor"></iframe><p hidden>high water</p><p style="margin-top:2000px">Mind the <i>high</i>
		water mark.</p><p style="user-select:none">Fixed caption</p><p class="gutter">7</p><p>Pier 7</p>
		<script>document.onselectionchange = () => report('selected', getSelection())</script>`, site.OtherOrigin)))
	s.MustCall("browser_select_text", args{"text": "noon sharp"}).Says("It leaves at «noon sharp».")
	s.Press("Control+b")
	replace(s, args{"text": "It"}, "She")
	site.Expect("html", `<p>She leaves at <b><a href="/away">noon</a> sharp</b>.</p>`)

	s.MustCall("browser_select_text", args{"text": "7"}).Says("Pier «7»")
	s.MustCall("browser_select_text", args{"text": "high water"})
	site.Expect("selected", "high water")
	s.MustFail(fault.InvalidArgument, "browser_type", args{"text": "stray"})
	s.MustFail(fault.NotActionable, "browser_select_text", args{"text": "caption"})
}

// The frame above is told of a listening element first, and so its nodes get that frame's prototypes.
func TestSelectingInAFrameThatItsParentDraws(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<iframe></iframe><script>const editor = frames[0].document.body.appendChild(document.createElement('p'));
		Object.assign(editor, { contentEditable: true, textContent: 'Closed until Friday.', onclick() {} });
		editor.oninput = () => report('text', editor.textContent)</script>`))
	replace(s, args{"text": "Friday"}, "Monday")
	site.Expect("text", "Closed until Monday.")
}

// drawnEditor draws five of its lines, scrolls them smoothly, keeps its selection to itself, and takes keys through a hidden field.
const drawnEditor = `<div style="position:relative"><textarea aria-label="Code" style="position:absolute;width:1px;opacity:0"></textarea>
	<div id="sheet" style="cursor:text;user-select:none;white-space:pre;line-height:20px;height:70px;overflow:hidden"></div></div><script>
	const lines = Array.from({ length: 30 }, (_, i) => 'depth = ' + (100 + i) + ';');
	let first = 0, row, from, to;
	const draw = () => { sheet.innerHTML = lines.slice(first, first + 5).map((line) => '<div>' + line + '</div>').join(''); };
	const glide = (step, left) => requestAnimationFrame(() => {
		first = Math.max(0, Math.min(25, first + step));
		draw();
		if (left > 1) glide(step, left - 1);
	});
	sheet.onwheel = ({ deltaY }) => glide(Math.sign(deltaY), 1);
	sheet.onmousedown = (event) => {
		event.preventDefault();
		$('textarea').focus();
		row = first + Math.floor((event.y - sheet.getBoundingClientRect().top) / 20);
		to = document.caretRangeFromPoint(event.x, event.y).startOffset;
		if (!event.shiftKey) from = to;
	};
	$('textarea').onkeydown = ({ key }) => {
		if (key.startsWith('Page')) return glide(key === 'PageUp' ? -1 : 1, 5);
		report('line', lines[row] = lines[row].slice(0, from) + key + lines[row].slice(to));
		to = ++from;
		draw();
	};
	draw();</script>`

func TestSelectingInAnEditorThatDrawsItsText(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	code := s.Goto(site.Page(drawnEditor)).Find("Code", "textbox")
	replace(s, args{"text": "102"}, "95")
	site.Expect("line", "depth = 95;")
	replace(s, code.Args(args{"text": "124", "caret": "after"}), ".5")
	site.Expect("line", "depth = 124.5;")
	replace(s, code.Args(args{"text": "= 106"}), "< 7")
	site.Expect("line", "depth < 7;")
}

func TestAFlowSelectsAndPointsAtWords(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Page(`<textarea aria-label="Note">tea or tea</textarea><p ondblclick="picked.innerText = 'Got ' + getSelection()">Lantern and a long tail of words</p><p id="picked">`))
	replace(s, args{"text": "tea", "occurrence": 2}, "milk")
	s.MustCall("browser_assert", s.Find("Note", "textbox").Args(args{"value": "tea or milk"}))
	s.MustCall("browser_click", args{"text": "Lantern", "double": true})
	s.MustCall("browser_assert", args{"text": "Got Lantern"})
	s.MustCall("flow_save", args{"name": "words"}).Omits("notNoted")
	if out, err := harness.Command(t, harness.Options{Args: []string{"test"}, Workspace: s.Workspace}).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, s.ReadFile("flows/words.yaml"))
	}
}
