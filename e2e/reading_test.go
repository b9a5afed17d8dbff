package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/e2e/internal/harness"
)

type listedItem struct {
	ID                  int
	UID, Selector, Text string
	BBox                query.Bounds
}

func itemsOf(reply *harness.Reply) []listedItem { return harness.Field[[]listedItem](reply, "items") }

func expectListed(t *testing.T, reply *harness.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, item := range itemsOf(reply) {
		got = append(got, item.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
}

func TestListedElementsCanBeUsed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	outline := s.Goto(site.Page(`<form onchange="report('size', event.target.value)">
<label><input type=radio name=size value=s> Small</label><label><input type=radio name=size value=l> Large</label></form>
<button hidden>Unseen</button><a href="/next">` + strings.Repeat("é", 100) + `</a><div style="height:3000px"></div><button>Far</button>`))
	reply := s.MustCall("browser_list", harness.Args{"maxTextChars": 20})
	expectListed(t, reply, "Small", "Large", strings.Repeat("é", 17)+"...")
	reply.Says(`"totalCandidates":5`, `"visibleCandidates":4`, `"acceptedCandidates":3`, `"viewportFilteredOut":1`, `"needsScrollForMore":true`, "viewportOnly:false").Omits(`"href"`, `"selector"`)
	if uid := itemsOf(reply)[1].UID; uid != outline.Find("Large", "radio").UID {
		t.Errorf("the list calls the second radio %s, unlike the outline", uid)
	}
	s.MustCall("browser_click", harness.Args{"elementId": 2})
	site.Expect("size", "l")

	s.MustCall("browser_list", harness.Args{"detail": "high", "visibleOnly": false}).Says(`"href":"/next"`, `"value":"l","valueLength":1`, "Unseen", "Far", `"coverageHint":null`)
	s.MustFail(fault.StaleRef, "browser_click", harness.Args{"elementId": 6})
	s.MustCall("browser_list", harness.Args{"maxItems": 1, "limit": 2})
	s.Goto(site.Page(`<button>Other</button>`))
	s.MustFail(fault.StaleRef, "browser_click", harness.Args{"elementId": 1})
}

func TestListedSelectorsAreUnique(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<button id=twin>a</button><button id=twin>b</button><button id="9 lives">c</button><button name='x"]'>d</button>
<form><input type=hidden name=id><button>e</button><button>f</button></form><svg><a href="#"><text y=20>g</text></a></svg>` +
		strings.Repeat(`<div><template shadowrootmode=closed><button>h</button><p><button id=own>i</button></p><slot></slot></template><button>j</button></div>`, 2)))
	items := itemsOf(s.MustCall("browser_list", harness.Args{"includeSelectors": true}))
	if len(items) != 13 {
		t.Fatalf("listed %d items, want 13", len(items))
	}
	for _, item := range items {
		s.MustCall("browser_query_dom", harness.Args{"selector": item.Selector, "pierceShadow": true}).Says(`"totalMatches":1,`, `"uid":"`+item.UID+`"`)
	}
}

func TestListPagesWithinItsRoot(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div id=box style="height:50px;overflow:auto"><style>button{display:block;height:40px}</style>
<button>A</button><button>B</button><button>C</button></div><button>Outside</button><script>watch(...$$('button'))</script>`))
	expectListed(t, s.MustCall("browser_list", nil).Says(`"kind":"auto"`, `"primaryScrollTarget":"container"`, `"needsScrollForMore":true`), "A", "B", "Outside")
	expectListed(t, s.MustCall("browser_list", harness.Args{"rootSelector": "#box"}).Says(`"kind":"root"`), "A", "B")
	s.MustFail(fault.NotFound, "browser_list", harness.Args{"rootSelector": "#nothing"})

	s.MustCall("browser_list", harness.Args{"interactiveOnly": false})
	args := harness.Args{"rootElementId": 1, "viewportOnly": false, "limit": 2}
	expectListed(t, s.MustCall("browser_list", args).Says(`"rootSelector":"#box"`, `"truncated":true`, `"nextOffset":2`), "A", "B")
	args["offset"] = 2
	expectListed(t, s.MustCall("browser_list", args).Says(`"id":3`).Omits("nextOffset"), "C")
	s.MustCall("browser_click", harness.Args{"elementId": 3})
	s.MustCall("browser_click", harness.Args{"elementId": 1})
	site.Expect("clicked", "C,A")
}

func TestQueryDOM(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<form><input type=checkbox checked disabled style="position:absolute;margin:0;left:10px;top:2000px;width:20px;height:30px"></form>
<p style="opacity:0">One</p><p>` + strings.Repeat("long ", 1000) + `</p><p>Three</p><div><template shadowrootmode=open><b>Shade</b></template></div>
<script>scrollTo(0, 300)</script>`))
	query := func(args harness.Args) *harness.Reply { return s.MustCall("browser_query_dom", args) }
	query(harness.Args{"selector": "input", "rootSelector": "form", "detail": "high", "includeBBox": true, "attrs": []string{"type", "name"}}).
		Says(`"tagName":"input","text":"","value":"on","attrs":{"type":"checkbox","name":null},"bbox":{"x":10,"y":2000,"width":20,"height":30},"visible":true,"enabled":false,"checked":true,"selected":null`)
	query(harness.Args{"selector": "p", "limit": 2, "maxChars": 20}).Says(`"text":"One","visible":false`, `"long long long lo..."`, `"totalMatches":3,"returned":2,"nextOffset":2`)
	query(harness.Args{"selector": "p", "offset": 2, "includeTagName": false, "includeVisibility": false}).Says(`"text":"Three"}]`).Omits("nextOffset", "tagName")
	query(harness.Args{"selector": "p", "rootSelector": "form"}).Says(`"nodes":[]`)
	query(harness.Args{"selector": "b"}).Says(`"totalMatches":0`, "pierceShadow")
	s.MustFail(fault.InvalidArgument, "browser_query_dom", harness.Args{"selector": "p", "maxChars": 5000, "maxPayloadBytes": 2048}).Says("only 1 of the 3")
}

func TestExtractsPageWithoutLoss(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	long := strings.Repeat("a茶😀", 1500)
	s.Goto(site.Page(`<main>` + long + `</main><p>One <span hidden>unseen</span></p><p> </p><p>Two</p><p>Three</p><script type=application/ld+json>{"a":1}</script>`))
	for _, c := range []struct{ tool, field, want string }{{"browser_extract_text", "text", long}, {"browser_extract_html", "html", "<main>" + long + "</main>"}} {
		var pages []string
		for offset := 0; offset > 0 || pages == nil; {
			reply := s.MustCall(c.tool, harness.Args{"selector": "main", "maxChars": 2000, "offset": offset})
			pages, offset = append(pages, harness.Field[string](reply, c.field)), reply.NextOffset
		}
		if strings.Join(pages, "") != c.want || len(pages) != 3 {
			t.Errorf("%s gave %d pages that should be 3 and join up", c.tool, len(pages))
		}
		s.MustFail(fault.NotFound, c.tool, harness.Args{"selector": "nav"})
	}
	text := func(args harness.Args) *harness.Reply { return s.MustCall("browser_extract_text", args) }
	text(harness.Args{"selector": "main", "maxChars": 0}).Says(long)
	text(harness.Args{"selector": "p"}).Says(`"text":"One unseen","totalMatches":4`)
	text(harness.Args{"selector": "script[type]"}).Says(`{\"a\":1}`)
	text(harness.Args{"selector": "p", "all": true, "limit": 2, "maxChars": 3}).Says(`"returned":2,"texts":["One","Two"],"nextOffset":2`, "1 of the texts were cut")
	text(harness.Args{"selector": "p", "all": true, "offset": 2}).Says(`["Three"]`).Omits("nextOffset")
	text(harness.Args{"selector": "nav", "all": true}).Says(`"texts":[]`)
	s.MustCall("browser_extract_html", harness.Args{"selector": "main", "maxChars": 0}).Says(`"length":4513,"truncated":true,"html":""`)
}

func TestReadingLeavesPasswordsOut(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<input type=password value=hunter2-served><input name=user value=ada>
<input type=password aria-label=Typed id=typed oninput="this.setAttribute('value', this.value); this.dataset.copy = this.value; this.type = 'text'">
<template><input type=password value=hunter2-template></template><iframe srcdoc="<input type=password value=hunter2-framed>"></iframe>`))
	s.Fill(page.Find("Typed", "textbox"), "hunter2-typed")
	for tool, args := range map[string]harness.Args{
		"browser_list":            {"detail": "high", "interactiveOnly": false, "visibleOnly": false},
		"browser_visual_snapshot": {"detail": "high"},
		"browser_query_dom":       {"selector": "*", "detail": "high", "attrs": []string{"VALUE", "data-copy", "srcdoc"}},
		"browser_extract_html":    {"selector": "html"},
		"browser_snapshot":        {"layout": true, "includeHtml": true},
	} {
		s.MustCall(tool, args).Says("ada").Omits("hunter2")
	}
	s.MustCall("browser_extract_html", harness.Args{"selector": "#typed"}).Says("[redacted]").Omits("hunter2")
	s.MustCall("browser_query_dom", harness.Args{"selector": "#typed[value^=h]"}).Says(`"totalMatches":1`) // the page itself is untouched
}

func TestReadingFrames(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/inner", `<button onclick="report('paid', 'yes')">Pay</button><iframe name=deepest srcdoc="<p>Deepest"></iframe>`)
	s.Goto(site.Page(`<p>Outer</p><script>setTimeout(() => document.body.insertAdjacentHTML('beforeend',
'<iframe id=late name=till src="/delay?ms=400&to=' + otherOrigin + '/inner"></iframe>'), 400)</script>`))
	if reply := s.MustCall("browser_extract_text", harness.Args{"selector": "button", "frameSelector": "#late"}).Says(`"text":"Pay"`); reply.ActiveFrameID != "f1" {
		t.Errorf("activeFrameId is %s, want f1", reply.ActiveFrameID)
	}
	harness.Eventually(t, "the innermost frame", func() bool { return strings.Contains(s.Snapshot().Text, "Deepest") })
	s.MustCall("browser_list_frames", nil).Says(`"count":3`, `"frameId":"main","parentFrameId":null`, `"pageDomVersion":`,
		`"frameId":"f1","parentFrameId":"main","name":"till","url":"`+site.OtherOrigin+`/inner","isMainFrame":false`, `"frameId":"f2","parentFrameId":"f1"`)
	s.MustCall("browser_extract_html", harness.Args{"selector": "p", "frameId": "f2", "frameSelector": "#ignored"}).Says("Deepest")
	expectListed(t, s.MustCall("browser_list", harness.Args{"frameId": "f1"}), "Pay")
	s.MustCall("browser_click", harness.Args{"elementId": 1, "frameId": "f1"})
	site.Expect("paid", "yes")
	s.MustFail(fault.NotFound, "browser_list", harness.Args{"frameId": "f9"})
	s.MustFail(fault.NotFound, "browser_list", harness.Args{"frameSelector": "p", "timeoutMs": 500})
}

func TestAHiddenFrameIsAwaitedToo(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/inner", `<p>Token</p>`)
	s.Goto(site.Page(`<iframe hidden src="/delay?ms=1000&to=/inner"></iframe>`))
	s.MustCall("browser_extract_text", harness.Args{"selector": "p", "frameSelector": "iframe"}).Says(`"text":"Token"`)
}

func TestVisualSnapshotPlacesElements(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const button = `<button style="position:absolute;left:20px;top:%dpx;width:60px;height:30px">%s</button>`
	site.PageAt("/inner", fmt.Sprintf(button, 10, "Framed"))
	s.Goto(site.Page(fmt.Sprintf(button+button, 150, "Near", 3000, "Far") +
		`<iframe src="` + site.OtherOrigin + `/inner" style="position:absolute;left:200px;top:300px;border:5px solid"></iframe><script>scrollTo(0, 100)</script>`))
	expect := func(args harness.Args, want ...query.Bounds) *harness.Reply {
		t.Helper()
		reply := s.MustCall("browser_visual_snapshot", args)
		if got := itemsOf(reply); len(reply.Images) != 1 || !slices.EqualFunc(got, want, func(item listedItem, box query.Bounds) bool { return item.BBox == box }) {
			t.Errorf("%v gave %d images and %v, want boxes %v", args, len(reply.Images), got, want)
		}
		return reply
	}
	at := func(x, y int) query.Bounds { return query.Bounds{X: x, Y: y, Width: 60, Height: 30} }
	plain := expect(nil, at(20, 50)).Says(`"coordSpace":"viewport"`, `"scrollY":100`, `"screenshotPath":null`).Omits("Near")
	if labelled := expect(harness.Args{"labels": true}, at(20, 50)); bytes.Equal(labelled.Images[0].Data, plain.Images[0].Data) {
		t.Error("labels drew nothing")
	}
	expect(harness.Args{"frameSelector": "iframe"}, at(225, 215))
	expect(harness.Args{"fullPage": true, "includeText": true, "path": "output/visual.png", "saveMapPath": "output/visual.json"}, at(20, 150), at(20, 3000)).
		Says(`"coordSpace":"page"`, `"text":"Far"`, "mapSavedTo")
	if !bytes.HasPrefix(s.ReadFile("output/visual.png"), []byte("\x89PNG")) || !bytes.Contains(s.ReadFile("output/visual.json"), []byte(`"Far"`)) {
		t.Error("the picture and the map should be saved")
	}
	s.MustFail(fault.Permission, "browser_visual_snapshot", harness.Args{"saveMapPath": "map.json"})
}

func TestSnapshotLayout(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<nav aria-label=Site><a href=/>Home</a></nav><main>Today<p>Fresh <b>tea</b> daily</p><canvas width=20 height=20></canvas></main>`))
	s.MustCall("browser_snapshot", nil).Omits("pageSummary", "regions", "html")
	s.MustCall("browser_snapshot", harness.Args{"layout": true, "includeHtml": true, "htmlMaxChars": 10}).Says(
		`"regions":2,"elements":1,"textBlocks":2`, `{"text":"Today","bbox"`, `"role":"navigation","name":"Site"`, `"uid":"`+page.Find("Home", "link").UID+`","role":"link"`,
		`{"text":"Fresh tea daily","bbox"`, `"needsVisualFallback":false`, `<nav","htmlTruncated":true`)
	for _, picture := range []string{`<canvas width=800 height=600></canvas>`, `<svg width=900 height=600></svg>`} {
		s.Goto(site.Page(`<h1>Sales</h1>` + picture))
		s.MustCall("browser_snapshot", harness.Args{"layout": true}).Says(`"needsVisualFallback":true`, `"elements":[]`)
	}
}
