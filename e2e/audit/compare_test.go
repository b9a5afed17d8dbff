package audit

import (
	"image"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestScreenshotComparison(t *testing.T) {
	s, site := begin(t)
	s.Goto(serve(site, "/home", "text/html", sound(`<style>
		body { margin: 0; height: 2000px } button, p, div { position: absolute; left: 100px; width: 200px; height: 50px; margin: 0; border: 0 }
		</style><input aria-label="Crop" autofocus><button id="buy" style="top: 60px; background: navy"><b>Buy</b></button>
		<button style="top: 112px">Save</button><p id="price" style="top: 300px">3 crowns</p><div id="bar" style="top: 1500px"></div>`)))
	s.MustCall("browser_screenshot", harness.Args{"path": "output/before.png"})
	before := harness.Args{"compare": "output/before.png"}
	// Typing shows the caret at once.
	s.Press("a", "Backspace")
	s.MustCall("browser_screenshot", before).Says(`"changedPixels":0,"regions":[]`)

	evaluate[any](s, "", "() => { buy.style.background = 'orange'; bar.style.cssText += 'background: red; width: 100px'; price.innerText = '4 crowns'; return 1 }")
	regions := harness.Field[[]struct {
		X, Y, Width, Height int
		UIDs                []string
	}](s.MustCall("browser_screenshot", before), "regions")
	if len(regions) != 3 {
		t.Fatalf("the regions are %v", regions)
	}
	for i, want := range []string{"buy", "bar", "price"} {
		if len(regions[i].UIDs) != 1 || idOf(s, regions[i].UIDs[0]) != want {
			t.Errorf("region %d is %v, not #%s", i, regions[i], want)
		}
	}
	if r := regions[1]; image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) != image.Rect(100, 1500, 200, 1550) {
		t.Errorf("the bar is at %v", r)
	}

	s.MustCall("browser_screenshot", harness.Args{"compare": "output/before.png", "fullPage": false}).Says(`"resized":"from`)
	s.MustCall("browser_screenshot", harness.Args{"compare": "output/before.png", "path": "output/before.png"}).Omits(`"changedPixels":0`)
	s.MustCall("browser_screenshot", before).Says(`"changedPixels":0`)

	s.WriteFile("output/cut.png", string(s.ReadFile("output/before.png")[:200]))
	s.MustCall("browser_screenshot", harness.Args{"path": "output/lossy.jpg"})
	for _, file := range []string{"output/cut.png", "output/lossy.jpg"} {
		s.MustFail(fault.InvalidArgument, "browser_screenshot", harness.Args{"compare": file}).Says("no whole PNG")
	}
}
