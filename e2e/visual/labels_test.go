package visual

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	linkInk   = "1d4ed8"
	buttonInk = "c81e1e"
	fieldInk  = "047857"
	white     = "ffffff"
)

type picture struct {
	image.Image

	t     *testing.T
	reply *harness.Reply
}

// shoot takes a screenshot, and keeps it for a person to look at if go test is given -artifacts.
func shoot(t *testing.T, s *harness.Skiff, with args) picture {
	t.Helper()
	reply := s.MustCall("browser_screenshot", with)
	if len(reply.Images) != 1 {
		t.Fatalf("%d images in %s", len(reply.Images), reply)
	}
	decoded, format, err := image.Decode(bytes.NewReader(reply.Images[0].Data))
	if err != nil || "image/"+format != reply.Images[0].MIMEType {
		t.Fatalf("the %s block holds %q: %v", reply.Images[0].MIMEType, format, err)
	}
	name := harness.Field[any](reply, "requestId")
	if err := os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprint(name, ".", format)), reply.Images[0].Data, 0o600); err != nil {
		t.Fatal(err)
	}
	return picture{decoded, t, reply}.measures(harness.Field[int](reply, "width"), harness.Field[int](reply, "height"))
}

func (p picture) measures(width, height int) picture {
	p.t.Helper()
	if size := p.Bounds().Size(); size != image.Pt(width, height) {
		p.t.Errorf("the picture measures %v, want %dx%d: %s", size, width, height, p.reply)
	}
	return p
}

func (p picture) shows(x, y int, want string) picture {
	p.t.Helper()
	r, g, b, _ := p.At(x, y).RGBA()
	if got := fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8); got != want {
		p.t.Errorf("the pixel at %d,%d is %s, want %s: %s", x, y, got, want, p.reply)
	}
	return p
}

// at is the style of a box 100 by 40 at a place in the page.
func at(x, y int) string {
	return fmt.Sprintf(`style="position:absolute;box-sizing:border-box;margin:0;left:%dpx;top:%dpx;width:100px;height:40px"`, x, y)
}

func TestLabelsMarkWhatShowsAndLeaveThePageAlone(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/card", `<input aria-label="Card" `+at(20, 30)+`><button `+at(20, 400)+`>Below the frame's fold</button>`)
	s.Goto(site.Page(`<body style="height:1500px">
		<a href="#" ` + at(100, 100) + `>Terms</a><button ` + at(300, 100) + `>Pay</button>
		<button ` + at(500, 100) + `>Covered</button><div style="position:absolute;left:480px;top:60px;width:200px;height:120px;background:#fff"></div>
		<div style="position:absolute;left:700px;top:100px;width:200px;height:100px;overflow:auto"><button ` + at(0, 200) + `>Scrolled away</button></div>
		<iframe src="` + site.OtherOrigin + `/card" style="position:absolute;left:100px;top:300px;border:0"></iframe>
		<button ` + at(100, 1200) + `>Far</button>
		<script>new MutationObserver(() => report('touched', 'yes')).observe(document.body, {subtree: true, childList: true, attributes: true})</script>`))
	s.Await("Card", "textbox")
	before := shoot(t, s, nil)

	shoot(t, s, args{"labels": true}).shows(150, 140, linkInk).shows(350, 140, buttonInk).shows(170, 370, fieldInk).
		shows(550, 140, white).shows(750, 340, white).reply.Says(`"labelled":3`)
	shoot(t, s, args{"labels": true, "fullPage": true}).shows(150, 1240, buttonInk).shows(170, 370, fieldInk).reply.Says(`"labelled":4`)
	shoot(t, s, args{"labels": true, "path": "output/labels.jpg"})

	if after := shoot(t, s, nil); !bytes.Equal(before.reply.Images[0].Data, after.reply.Images[0].Data) {
		t.Error("the page looks different afterwards")
	}
	site.ExpectNo(s, "touched")
}

func TestLabelsOverAModalDialog(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<button>Behind</button>
		<dialog style="margin:0;padding:0;border:0;left:200px;top:200px;width:400px;height:200px"><button ` + at(50, 50) + `>Agree</button></dialog>
		<script>document.querySelector('dialog').showModal()</script>`))
	shoot(t, s, args{"labels": true}).shows(300, 290, buttonInk).reply.Says(`"labelled":1`)
}
