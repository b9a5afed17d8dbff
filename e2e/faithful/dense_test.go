package faithful

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func times(n int, format string) (html string) {
	for i := range n {
		html += fmt.Sprintf(format, i)
	}
	return html
}

func TestARunOfLikeCellsIsOneLine(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<style>b { display: inline-block; width: 12px; height: 12px; cursor: pointer }</style><h1>Year</h1>
		<div onclick="report('day', event.target.title)">Jan <div>` + times(90, `<b title="day %d"></b>`) + `</div></div>
		<ul>` + times(45, `<li>Order number %d <b title=Remove></b>`) + `</ul>`))
	reply.Says("cells=90", "Order number 44").Omits("day 7", "cells=45")
	s.Click(s.MustCall("browser_take_snapshot", harness.Args{"query": "day 77"}).Find("day 77", ""))
	site.Expect("day", "day 77")
	for _, e := range reply.Outline() {
		if strings.Contains(e.States, "cells=90") {
			s.MustCall("browser_take_snapshot", e.Args()).Says("day 0", "day 89")
		}
	}
}

func TestAControlIsSaidOnceByTheNameThatAPersonWouldUse(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<a href=/e><img alt=Edit width=9 height=9> Edit</a> <a href=/b>Bora Bora</a>
		<button title=Reload>&#xf0a79;</button><span data-bs-title=Export><button class=tb-x7></button></span><button title=Close>×</button>
		<x-b role=button aria-label=Run><button aria-label=Run><svg role=img aria-label=caret width=9 height=9></svg></button></x-b>
		<table><tr><td>Width<td><input class=fld></table><p><input type=checkbox> Remember me</p>`))
	reply.Says(`link "Edit"`, `"Bora Bora"`, `button "Reload"`, `button "Export"`, `button "Close"`, `textbox "Width"`, `checkbox "Remember me"`).
		Omits("Edit Edit", "caret", "tb-x7", "fld", "\U000f0a79")
	if runs := reply.Outline().All("Run", ""); len(runs) != 1 {
		t.Errorf("one button has %d lines", len(runs))
	}
}

func TestWrappersAndIconsAreNoControlsOfTheirOwn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<style>i { display: inline-block; width: 9px; height: 9px }</style>
		<div onclick="1"><div aria-label=Save><button aria-label=Save><i class=content onclick="1"></i></button></div></div>
		<div role=combobox aria-label=Branch>main <i class=arrow onclick="1"></i></div>
		<div role=tab>Notes <i class=icon-close onclick="1"></i></div>
		<div onclick="1"><i class=tree-icon onclick="1"></i> Flows</div><p><img alt=ines width=9 height=9> <a href=/u>ines</a> wrote</p>`))
	reply.Says(`button "Save"`, `combobox "Branch" value="main"`, `clickable "icon-close"`, `clickable "Flows"`).
		Omits("generic", `clickable "Save`, "content", "arrow", "image")
}

func TestACellThatCanBeUsedHasAUidInItsRow(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<table role=grid onclick="report('cell', event.target.id)"><tr><th>A<th>B<tr><td id=a>7<td id=b>7</table>
		<table><tr><th>Port<tr><td onclick="1">Eelbrook</table>`))
	s.Click(reply.Outline().All("7", "")[1])
	site.Expect("cell", "b")
	if strings.Count(reply.Text, "Eelbrook") != 1 || len(reply.Outline().All("Eelbrook", "")) != 1 {
		t.Errorf("the cell should be said once, with a uid:\n%s", reply.Text)
	}
}

func TestABoxOverAVeilIsAModal(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const box = `<h2>Invite</h2><button onclick="report('saved', 'invite')">Save</button>`
	for _, layer := range []string{
		`<div style="position: fixed; inset: 0; background: #0008"></div><div style="position: fixed; top: 30%; left: 35%; background: #fff">` + box + `</div>`,
		`<div style="position: fixed; inset: 0; background: #0008; display: grid; place-items: center"><div>` + box + `</div></div>`,
	} {
		behind := s.Goto(site.Page(`<button onclick="layer.hidden = false">Open</button><div id=layer hidden>`+layer+`</div>`)).Find("Open", "button")
		s.Click(behind)
		s.Snapshot().Says(`dialog "Invite" modal`).Omits("Open")
		s.MustFail(fault.NotActionable, "browser_click", behind.Args())
	}
	s.Goto(site.Page(`<p>Under</p><div style="position: fixed; inset: 0"></div><div style="position: fixed; top: 9px">Menu</div>`)).Says("Under").Omits("modal")
}

func TestARowsHoverActionsAreListedAndUsed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	for hidden, shown := range map[string]string{
		"visibility: hidden": "visibility: visible", "display: none": "display: block",
		"position: relative; left: -9999em": "position: static", "opacity: 0; pointer-events: none": "opacity: 1; pointer-events: auto",
	} {
		url := site.Page(`<style>.a { ` + hidden + ` } @media all { li:hover .a { ` + shown + ` } }</style>
			<nav><ul><li>Menu <div class=a><a href=/x>Deep link</a></div></ul></nav>
			<ul>` + times(3, `<li>Post %[1]d <div class=a><button onclick="report('bin', '%[1]d `+hidden+`')"><i>Bin</i></button></div>`) + `</ul>`)
		bins := s.Goto(url).Omits("Deep link").Outline().All("Bin", "button")
		if len(bins) != 3 {
			t.Fatalf("%s: %d of 3 actions are listed", hidden, len(bins))
		}
		s.MustCall("browser_extract", harness.Args{"selector": "body > ul li"}).Omits("Bin")
		s.Click(bins[1])
		site.Expect("bin", "1 "+hidden)
	}
}

func TestAClosedDrawerIsNotListed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<div style="position: fixed; inset: 0; overflow: hidden"><button onclick="drawer.style.transform = ''">Settings</button>
		<aside id=drawer style="position: absolute; inset: 0 0 0 auto; width: 280px; transform: translateX(100%)"><button>Reset</button></aside></div>`))
	s.Click(reply.Omits("Reset").Find("Settings", "button")).Says("Reset")
}

func TestATerminalIsItsCanvasDespiteEmptyLayersOverIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<div style="cursor: text"><div style="height: 0"><textarea aria-label="Terminal input" oninput="report('typed', this.value)"
		style="position: absolute; opacity: 0; width: 7px"></textarea></div><canvas></canvas><div class=decorations></div></div>`))
	s.Type(reply.Find("Terminal input", "textbox"), "l")
	site.Expect("typed", "l")
}
