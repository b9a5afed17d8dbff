package visual

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/jpeg"
	"math"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAReplyWithPicturesStaysUnderAMegabyte(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<body style="margin:0"><canvas width="1280" height="1600" style="display:block"></canvas><script>
		const pen = document.querySelector('canvas').getContext('2d'), grain = pen.createImageData(1280, 1600);
		grain.data.forEach((_, i) => { grain.data[i] = i % 4 === 3 ? 255 : Math.random() * 256; });
		pen.putImageData(grain, 0, 0);</script>`))
	saved := s.MustCall("browser_screenshot", harness.Args{"path": "output/grain.png"})
	for _, reply := range []*harness.Reply{
		saved, s.MustCall("browser_screenshot", nil), s.MustCall("browser_visual_snapshot", nil),
		s.MustCall("browser_execute", harness.Args{"code": "for (let i = 0; i < 3; i++) await page.screenshot()"}),
	} {
		size := len(reply.String())
		for _, picture := range reply.Images {
			size += base64.StdEncoding.EncodedLen(len(picture.Data))
		}
		if len(reply.Images) == 0 || size > 1_000_000 {
			t.Errorf("%d pictures in %d bytes: %s", len(reply.Images), size, reply)
		}
	}
	shown, format, err := image.DecodeConfig(bytes.NewReader(saved.Images[0].Data))
	if err != nil || "image/"+format != saved.Images[0].MIMEType || math.Abs(float64(shown.Width)-1280*harness.Field[float64](saved, "scale")) > 1 {
		t.Errorf("a %s of width %d (%v) for %s", format, shown.Width, err, saved)
	}
	if file, format, err := image.DecodeConfig(bytes.NewReader(s.ReadFile("output/grain.png"))); err != nil || format != "png" || file.Height != 1600 {
		t.Errorf("the file is a %s of height %d: %v", format, file.Height, err)
	}
}
