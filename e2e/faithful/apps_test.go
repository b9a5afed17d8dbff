package faithful

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestWhatApplicationsDraw(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	for name, c := range map[string]struct {
		html       string
		has, lacks []string
	}{
		"a root with no height": {
			html: `<style>html { overflow: hidden } body { margin: 0 }</style><div style="position:fixed;inset:0"><p>Sure?</p><button>Yes</button></div>`,
			has:  []string{"Sure?", `button "Yes"`},
		},
		"an editor that places its lines": {
			html: `<div aria-hidden="true"><div class="line-numbers">71</div></div><div class="linenumber" style="position:absolute">72</div>
				<div aria-hidden="true" style="position:relative;height:60px;cursor:text;font-family:monospace;white-space:nowrap"
				><div style="position:absolute;top:20px">&nbsp;&nbsp;return&nbsp;a</div><div style="position:absolute;top:0">if&nbsp;a:</div></div>`,
			has: []string{"if a:\n  return a"}, lacks: []string{`"71"`, `"72"`},
		},
		"a copy for measuring": {
			html: `<div aria-hidden="true" style="position:absolute;clip:rect(0 0 0 0)"><button>Form</button></div><p role="tab">Form</p>`,
			has:  []string{`tab "Form"`}, lacks: []string{"button"},
		},
		"a tree's item": {
			html: `<div role="tree"><div role="treeitem" aria-label="src" style="cursor:pointer"><div><div aria-label="/home/src">src</div></div></div></div>`,
			has:  []string{`treeitem "src"`}, lacks: []string{"clickable"},
		},
		"a box that a class ticks": {
			html: `<p><b class="tree-checkbox css-6xix1i tree-checkbox-checked" style="cursor:pointer;padding:9px"></b></p>`,
			has:  []string{`"tree-checkbox" checked`},
		},
		"a list with its own scroll bar": {
			html: `<div role="listbox"><div style="height:40px;overflow:hidden"><div style="height:1000px">
				<div role="option" aria-setsize="50">Open</div><div role="option" aria-setsize="50">Save</div></div></div></div>`,
			has: []string{"listbox rows=2/50"},
		},
		"a painted grid": {
			html: `<canvas><table role="grid" aria-rowcount="300"><tr><td role="gridcell">Egg<td role="gridcell">4</table></canvas>`,
			has:  []string{"canvas", "rows=1/300", "| Egg | 4 |"},
		},
		"a table of buttons": {
			html: `<table><tr><th>Mo<th>Tu<th>We<tr><td><td><button>1</button><td><button>2</button>
				<tr><td><button>7</button><td><button>8</button><td></table>`,
			has: []string{" | | ↓ | ↓ |\n", `button "2"` + "\n | ↓ | ↓ | |\n"},
		},
		"icons with only utility classes": {
			html: `<a class="flex items-center" href="/home?t=1"><svg class="m-1" width="9" height="9"></svg></a>
				<a class="hover:underline" href="https://forum.test/us"><svg width="9" height="9"></svg></a>
				<button class="relative flex -mt-2 w-[9px] pin"></button><button class="p-2 text-icon"></button>`,
			has: []string{`link hint="/home"`, `link hint="forum.test"`, `button hint="pin"`, `button hint="text-icon"`},
		},
		"a table with a role of its own": {
			html: `<table role="region"><thead><tr><td>Code<td>Means</thead><tr><td>200<td>Fine</table>`,
			has:  []string{"| Code | Means |", "| 200 | Fine |"},
		},
		"a menu that is labelled by itself": {
			html: `<ul role="menu" id="m" aria-labelledby="m"><li role="menuitem">Cut<li role="menuitem">Copy<li role="menuitem">Paste</ul>
				<div role="group" aria-label="Keep or Drop"><button>Keep</button><button>Drop</button></div>`,
			has: []string{" menu\n", `menuitem "Copy"`, `group "Keep or Drop"`},
		},
		"a tooltip with a link in it": {
			html: `<style>li span { display: none } li:hover span { display: block }</style><ul><li>Sow <span><a href="/e">Edit</a></span>
				<li>Dig <span>In <a href="/p">Garden</a>, which is due on the last day of May, and is not yet assigned</span></ul>`,
			has: []string{"Edit"}, lacks: []string{"Garden", "due"},
		},
		"a cell whose checkbox has a named label": {
			html: `<table><tr><td><label aria-label="Select"><input type="checkbox"></label><td>Oak</table>`,
			has:  []string{`checkbox "Select"`},
		},
		"an icon in a button of that kind": {
			html: `<button class="v-btn--icon"><i class="v-icon mdi mdi-chevron-up"></i></button>`,
			has:  []string{"mdi-chevron-up"},
		},
		"a cell that is ticked": {
			html: `<p role="row"><b role="cell">Egg</b><b role="cell" aria-checked="true"><svg width="9" height="9"></svg></b></p>`,
			has:  []string{"| Egg | [x] |"},
		},
		"toggles that a class turns on": {
			html: `<p><button class="x-active">Mon</button><button class="x-active">Tue</button><button>Wed</button></p>`,
			has:  []string{`"Mon" current`, `"Tue" current`}, lacks: []string{`"Wed" current`},
		},
		"a caption in a shadow root": {
			html: `<div><template shadowrootmode="open"><style>b { color: red }</style><input type="checkbox"><b>Gift</b></template></div>`,
			has:  []string{`checkbox "Gift"`},
		},
		"a box in a clear layer over a veil": {
			html: `<button>Under</button><div style="position:fixed;inset:0;background:#000;opacity:.5"></div>
				<div style="position:fixed;inset:0"><div style="margin:auto;width:300px;background:#fff"><h4>Add</h4><button>Save</button></div></div>`,
			has: []string{`dialog "Add" modal`, `button "Save"`}, lacks: []string{"Under"},
		},
		"a slider that shows its value": {
			html: `<div role="slider" id="heat" aria-valuenow="25">25</div>`,
			has:  []string{`hint="heat"`},
		},
		"a column's edge in every row": {
			html: `<div role="grid"><p role="row"><b role="gridcell">Egg</b><i class="resizer" style="cursor:col-resize;padding:3px"></i></p></div>`,
			has:  []string{"Egg"}, lacks: []string{"resizer"},
		},
		"a list that keeps its height with a space of no width": {
			html: `<div role="combobox" aria-label="Fruit"><span style="cursor:pointer;padding:9px" onclick="">&#x200b;</span></div>`,
			has:  []string{`combobox "Fruit"`}, lacks: []string{"clickable", "value="},
		},
		"a label whose words are also its tooltip": {
			html: `<label><input type="radio"><div title="Large">Large</div></label>`,
			has:  []string{`radio "Large"`}, lacks: []string{"generic"},
		},
		"a tick with an attribute that does not apply to it": {
			html: `<label><input type="checkbox" readonly>Gift</label>`, has: []string{`checkbox "Gift"`}, lacks: []string{"readonly"},
		},
		"a box that its own field names": {
			html: `<div aria-labelledby="d"><input id="d" aria-label="Day" value="Monday"></div>`,
			has:  []string{`textbox "Day"`}, lacks: []string{"generic"},
		},
		"a heading that is a field's label": {
			html: `<h2><label for="d">Day</label></h2><input id="d">`,
			has:  []string{`heading "Day"`, `textbox "Day"`},
		},
		"a tooltip that is a menu": {
			html: `<div role="tooltip">Draft <button>Publish</button> <button>Discard</button></div>`,
			has:  []string{"tooltip\n", `"Draft"`, `button "Publish"`},
		},
		"a button that holds only a space of no width": {
			html: `<button id="more">&#x200b;</button>`, has: []string{`button hint="more"`}, lacks: []string{"\u200b"},
		},
		"a grid that draws its head over a hidden one": {
			html: `<div role="table"><div><p role="row" aria-rowindex="1" style="visibility:hidden"><b role="columnheader" aria-colindex="1">Food</b></p>
				<p role="row" aria-rowindex="2"><b role="cell" aria-colindex="1">Fig</b></p></div>
				<div><p role="row" aria-rowindex="1"><b role="columnheader" aria-colindex="1">Food</b></p></div></div>`,
			has: []string{"| Food |\n | Fig |"},
		},
		"an icon from a sheet of them, and bounds that are none": {
			html: `<button class="btn-earlier" style="padding:9px;background:url(icon-sprite.svg)"></button>
				<input role="spinbutton" aria-valuemin="-9007199254740991" aria-valuemax="10">`,
			has: []string{"btn-earlier", "max=10"}, lacks: []string{"min="},
		},
		"a select that a drawn list has put away": {
			html: `<select multiple style="opacity:0;pointer-events:none"><option>Fig</select><p>Pick</p>`, has: []string{"Pick"}, lacks: []string{"Fig"},
		},
		"marks of direction": {html: `<p>&#x2066;</p><p>Noon</p>`, has: []string{"Noon"}, lacks: []string{"\u2066"}},
		"a grid with pinned columns and recycled rows": {
			html: `<div role="table"><div><p role="row" aria-rowindex="2"><b role="cell" aria-colindex="1">Fig</b></p>
				<p role="row" aria-rowindex="1"><b role="cell" aria-colindex="1">Egg</b></p></div>
				<div><p role="row" aria-rowindex="1"><b role="cell" aria-colindex="3">kg</b> <b role="cell" aria-colindex="2">4</b></p>
				<p role="row" aria-rowindex="2"><b role="cell" aria-colindex="2">9</b> <b role="cell" aria-colindex="3">lb</b></p></div></div>`,
			has: []string{"| Egg | 4 | kg |\n | Fig | 9 | lb |"},
		},
		"rows that are counted twice, under a button that sorts": {
			html: `<table><thead><tr aria-rowindex="1"><th aria-colindex="1"><button>Name</button><th aria-colindex="2">Size
				<tbody><tr aria-rowindex="1"><td aria-colindex="1">Egg<td aria-colindex="2">4</table>`,
			has: []string{"| Name | Size |\n", `button "Name"`, " | Egg | 4 |"},
		},
	} {
		expect(t, name, unescape(s.Goto(site.Page(c.html)).Text), c.has, c.lacks)
	}
}
