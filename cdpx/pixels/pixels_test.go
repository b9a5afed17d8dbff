package pixels

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"
)

func blank(width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	return picture
}

func TestNearChangesAreOneRegion(t *testing.T) {
	after := blank(200, 100)
	for _, box := range []image.Rectangle{image.Rect(10, 10, 14, 20), image.Rect(20, 10, 24, 20), image.Rect(150, 60, 170, 80)} {
		draw.Draw(after, box, image.Black, image.Point{}, draw.Src)
	}
	after.Set(100, 50, color.Gray{255 - tolerance})
	want := []Region{{image.Rect(150, 60, 170, 80), 400}, {image.Rect(10, 10, 24, 20), 80}}
	if got := Compare(blank(200, 100), after); got.Pixels != 480 || !slices.Equal(got.Regions, want) {
		t.Errorf("got %v", got)
	}
}

func TestPixelsThatOnlyOnePictureHasAreChanged(t *testing.T) {
	if got := Compare(blank(30, 10), blank(20, 40)).Pixels; got != 10*10+20*30 {
		t.Errorf("got %d", got)
	}
}

func TestEveryChangedPixelIsInARegion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		after, changed := blank(130, 90), map[image.Point]bool{}
		for range random.IntN(30) {
			at := image.Pt(random.IntN(130), random.IntN(90))
			after.Set(at.X, at.Y, color.Black)
			changed[at] = true
		}
		got := Compare(blank(130, 90), after)
		if got.Pixels != len(changed) {
			t.Fatalf("%d pixels changed, not %d", len(changed), got.Pixels)
		}
		for at := range changed {
			if !slices.ContainsFunc(got.Regions, func(r Region) bool { return at.In(r.Bounds) }) {
				t.Fatalf("%v is in none of %v", at, got.Regions)
			}
		}
	}
}
