package screen

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/pixels"
	"github.com/skiff/skiff/cdpx/read"
)

// How much of a difference is named.
const (
	mostRegions  = 5
	mostInRegion = 3
)

// MostBaselineBytes bounds the file of a picture to compare with.
const MostBaselineBytes = 4 * mostPixels

// Comparison is how a picture differs from an earlier one.
type Comparison struct {
	ChangedPixels int      `json:"changedPixels"`
	Regions       []Region `json:"regions"` // the largest first
	MoreRegions   int      `json:"moreRegions,omitempty"`
	Resized       string   `json:"resized,omitempty"`
}

// Region is a changed part of a picture, in its pixels, with the elements that are there now.
type Region struct {
	X        int      `json:"x"`
	Y        int      `json:"y"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	UIDs     []string `json:"uids"`
	Elements []string `json:"elements"`
}

// DecodeBaseline reads a picture to compare with.
func DecodeBaseline(name string, data []byte) (image.Image, error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && float64(size.Width)*float64(size.Height) > 2*mostPixels {
		return nil, fault.New(fault.InvalidArgument, "%s is %dx%d, larger than any screenshot", name, size.Width, size.Height).
			Then("Save one with browser_screenshot and path.")
	}
	var picture image.Image
	if err == nil {
		picture, err = png.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s is no whole PNG (%v), and other formats alter pixels", name, err).
			Then("Save one with browser_screenshot and a path that ends in .png.")
	}
	return picture, nil
}

// compare holds a picture that was just taken, as PNG, against the baseline.
func compare(ctx context.Context, r *read.Reader, f framing, taken []byte, baseline image.Image) (*Comparison, error) {
	now, err := png.Decode(bytes.NewReader(taken))
	if err != nil {
		return nil, fmt.Errorf("read the browser's picture: %w", err)
	}
	difference := pixels.Compare(baseline, now)
	named := difference.Regions[:min(len(difference.Regions), mostRegions)]
	c := &Comparison{ChangedPixels: difference.Pixels, Regions: []Region{}, MoreRegions: len(difference.Regions) - len(named)}
	if was, is := baseline.Bounds().Size(), now.Bounds().Size(); was != is {
		c.Resized = fmt.Sprintf("from %dx%d to %dx%d", was.X, was.Y, is.X, is.Y)
	}
	if len(named) > 0 {
		c.Regions, err = describeRegions(ctx, r, f, named)
	}
	return c, err
}

func describeRegions(ctx context.Context, r *read.Reader, f framing, changed []pixels.Region) ([]Region, error) {
	snapshot, err := r.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	main := r.DocumentOf(snapshot.Root)
	if err := main.Load(ctx, "compare"); err != nil {
		return nil, err
	}
	regions, areas := make([]Region, len(changed)), make([]read.Area, len(changed))
	for i, region := range changed {
		box := region.Bounds
		regions[i] = Region{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy(), UIDs: []string{}, Elements: []string{}}
		areas[i] = f.areaOf(box)
	}
	within, err := cdpx.Run[[][]int](ctx, main, "elementsInAreas", areas, mostInRegion)
	if err != nil {
		return nil, err
	}
	for i, ids := range within {
		for _, id := range ids {
			element, err := main.Mention(ctx, id)
			if err != nil {
				return nil, err
			}
			regions[i].UIDs, regions[i].Elements = append(regions[i].UIDs, element.UID), append(regions[i].Elements, element.Text)
		}
	}
	return regions, nil
}

// areaOf returns where some pixels of the picture lie in the main document.
func (f framing) areaOf(box image.Rectangle) read.Area {
	return read.Area{
		Left: f.origin.X + float64(box.Min.X)/f.scale, Top: f.origin.Y + float64(box.Min.Y)/f.scale,
		Right: f.origin.X + float64(box.Max.X)/f.scale, Bottom: f.origin.Y + float64(box.Max.Y)/f.scale,
	}
}

// hideCaret keeps the caret out of a picture until restore is called.
func hideCaret(ctx context.Context, r *read.Reader) (restore func(), err error) {
	focused, err := r.Focused(ctx)
	if err == nil && focused.ID != 0 {
		if err = focused.Doc.Load(ctx, "compare"); err == nil {
			return func() { focused.Doc.Post("showCaret") }, focused.Doc.Do(ctx, "hideCaret")
		}
	}
	return func() {}, err
}
