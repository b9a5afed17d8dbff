package export

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnExportDragsTurnsTheWheelAndCopies(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	site.PageAt("/board", `<button>Grip</button><input aria-label="Paste"><p id="out"></p><script>
		const say = (what) => out.append(what + ';');
		let from;
		onmousedown = (event) => { from = event; };
		onmousemove = ({ x, y, buttons }) => buttons && x === 300 && y === 200 && say('passed');
		onmouseup = ({ x, y }) => say((x - from.x) + ',' + (y - from.y));
		onwheel = (event) => fetch('/delay?ms=200').then(() => say('wheel ' + event.deltaY));
		document.onpaste = (event) => say(event.clipboardData.getData('text'));
		</script>`)
	s := harness.Start(t, harness.Options{Args: []string{"--tools", "suite"}})
	s.WriteFile("flows/board.yaml", "version: 1\nbaseUrl: "+site.Origin+`
steps:
- goto: /board
- {drag: page, x: 100, y: 300, through: [{x: 300, y: 200}], toX: 400, toY: 320}
- {drag: {role: button, name: Grip}, dx: 50}
- {scroll: page, dy: 100}
- {wait: page, state: settled}
- copy: two cups
- {press: ControlOrMeta+v, on: {label: Paste}}
- {assert: page, text: "passed;300,20;50,0;wheel 100;two cups;"}
`)
	if out, passed := playwright(t, scaffold(t, s, args{}), nil); !passed || !strings.Contains(out, "1 passed") {
		t.Errorf("the exported flow fails:\n%s", out)
	}
}
