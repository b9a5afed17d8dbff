package input

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAValueIsReadAfterItsFieldIsLeft(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<form onsubmit="report('sent', width.value); return false">
		<label>Width <input id="width" onchange="setTimeout(() => { value = Math.min(value, 50) }, 30)"></label></form>
		<label>Height <input onchange="report('height', value)"></label>
		<p><label>Town <input oninput="hints.hidden = false" onblur="hints.hidden = true"></label></p>
		<div id="hints" hidden style="position:absolute;margin-top:-14px;width:300px" onmousedown="report('hint', innerText)">Lima, Peru</div>
		<p style="margin-top:60px"><button onclick="rename.hidden = false; rename.focus()">Rename</button>
		<input id="rename" aria-label="New name" hidden onblur="hidden = true" onkeydown="event.key === 'Enter' && report('renamed', value)">`))
	s.Fill(page.Find("Width", "textbox"), "80").Says(`"actualValue":"50"`)
	s.Press("Enter")
	site.Expect("sent", "50")
	s.MustCall("browser_fill_form", byLabels("Width", "40", "Height", "75"))
	site.Expect("height", "75")

	// Leaving these would undo what they were filled for.
	s.Fill(page.Find("Town", "textbox"), "Li")
	s.Click(words("Lima, Peru"))
	site.Expect("hint", "Lima, Peru")
	s.Fill(s.Click(page.Find("Rename", "button")).Find("New name", "textbox"), "final")
	s.Press("Enter")
	site.Expect("renamed", "final")
}

func TestFillFormCountsRefusals(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label>Guest <input></label><label>Nights <input oninput="value = value.replace(/\D/g, '')"></label>
		<label>Beds <input value="2" onchange="value = 2"></label><label>Price <input value="7.50" onchange="value = Number(value).toFixed(2)"></label>
		<label>Room <input readonly></label><p><input aria-label="Tags" onblur="before(Object.assign(document.createElement('b'), {innerText: value})); value = ''"></p>
		<label>Topic <input role="combobox" aria-autocomplete="list" aria-expanded="false" onchange="report('topic', value)"></label>`))
	s.MustCall("browser_fill_form", byLabels("Guest", "Ines", "Nights", "three", "Beds", "9", "Price", "7.5", "Tags", "moss", "Topic", "lichen")).
		Says(`"payloadOk":4`, `"failed":2`, `{"ok":false,"label":"Nights"`, `{"ok":false,"label":"Beds"`, `"actualValue":"7.50"`)
	site.Expect("topic", "lichen")
	s.MustFail(fault.NotActionable, "browser_fill_form", byLabels("Room", "14", "Nights", "two")).Says("read-only", "refused")
}

const pickers = `<style>svg { visibility: hidden; width: 12px; height: 12px } .on svg { visibility: visible }</style>
	<button aria-haspopup="listbox">Labels</button>
	<ul role="listbox" hidden><li role="option" class="on"><svg class="icon-check"></svg>bug<li role="option"><svg class="icon-check"></svg>docs
		<li role="option"><svg class="icon-check"></svg>urgent <small>Drop everything</small><li role="option" class="stuck"><svg class="icon-check"></svg>locked</ul>
	<button role="combobox" aria-label="People" aria-controls="people" aria-expanded="false">People</button>
	<div id="people" role="listbox" hidden><a href="#" class="checked">osric</a> <a href="#">pilar</a></div>
	<button role="combobox" aria-label="Branch" aria-expanded="false">Choose</button>
	<ul role="listbox" hidden><li role="option"><a href="#">trunk</a><li role="option"><a href="#">harvest</a><li role="option">frozen</ul>
	<script>
	const [labels, people, branch] = $$('button').map((button) => {
		const list = button.nextElementSibling;
		list.show = (on) => {
			list.hidden = !on;
			if (button.ariaExpanded) button.ariaExpanded = on;
			if (!on) report(button.ariaLabel ?? 'Labels', [...list.querySelectorAll('.on,.checked')].map((el) => el.innerText.trim().split(' ')[0]));
		};
		button.onclick = () => list.show(list.hidden);
		return list;
	});
	document.onkeydown = (event) => event.key === 'Escape' && !people.hidden && people.show(false);
	labels.onclick = (event) => event.target.closest('li:not(.stuck)')?.classList.toggle('on');
	people.onclick = (event) => { event.target.classList.toggle('checked'); return false; };
	branch.onclick = (event) => {
		if (event.target.matches('a')) report('branch', branch.previousElementSibling.textContent = event.target.textContent);
		branch.show(false);
		return false;
	};</script>`

func TestOptionsEndChosenAndTheirListClosed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(pickers))
	choice := func(list string, values ...string) args { return page.Find(list, "").Args(args{"values": values}) }

	s.MustCall("browser_select_option", choice("Labels", "bug", "urgent")).Omits("listbox", "altered")
	site.Expect("Labels", "bug,urgent")
	s.MustFail(fault.NotActionable, "browser_select_option", choice("Labels", "locked")).Says("did not tick")
	s.Snapshot().Omits("listbox")

	s.Click(page.Find("People", ""))
	s.MustCall("browser_select_option", choice("People", "osric", "pilar")).Omits("altered")
	site.Expect("People", "osric,pilar")

	s.MustCall("browser_select_option", choice("Branch", "harvest")).Omits("altered")
	site.Expect("branch", "harvest")
	s.MustCall("browser_select_option", choice("Branch", "frozen")).Says(`"altered":true`, `"actualValue":"harvest"`)
}

func TestADrawnTickIsShown(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<style>svg { width: 12px; height: 12px }</style>
		<div role="listbox"><p role="option" class="item is-checked">Yes class<p role="option" class="unchecked">No class
			<p role="option"><svg data-icon="check"></svg>Yes icon<p role="option"><svg data-icon="check" style="opacity:0"></svg>No faded
			<p role="option"><span class="check" style="display:inline-block;width:9px;height:9px"></span>No slot<p role="option" class="selected">No cursor
			<p role="option"><svg class="checkbox-blank"></svg>No box</div>
		<div role="menu"><p role="menuitem"><svg class="check"></svg>Yes sorted<p role="menuitem">No sorted</div>
		<div role="menu"><p role="menuitem"><svg class="check"></svg>No command<p role="menuitem"><svg class="trash"></svg>No bin</div>`))
	choices := page.Outline().Containing(" ")
	for _, choice := range choices {
		if strings.HasPrefix(choice.Name, "Yes") != strings.Contains(choice.States, "checked") {
			t.Errorf("%s has the states %q", choice.Name, choice.States)
		}
	}
	if len(choices) != 11 {
		t.Errorf("the outline has %d choices", len(choices))
	}
}

func TestLineNumbersAndSuggestionsAreNoText(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div style="position:relative"><textarea aria-label="Query" style="position:absolute;width:1px;opacity:0"></textarea>
		<div id="sheet" style="cursor:text;min-height:90px"></div></div>
		<div contenteditable aria-label="Formula" oninput="append(hint); hint.hidden = false"></div>
		<ul id="hint" role="listbox" contenteditable="false" hidden><li role="option">total_cost</ul>
		<script>$('textarea').oninput = ({ target }) => {
			sheet.innerHTML = target.value.split('\n').map((line, i) => '<div><div style="user-select:none">' + (i + 1) + '</div><pre>' + line + '</pre></div>').join('')
				+ '<div class="suggest-widget" style="position:absolute">boathouse</div>';
		};</script>`))
	s.Fill(page.Find("Query", "textbox"), "select\n42\nfrom boat").Omits("altered")
	s.Fill(page.Find("Formula", "textbox"), "total").Omits("altered")
}
