package input

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestFieldsAsComponentLibrariesDrawThem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, label, value, shows string }{
		"a switch that cancels its click": {`<label for="s">Express</label><div onclick="event.preventDefault();
			s.ariaChecked = s.ariaChecked === 'false'; report('set', s.ariaChecked)">
			<input id="s" type="checkbox" role="switch" aria-checked="false" style="opacity:0;width:0">O</div>`,
			"Express", "true", `switch "Express" checked`},
		"a switch with another in its shadow": {`<div role="switch" aria-checked="false" onclick="ariaChecked = true; report('set', true)">
			<template shadowrootmode="open"><label onclick="return false"><slot></slot><input type="checkbox" role="switch" ></label></template>Gift</div>`,
			"Gift", "true", `switch "Gift" checked`},
		"a slider whose label names a hidden field": {`<label for="v">Volume</label><div><input id="v" value="1" hidden><i></i>
			<b role="slider" tabindex="0" aria-valuenow="1" onkeydown="report('set', ++ariaValueNow)">O</b></div>`,
			"Volume", "2", `value="2"`},
		"a list that is drawn around its select": {`<label for="s">Fruit</label><div class="dropdown" tabindex="0" onclick="m.hidden ^= 1">
			<select id="s" name="s" hidden><option value="">Pick<option>Pear</select><i></i><b id="t">Pick</b>
			<div id="m" hidden><p style="cursor:pointer" onclick="report('set', s.value = t.textContent = 'Pear')">Pear</p></div></div>`,
			"Fruit", "Pear", "Pear"},
		"a list whose choice a second click takes away": {`<input aria-label="Fruit" role="combobox" readonly value="Pear" aria-controls="l"
			aria-expanded="false" onclick="ariaExpanded = !(l.hidden = false)"><div id="l" role="listbox" hidden onclick="const box = $('input');
			report('set', box.value = box.value ? '' : 'Pear'); box.ariaExpanded = !(hidden = true)"><p role="option" aria-selected="true">Pear</div>`,
			"Fruit", "Pear", `value="Pear"`},
		"a component that a label names": {`<label><x-tick></x-tick>Agree</label><script>customElements.define('x-tick', class extends HTMLElement {
			static formAssociated = true;
			connectedCallback() { this.attachShadow({ mode: 'open' }).innerHTML = '<input type="checkbox" onchange="report(\'set\', checked)">'; }
			})</script>`, "Agree", "true", `checkbox "Agree" checked`},
		"a date whose calendar outlasts the focus": {`<input aria-label="Day" role="combobox" aria-haspopup="dialog" onclick="d.showModal()"
			oninput="ariaExpanded = true" onkeydown="if (event.key === 'Enter') { report('set', value); ariaExpanded = false; }">
			<dialog id="d" onkeydown="return false">May</dialog>`, "Day", "3/25/2027", `value="3/25/2027" collapsed`},
		"buttons that stay pressed": {`<p role="group" aria-label="Size" onclick="report('set', event.target.textContent);
			for (const size of children) size.ariaPressed = size === event.target">
			<button aria-pressed="true">S</button><button aria-pressed="false">L</button></p>`, "Size", "L", `button "L" pressed`},
		"a labelled group that its library has named": {`<p><label for="size">Size</label></p><p id="size" role="radiogroup" aria-label="segments">
			<label><input type="radio" name="s">S</label><label><input type="radio" name="s" onchange="report('set', 'L')">L</label></p>`,
			"Size", "L", `radio "L" checked`},
		"radios whose role is internal": {`<p role="radiogroup" aria-label="Size"><x-radio>S</x-radio> <x-radio>L</x-radio></p><script>
			customElements.define('x-radio', class extends HTMLElement {
				self = Object.assign(this.attachInternals(), { role: 'radio', ariaChecked: false });
				connectedCallback() { this.onclick = () => { this.self.ariaChecked = true; report('set', this.className = this.textContent); }; }
			})</script>`, "Size", "L", `radio "L" checked`},
		"a date that only Tab commits": {`<p aria-haspopup="dialog"><input aria-label="Day"
			onkeydown="if (event.key === 'Tab') report('set', value)"></p><input onfocus="report('set', 'the next field')">`,
			"Day", "2027-03-25", `value="2027-03-25"`},
		"a list that its choice names": {`<label for="b">Fruit</label><button id="b" aria-haspopup="listbox" aria-labelledby="t"
			onclick="l.hidden = false"><b id="t">Fig</b></button><div id="l" role="listbox" hidden
			onclick="report('set', t.textContent = 'Pear'); hidden = true"><p role="option">Pear</div>`, "Fruit", "Pear", `button "Pear"`},
		"a field whose name is not its label": {`<label for="f">Town</label><input id="f" aria-label="Search" oninput="report('set', value)">`,
			"Town", "Lima", `value="Lima"`},
		"an editor that only its section names": {`<section aria-labelledby="h"><h2 id="h">Intro</h2><p>Write something</p>
			<div contenteditable oninput="report('set', textContent)"></div></section>
			<section aria-label="Intro"><input><input></section>`, "Intro", "Hello", `value="Hello"`},
		"a field that searches the select before it": {`<select id="s" hidden><option>Fig<option>Pear</select><div class="selectize"><p><b id="t">Fig</b>
			<input aria-label="Fruit" onclick="m.hidden = false" onblur="value = ''"></p><div id="m" hidden><p style="cursor:pointer"
			onclick="report('set', s.value = t.textContent = 'Pear'); m.hidden = true">Pear</p></div></div>`, "Fruit", "Pear", "Pear"},
		"a labelled button over a list with no roles": {`<label for="b">Fruit</label><div onclick="l.hidden ^= 1;
			if (event.target !== b) report('set', b.textContent = event.target.textContent)"><button type="button" id="b">Fig</button>
			<ul id="l" hidden style="position:absolute"><li>Fig<li>Pear</ul></div>`, "Fruit", "Pear", `"Pear"`},
		"a list around a transparent select": {`<label for="s">Fruit</label><div role="combobox" tabindex="0" onclick="m.hidden ^= 1"><p>
			<select id="s" tabindex="-1" style="opacity:0;pointer-events:none"><option>Fig<option>Pear</select><b id="t">Fig</b></p>
			<div id="m" hidden><p role="option" onclick="report('set', s.value = t.textContent = 'Pear')">Pear</p></div></div>`,
			"Fruit", "Pear", "Pear"},
		"a list beside a select of its name": {`<select aria-label="Fruit" aria-hidden="true" tabindex="-1"
			style="position:absolute;clip:rect(0 0 0 0)"><option>Fig<option>Pear</select><hr><button id="b" role="combobox" aria-label="Fruit"
			onclick="l.hidden = false">Fig</button><div id="l" role="listbox" hidden
			onclick="report('set', b.textContent = 'Pear'); hidden = true"><p role="option">Pear</div>`, "Fruit", "Pear", `value="Pear"`},
		"a list whose box and field share a name": {`<div role="combobox" aria-label="City"><p><input aria-label="City" oninput="l.hidden = false"></p>
			</div><div id="l" role="listbox" hidden onclick="report('set', $('input').value); hidden = true"><p role="option">Rome</div>`,
			"City", "Rome", `value="Rome"`},
		"suggestions in a dialog": {`<input aria-label="City" role="combobox" aria-haspopup="dialog" aria-autocomplete="both" oninput="l.hidden = false">
			<div id="l" role="listbox" hidden onclick="report('set', $('input').value); hidden = true"><p role="option">Rome</div>`,
			"City", "Rome", `value="Rome"`},
		"an option that says more under the pointer": {`<button id="b" role="combobox" aria-label="Fruit" onclick="l.hidden = false">Fig</button>
			<div id="l" role="listbox" hidden style="height:40px;overflow:auto" onclick="report('set', b.textContent = 'Pear'); hidden = true">
			<p role="option" style="height:90px">Fig<p role="option" onmouseenter="lastChild.hidden = false">Pear <i hidden>Press to select</i></p></div>`,
			"Fruit", "Pear", `value="Pear"`},
		"a list that shows its choice in a field": {`<label for="s">Fruit</label><select id="s" hidden><option>Fig<option>Pear</select>
			<div class="form-select" onclick="m.hidden ^= 1"><input id="t" readonly value="Fig"><div id="m" hidden>
			<p style="cursor:pointer" onclick="report('set', s.value = t.value = 'Pear')">Pear</p></div></div>`, "Fruit", "Pear", `value="Pear"`},
		"segments over a hidden field of their name": {`<div role="group" aria-label="Start" onkeydown="const part = event.target;
			part.ariaValueNow = part.textContent = (part.textContent + event.key).slice(-2); if (m.textContent === '30') report('set', '14:30')">
			<b role="spinbutton" tabindex="0" aria-label="Hours" aria-valuemax="23">--</b>:<b id="m" role="spinbutton" tabindex="0"
			aria-label="Minutes" aria-valuemax="59">--</b><input aria-label="Start" aria-hidden="true" tabindex="-1"></div>`,
			"Start", "14:30", `value="30"`},
		"a tick that the box after it draws": {`<input id="c" type="checkbox" title="Agree" hidden><div style="cursor:pointer"
			onclick="className = 'on'; report('set', c.checked = true)">Agree</div>`, "Agree", "true", `"Agree" checked`},
		"a list whose field takes no typing": {`<input aria-label="City" role="combobox" inputmode="none" aria-controls="l" aria-expanded="false"
			onclick="ariaExpanded = !(l.hidden = false)" onkeydown="report('set', 'a key')">
			<div id="l" role="listbox" hidden style="height:40px;overflow:auto" onscroll="firstChild.textContent = 'Rome'"
			onclick="$('input').value = event.target.textContent; $('input').ariaExpanded = !(hidden = true); report('set', 'Rome')"
			><p role="option" style="position:sticky;top:0;margin:0">Bern</p><p style="height:90px"></p></div>`,
			"City", "Rome", `value="Rome" collapsed`},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			s.Goto(site.Page(c.html))
			s.MustCall("browser_fill_form", byLabels(c.label, c.value)).Says(`"payloadOk":1`).Omits("altered")
			site.Expect("set", c.value)
			s.MustCall("browser_take_snapshot", nil).Says(c.shows)
		})
	}
}
