package hard

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// goButton reports trusted clicks. Each page below makes it hard to reach in its own way.
const goButton = `<button id="go" onclick="clicked('Go', event)">Go</button>`

// show opens html, in which INNER stands for the address of a cross-site page that holds inner.
func (v visit) show(html, inner string) *harness.Reply {
	v.t.Helper()
	address := strings.Replace(v.Page(inner), v.Origin, v.OtherOrigin, 1)
	return v.Goto(v.Page(strings.ReplaceAll(html, "INNER", address)))
}

func TestTheClickLands(t *testing.T) {
	t.Parallel()
	const (
		far   = `<div style="height:3000px"></div>`
		decoy = `onclick="clicked('decoy', event)"`
	)
	for name, page := range map[string]struct{ html, inner string }{
		"rotated frame":          {`<iframe src="INNER" style="margin:200px;transform:rotate(130deg) scale(.7);border:9px solid;padding:7px"></iframe>`, `<body ` + `style="margin:60px 20px">` + goButton},
		"zoomed frame":           {`<div style="zoom:1.7"><iframe src="INNER"></iframe></div>`, `<p style="margin:90px 0 0 200px">` + goButton},
		"frame in a closed root": {`<div><template shadowrootmode="closed">` + far + `<iframe src="INNER"></iframe></template></div>`, goButton},
		"frame in a scroller under a header": {`<header ` + decoy + ` style="position:fixed;top:0;height:420px;width:100%;background:#eee"></header>
			<div style="height:700px;overflow:auto">` + far + `<iframe src="INNER"></iframe>` + far + `</div>`, far + goButton + far},
		"frame half covered":    {`<iframe src="INNER"></iframe><div ` + decoy + ` style="position:fixed;top:0;left:0;width:200px;height:300px"></div>`, `<style>button{width:100%}</style>` + goButton},
		"frameset":              {`<frameset cols="200,*"><frame src="about:blank"><frame src="INNER"></frameset>`, goButton},
		"frame in an object":    {`<object data="INNER" width="300" height="200"></object>`, goButton},
		"sandboxed frame":       {`<iframe sandbox="allow-scripts" src="INNER"></iframe>`, goButton},
		"frame without scripts": {`<iframe sandbox srcdoc="<a href='/report?clicked=Go'>Go</a>"></iframe>`, ""},
		"sticky header and footer": {`<style>nav{position:fixed;left:0;right:0;background:#eee} html{scroll-behavior:smooth}</style>
			<nav ` + decoy + ` style="top:0;height:400px"></nav><nav ` + decoy + ` style="bottom:0;height:150px"></nav>` + far + goButton + far, ""},
		"overlay that leaves":  {goButton + `<div id="veil" ` + decoy + ` style="position:fixed;inset:0"></div><script>onpointermove = null; setTimeout(() => veil.remove(), 1200)</script>`, ""},
		"only an edge shows":   {`<style>#go{width:300px;height:60px}</style>` + goButton + `<div ` + decoy + ` style="position:absolute;top:0;left:0;width:270px;height:99px"></div>`, ""},
		"ring":                 {`<svg width="200" height="200" ` + `><circle role="button" aria-label="Go" onclick="clicked('Go', event)" cx="100" cy="100" r="90" fill="none" stroke="red" stroke-width="14"/></svg>`, ""},
		"larger than the view": {`<style>#go{width:3000px;height:3000px}</style>` + goButton, ""},
		"card around a button": {`<div role="button" aria-label="Go" onclick="clicked('Go', event)" style="width:200px;padding:30px 0;text-align:center"><button ` + decoy + `>Delete</button></div>`, ""},
		"image map": {far + `<img usemap="#m" width="300" height="200" alt="Plan" src="data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="><map name="m">
			<area href="#" alt="Hall" coords="0,0,200,200" ` + decoy + `><area href="#" alt="Go" shape="circle" coords="250,50,20" onclick="clicked('Go', event)"></map>`, ""},
		"link with no box of its own": {`<a href="#" onclick="clicked('Go', event)" style="display:contents"><span style="float:right">Go</span></a>`, ""},
		"right to left":               {`<html dir="rtl"><div style="width:4000px;text-align:left">` + goButton + `</div>`, ""},
		"hidden overflow":             {`<div style="width:200px;overflow:hidden;white-space:nowrap"><span style="display:inline-block;width:900px"></span>` + goButton + `</div>`, ""},
		"skipped content":             {far + `<section style="content-visibility:auto;contain-intrinsic-size:50px">` + far + goButton + `</section>`, ""},
		"shown on hover":              {`<style>#go{opacity:0;transition:.2s} p:hover #go{opacity:1;translate:0 -2px}</style><p>Row ` + goButton, ""},
		"pulsing":                     {`<style>#go{animation:p .6s infinite alternate} @keyframes p{to{scale:1.3}}</style>` + goButton, ""},
		"moved by script": {`<body ` + `style="height:99vh" onclick="event.target === this && clicked('decoy', event)">` + goButton + `<script>const began = Date.now();
			(function step() { go.style.marginLeft = (Date.now() - began) % 700 + 'px'; if (Date.now() - began < 1500) requestAnimationFrame(step); })()</script>`, ""},
		"swapped as the mouse arrives": {goButton + `<button id="other" hidden ` + decoy + ` style="position:absolute;left:0;top:0;width:90px;height:60px">Ad</button>
			<script>go.addEventListener('pointerover', () => setTimeout(() => { other.hidden = false; setTimeout(() => other.remove(), 400); }), { once: true })</script>`, ""},
		"enabled by its fieldset":   {`<fieldset disabled id="set">` + goButton + `</fieldset><script>setTimeout(() => set.disabled = false, 900)</script>`, ""},
		"listener on mousedown":     {`<b id="b">Go</b><script>b.addEventListener('mousedown', (event) => clicked('Go', event))</script>`, ""},
		"page swallows events":      {`<button>Go</button><script>for (const type of ['pointerdown', 'mousedown', 'click']) addEventListener(type, (e) => { e.stopImmediatePropagation(); if (type === 'click') clicked('Go', e); }, true)</script>`, ""},
		"rewritten document":        {`<script>onload = () => { document.open(); document.write('<button id=go>Go</button>'); document.close(); go.onclick = (event) => clicked('Go', event); }</script>`, ""},
		"fields named like the DOM": {`<form onsubmit="return false"><input name="parentNode"><input name="nextSibling"><input name="matches"><input name="getAttribute">` + goButton + `</form>`, ""},
		"frozen built-ins":          {goButton + `<script>Object.freeze(Object.prototype); Object.freeze(Function.prototype); window.setTimeout = window.Event = window.queueMicrotask = null</script>`, ""},
		"modal in a shadow root":    {`<div id="host"></div><script>host.attachShadow({ mode: 'closed' }).appendChild(Object.assign(document.createElement('dialog'), { innerHTML: '<slot></slot>' })).showModal(); host.innerHTML = ` + "`" + goButton + "`" + `</script>`, ""},
		"second modal":              {`<dialog id="a">` + goButton + `</dialog><dialog id="b"><button>Stay</button></dialog><script>b.showModal(); a.showModal()</script>`, ""},
		"popover":                   {`<div popover="manual" id="p">` + goButton + `</div><script>p.showPopover()</script>`, ""},
		"deeply nested":             {`<div id="top0">` + goButton + `</div><script>let at = top0; for (let i = 0; i < 1200; i++) at = at.appendChild(document.createElement('div')); at.append(go)</script>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			v := begin(t)
			v.show(page.html, page.inner)
			v.Click(v.Await("Go", ""))
			v.Expect("clicked", "Go")
		})
	}
}

func TestTheClickIsRefused(t *testing.T) {
	t.Parallel()
	const veil = `<div id="veil" onclick="clicked('veil', event)" style="position:fixed;inset:0"></div>`
	for name, page := range map[string]struct{ html, inner, reason string }{
		"transparent overlay":     {goButton + veil, "", "covered by"},
		"overlay around a frame":  {`<iframe src="INNER"></iframe>` + veil, goButton, "covered by"},
		"frame as overlay":        {goButton + `<iframe title="Ad" src="INNER" style="position:fixed;inset:0;width:100%;height:100%"></iframe>`, `<body onclick="clicked('ad', event)" style="height:100vh">`, "iframe"},
		"overlay on every hover":  {goButton + veil + `<script>veil.hidden = true; go.onpointerover = () => veil.hidden = false</script>`, "", "covered by"},
		"spinner over its button": {`<span style="position:relative">` + goButton + `<i style="position:absolute;inset:-9px"></i></span>`, "", "covered by"},
		"disabled by ARIA":        {`<div aria-disabled="true">` + goButton + `</div>`, "", "disabled"},
		"inert around a frame":    {`<div inert><iframe src="INNER"></iframe></div>`, goButton, "inert"},
	} {
		t.Run(name, func(t *testing.T) {
			v := begin(t)
			v.show(page.html, page.inner)
			v.MustFail(fault.NotActionable, "browser_click", v.Await("Go", "").Args(harness.Args{"timeoutMs": 1000})).Says(page.reason)
			v.ExpectNo(v.Skiff, "clicked")
		})
	}
}

func TestStyledChoicesAreChecked(t *testing.T) {
	t.Parallel()
	const input = `<input type="checkbox" id="c" onchange="report('on', event.isTrusted && this.checked)"`
	for name, html := range map[string]string{
		"undisplayed":                 input + ` hidden><label for="c">Agree</label>`,
		"invisible":                   input + ` style="visibility:hidden"><label for="c">Agree</label>`,
		"off the page":                `<label>` + input + ` style="position:absolute;left:-9999px">Agree</label>`,
		"a switch of no size":         `<label>` + input + ` aria-label="Agree" style="opacity:0;width:0;height:0"><span style="display:inline-block;width:40px;height:20px"></span></label>`,
		"under its decoration":        `<span style="position:relative" onclick="event.target === c || c.dispatchEvent(new Event('x'))"><label for="c" style="position:absolute;inset:0"></label>` + input + ` aria-label="Agree"></span>`,
		"label that is mostly a link": input + ` hidden aria-label="Agree"><label for="c">I <a href="/report?on=link">agree to these long terms of service</a></label>`,
	} {
		t.Run(name, func(t *testing.T) {
			v := begin(t)
			v.Click(v.show(html, "").Find("Agree", "checkbox")).Says("checked")
			v.Expect("on", "true")
		})
	}
}

func TestARecycledRowIsNotMistaken(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]string{
		"list":  `<li><b></b> <button>Delete</button></li>`,
		"table": `<tr><td><b></b><td>20.00<td><button>Delete</button></tr>`,
		"cards": `<div class="card"><h3><b></b></h3><div><span>20.00</span><button>Delete</button></div></div>`,
		"flat":  `<b></b> <button>Delete</button><br>`,
	} {
		t.Run(name, func(t *testing.T) {
			v := begin(t)
			rows := strings.Repeat(row, 3)
			if name == "table" {
				rows = "<table>" + rows + "</table>"
			}
			page := v.show(`<a href="#" onclick="names.reverse(); draw()">Sort</a><section>`+rows+`</section><script>
				const names = ['Alder', 'Birch', 'Cedar'];
				const draw = () => $$('b').forEach((b, i) => { b.textContent = names[i]; $$('button')[i].onclick = (event) => clicked(names[i], event); });
				draw();</script>`, "")
			buttons := page.Outline().All("Delete", "button")
			v.Click(page.Find("Sort", ""))
			v.MustFail(fault.StaleRef, "browser_click", buttons[0].Args()).Says("Alder")
			v.Click(buttons[1])
			v.Expect("clicked", "Birch")
		})
	}
}

func TestDragsOfEveryKind(t *testing.T) {
	t.Parallel()
	const (
		boxes = `<style>button{width:120px;height:60px;margin:20px}</style><button id="from">Pawn</button>GAP<button id="to">Square</button>`
		html5 = `<script>from.draggable = true; to.ondragover = (e) => e.preventDefault(); to.ondrop = () => report('dropped', 'yes')</script>`
		track = `onpointermove = (e) => { if (!held) clearTimeout(timer); }; onpointerup = (e) => report('dropped', held && document.elementFromPoint(e.x, e.y) === to ? 'yes' : 'no');</script>`
	)
	for name, page := range map[string]struct{ html, inner string }{
		"HTML5, far below":   {strings.Replace(boxes, "GAP", `<div style="height:3000px"></div>`, 1) + html5, ""},
		"HTML5, in a frame":  {`<iframe src="INNER" width="600"></iframe>`, boxes + html5},
		"pointer, far below": {strings.Replace(boxes, "GAP", `<div style="height:3000px"></div>`, 1) + `<script>let held, timer; from.onpointerdown = () => held = true;` + track, ""},
		"after a long press": {boxes + `<script>let held, timer; from.onpointerdown = () => { timer = setTimeout(() => held = true, 400); };` + track, ""},
	} {
		t.Run(name, func(t *testing.T) {
			v := begin(t)
			v.show(page.html, page.inner)
			v.Drag(v.Await("Pawn", ""), v.named("Square"))
			v.Expect("dropped", "yes")
		})
	}
}

func TestEveryWayOfLeavingIsFollowed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ html, shows string }{
		"posted form":          {`<form method="post" action="/delay?ms=200&to=INNER"><button>Go</button></form>`, "Arrived"},
		"after a request":      {`<button onclick="fetch('/delay?ms=100').then(() => setTimeout(() => location = 'INNER', 50))">Go</button>`, "Arrived"},
		"in a frame":           {`<a href="/delay?ms=200&to=INNER" target="f">Go</a><iframe name="f"></iframe>`, "Arrived"},
		"from a frame":         {`<iframe srcdoc="<a href='INNER' target='_top'>Go</a>"></iframe>`, "Arrived"},
		"frame added":          {`<button onclick="document.body.appendChild(document.createElement('iframe')).src = 'INNER'">Go</button>`, "Arrived"},
		"frame removes itself": {`<iframe srcdoc="<button onclick='frameElement.replaceWith(/Arrived/.source)'>Go</button>"></iframe>`, "Arrived"},
		"intercepted":          {`<a href="/next">Go</a><script>navigation.onnavigate = (e) => e.intercept({ handler: () => fetch('/delay?ms=100').then(() => document.body.append('Arrived')) })</script>`, "Arrived"},
		"history":              {`<button onclick="history.back()">Go</button><script>history.pushState(1, '', '#a'); onpopstate = () => document.body.append('Arrived')</script>`, "Arrived"},
		"no content":           {`<a href="/status?code=204">Go</a>`, "No change"},
		"download":             {`<a href="/download?name=a.txt&text=a">Go</a>`, "No change"},
		"another application":  {`<a href="mailto:someone@example.org">Go</a>`, "No change"},
		"dead end":             {`<a href="http://nowhere.invalid/">Go</a>`, "ERR_NAME_NOT_RESOLVED"},
		"print":                {`<button onclick="print(); document.body.append('Arrived')">Go</button>`, "Arrived"},
		"late alert":           {`<button onclick="setTimeout(alert, 60, 'Arrived')">Go</button>`, `"type":"alert"`},
		"streamed answer":      {`<button onclick="new EventSource('/hang'); fetch('/delay?ms=50').then(() => document.body.append('Arrived'))">Go</button>`, "Arrived"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := visit{harness.Shared(t), harness.NewSite(t), t}
			v.Click(v.show(test.html, "<p>Arrived").Find("Go", "")).Says(test.shows).Omits(`"settled"`)
			v.Goto(v.Page("<p>Next")).Says("Next")
		})
	}
}

func TestTypingReachesEditorsInFrames(t *testing.T) {
	v := begin(t)
	v.show(`<iframe src="INNER"></iframe>`, `<body aria-label="Letter" oninput="report('text', document.body.innerText.trim())">Old<script>document.designMode = 'on'</script>`)
	v.Fill(v.Await("Letter", "textbox"), "Dear reader").Omits("altered")
	v.Press("!")
	v.Expect("text", "Dear reader!")
}

func TestACustomSliderIsMovedByItsKeys(t *testing.T) {
	v := begin(t)
	page := v.show(`<div role="slider" aria-label="Heat" tabindex="0" aria-valuenow="10" style="height:20px"
		onkeydown="this.ariaValueNow = +this.ariaValueNow + ({ ArrowUp: 5, ArrowDown: -5 }[event.key] ?? 0); report('heat', this.ariaValueNow)"></div>`, "")
	v.Fill(page.Find("Heat", ""), "35").Omits("altered")
	v.Expect("heat", "35")
	v.Fill(page.Find("Heat", ""), "21").Says(`"actualValue":"20"`)
}

// The browser's own windows could take the input that follows, or wait for a person for ever.
func TestNativePopupsDoNotTrapTheTab(t *testing.T) {
	inBothBrowsers(t, "hidden.html", func(v visit) {
		page := v.show(`<select aria-label="Tea"><option>Green</select><input type="color" aria-label="Ink"><input type="file" aria-label="Photo">
			<button onclick="print()">Print</button><button onclick="navigator.geolocation.getCurrentPosition(() => {})">Locate</button><p style="margin:400px 0 0 900px">`+goButton, "")
		for _, name := range []string{"Tea", "Ink", "Photo", "Print", "Locate"} {
			v.succeed("browser_click", page.Find(name, "").Args())
		}
		v.succeed("browser_click", page.Find("Print", "").Args(harness.Args{"button": "right"}))
		v.succeed("browser_click", page.Find("Go", "").Args())
		v.Expect("clicked", "Go")
	})
}
