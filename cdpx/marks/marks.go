// Package marks draws uids on a picture of a page. The page itself is never touched.
package marks

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/skiff/skiff/cdpx/outline"
)

// Mark is a control's box in the picture's pixels.
type Mark struct {
	Box        image.Rectangle
	Text, Role string
}

// Draw outlines and tags each mark on a PNG. It returns a JPEG if jpegQuality is set, else a PNG.
func Draw(picture []byte, marks []Mark, jpegQuality int) ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, fmt.Errorf("decode the browser's picture: %w", err)
	}
	canvas, ok := decoded.(*image.RGBA)
	if !ok {
		canvas = image.NewRGBA(decoded.Bounds())
		draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	}
	for _, mark := range marks {
		drawFrame(canvas, mark.Box, inkFor(mark.Role))
	}
	for i, tag := range placeTags(marks, canvas.Rect) {
		draw.Draw(canvas, tag, inkFor(marks[i].Role), image.Point{}, draw.Src)
		baseline := fixed.P(tag.Min.X+tagPadding, tag.Min.Y+basicfont.Face7x13.Ascent)
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: basicfont.Face7x13, Dot: baseline}
		pen.DrawString(marks[i].Text)
	}
	var encoded bytes.Buffer
	if jpegQuality > 0 {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: jpegQuality})
	} else {
		err = png.Encode(&encoded, canvas)
	}
	return encoded.Bytes(), err
}

// inkFor returns a colour that is dark enough for white text.
func inkFor(role string) image.Image {
	ink := color.RGBA{R: 0xb4, G: 0x53, B: 0x09, A: 0xff} // amber
	switch {
	case role == "link":
		ink.R, ink.G, ink.B = 0x1d, 0x4e, 0xd8 // blue
	case role == "button":
		ink.R, ink.G, ink.B = 0xc8, 0x1e, 0x1e // red
	case role == "checkbox" || role == "radio" || role == "switch":
		ink.R, ink.G, ink.B = 0x7e, 0x22, 0xce // purple
	case outline.IsField(role):
		ink.R, ink.G, ink.B = 0x04, 0x78, 0x57 // green
	}
	return image.NewUniform(ink)
}

func drawFrame(canvas draw.Image, box image.Rectangle, ink image.Image) {
	outer := box.Inset(-1)
	for _, edge := range []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, box.Min.Y+1),
		image.Rect(outer.Min.X, box.Max.Y-1, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, outer.Min.Y, box.Min.X+1, outer.Max.Y),
		image.Rect(box.Max.X-1, outer.Min.Y, outer.Max.X, outer.Max.Y),
	} {
		draw.Draw(canvas, edge, ink, image.Point{}, draw.Src)
	}
}
