package effects

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const sketchpad = `<canvas width="500" height="300" style="position:fixed;left:0;top:0"></canvas>
	<div id="grip" title="Resize" style="position:fixed;left:600px;top:50px;width:8px;height:40px;cursor:col-resize"></div><script>
	let trail, strokes = [];
	const at = (event) => event.clientX + ':' + event.clientY;
	$('canvas').onpointerdown = (event) => { trail = [at(event)]; };
	$('canvas').onpointermove = (event) => event.buttons && trail.push(at(event));
	$('canvas').onpointerup = (event) => {
		strokes.push([trail[0], ...trail.filter((point) => point === '300:40'), at(event)].join('>'));
		report('strokes', strokes);
	};
	grip.onmousedown = (down) => {
		onmousemove = (move) => { grip.style.left = 600 + move.clientX - down.clientX + 'px'; };
		onmouseup = () => { onmousemove = null; report('left', grip.style.left); };
	};
	</script>`

func TestDraggingBetweenPointsAndByADistance(t *testing.T) {
	s, site, page := open(t, sketchpad)
	for _, wrong := range []args{
		{"x": 10, "toX": 20, "toY": 20},
		{"x": 10, "y": 10},
		{"x": 10, "y": 10, "dx": 5, "toX": 20, "toY": 20},
		{"x": 10, "y": 10, "dx": -50},
		{"x": 10, "y": 10, "dx": 5, "through": []args{{"x": 9000, "y": 1}}},
		{"x": 10, "y": 10, "dx": 5, "through": []args{{"x": 9}}},
	} {
		s.MustFail(fault.InvalidArgument, "browser_drag", wrong)
	}
	s.MustCall("browser_drag", args{"x": 50, "y": 200, "through": []args{{"x": 300, "y": 40}}, "toX": 400, "toY": 200}).Says(`"from":"`, "canvas")
	s.MustCall("browser_drag", args{"x": 20, "y": 20, "dx": 3})
	site.Expect("strokes", "50:200>300:40>400:200,20:20>23:20")
	s.MustCall("browser_drag", page.Find("Resize", "").Args(args{"dx": -70})).Says("moved by -70,0").Omits("No change")
	site.Expect("left", "530px")
}

func TestADropIsMadeInViewAndReadBack(t *testing.T) {
	s, site, page := open(t, `<button id="node">Node</button><p draggable="true" id="card">Card</p><button>Wall</button>
		<button ondragover="event.preventDefault()" ondrop="report('binned', 'yes')">Bin</button>
		<div id="pane" style="width:300px;height:200px;overflow:auto"><div role="application" aria-label="Board" tabindex="0"
			style="width:5000px;height:5000px" onmouseup="report('dropped at', pane.scrollLeft + ':' + pane.scrollTop)"></div></div>`)
	s.Drag(page.Find("Node", ""), page.Find("Board", "")).Says("Nothing that skiff can read")
	site.Expect("dropped at", "0:0")
	s.MustFail(fault.NotActionable, "browser_drag", args{"text": "Card", "toText": "Wall"}).Says("did not accept the drop")
	s.MustCall("browser_drag", args{"text": "Card", "toText": "Bin"}).Omits("Nothing that skiff can read")
	site.Expect("binned", "yes")
}

func TestTheWheelTurnsWhereNothingScrollsNatively(t *testing.T) {
	s, site, _ := open(t, `<main style="position:fixed;inset:0">Post 0</main><script>
		let offset = 0;
		onwheel = (event) => { $('main').textContent = 'Post ' + Math.round(offset += event.deltaY); report('real', event.isTrusted); };
		</script>`)
	s.MustCall("browser_scroll_by", args{"dy": 800}).Says("Post 800", "wheel-turned").Omits("atBottom")
	site.Expect("real", "true")
	s.Goto(site.Page(`<p>Still</p>`))
	s.MustCall("browser_scroll_by", args{"dy": 800}).Says("not-scrolled")

	page := s.Goto(site.Page(`<canvas aria-label="Map"></canvas><button>Plain</button><div style="height:3000px"></div><script>
		$('canvas').onwheel = (event) => { event.preventDefault(); $('canvas').getContext('2d').fillRect(0, 0, 9, 9); };
		</script>`))
	s.MustCall("browser_scroll_by", page.Find("Map", "").Args(args{"dy": 100})).Says("drawing on canvas")
	s.MustCall("browser_scroll_by", page.Find("Plain", "").Args(args{"dy": 100})).Says(`"scrollTop":100`)
}

func TestAnEditorSaysThatItHasMoreLines(t *testing.T) {
	s, _, page := open(t, `<body><script>
		for (const [name, lines] of [['Long', 400], ['Short', 5]]) {
			const editor = document.body.appendChild(document.createElement('div'));
			editor.style = 'position:relative;height:200px;width:400px;overflow:hidden;font:14px/20px monospace';
			editor.innerHTML = '<textarea aria-label="' + name + '" style="position:absolute;width:1px;opacity:0"></textarea><div style="cursor:text;height:200px"></div>'
				+ '<div style="position:absolute;inset:0 0 0 auto;width:18px;overflow-y:scroll"><div style="height:' + lines * 20 + 'px"></div></div>';
			const [, sheet, bar] = editor.children;
			bar.onscroll = () => {
				sheet.innerHTML = Array.from({ length: Math.min(lines, 10) }, (_, i) => '<div>step' + (Math.round(bar.scrollTop / 20) + i) + '</div>').join('');
			};
			editor.onwheel = (event) => { event.preventDefault(); bar.scrollTop += event.deltaY; };
			bar.onscroll();
		}
		</script>`)
	page.Says(`"Long" rows=10/~400`, "lines of an editor not drawn").Omits(`"Short" rows`)
	s.MustCall("browser_scroll_by", page.Find("Long", "").Args(args{"dy": 2400})).Says("step125")
}

func TestAFlowReplaysDragsWaitsAndTheClipboard(t *testing.T) {
	t.Parallel()
	workspace, site := t.TempDir(), harness.NewSite(t)
	s := harness.Start(t, harness.Options{Workspace: workspace, Args: []string{"--tools", "all"}})
	page := s.Goto(site.Page(sketchpad + `<input aria-label="Paste" style="margin-top:400px" oninput="report('pasted', value)">`))
	s.MustCall("browser_drag", args{"x": 50, "y": 200, "through": []args{{"x": 300, "y": 40}}, "toX": 400, "toY": 200})
	s.MustCall("browser_drag", page.Find("Resize", "").Args(args{"dx": -70}))
	s.MustCall("browser_clipboard", args{"text": "two cups"})
	s.MustCall("browser_press", page.Find("Paste", "").Args(args{"key": "ControlOrMeta+v"}))
	s.MustCall("browser_wait_for", args{"settled": true})
	s.MustCall("flow_save", args{"name": "sketch"}).Says(`"steps":6`)
	s.Goto(site.Page(`<script>for (const key of ['strokes', 'left', 'pasted']) report(key, 'none')</script>`))
	site.Expect("pasted", "none")

	replay := harness.Command(t, harness.Options{Workspace: workspace, Args: []string{"test", "flows/sketch.yaml"}})
	if out, err := replay.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, s.ReadFile("flows/sketch.yaml"))
	}
	site.Expect("strokes", "50:200>300:40>400:200")
	site.Expect("left", "530px")
	site.Expect("pasted", "two cups")
}
