// Package pixels finds where two pictures differ.
package pixels

import (
	"cmp"
	"image"
	"image/draw"
	"slices"
)

const (
	// tolerance is how far a channel may be off. Gradients and shadows are dithered a little differently each time.
	tolerance = 4
	// cellSide is about a letter's size. Changes in neighbouring cells are one region, so a changed line of text is one.
	cellSide = 16
)

// Difference is where two pictures differ.
type Difference struct {
	Pixels  int
	Regions []Region // the one with the most changed pixels first
}

// Region is a group of changed pixels that lie near one another.
type Region struct {
	Bounds image.Rectangle
	Pixels int
}

func (r *Region) add(other Region) {
	r.Bounds, r.Pixels = r.Bounds.Union(other.Bounds), r.Pixels+other.Pixels
}

// Compare lays two pictures on one another at their top left corners. A pixel that only one has is changed.
func Compare(before, after image.Image) Difference {
	a, b := plain(before), plain(after)
	both, either := a.Rect.Intersect(b.Rect), a.Rect.Union(b.Rect)
	cells := map[image.Point]*Region{}
	for top := 0; top < either.Max.Y; top += cellSide {
		for left := 0; left < either.Max.X; left += cellSide {
			cell := image.Rect(left, top, left+cellSide, top+cellSide)
			if changed := compareCell(a, b, both, cell); changed.Pixels > 0 {
				cells[cell.Min.Div(cellSide)] = &changed
			}
		}
	}
	return joinCells(cells)
}

func plain(picture image.Image) *image.RGBA {
	if rgba, ok := picture.(*image.RGBA); ok && rgba.Rect.Min == (image.Point{}) {
		return rgba
	}
	rgba := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	return rgba
}

func compareCell(a, b *image.RGBA, both, cell image.Rectangle) (changed Region) {
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			at := image.Pt(x, y)
			differs := at.In(a.Rect) != at.In(b.Rect)
			if at.In(both) {
				differs = !alike(a.Pix[a.PixOffset(x, y):], b.Pix[b.PixOffset(x, y):])
			}
			if differs {
				changed.add(Region{image.Rect(x, y, x+1, y+1), 1})
			}
		}
	}
	return changed
}

// alike compares the first pixel of each.
func alike(a, b []uint8) bool {
	for channel := range 4 {
		if max(a[channel], b[channel])-min(a[channel], b[channel]) > tolerance {
			return false
		}
	}
	return true
}

// joinCells makes a region of each group of cells that touch, and empties cells.
func joinCells(cells map[image.Point]*Region) (d Difference) {
	for start := range cells {
		var region Region
		for waiting := []image.Point{start}; len(waiting) > 0; {
			at := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			cell := cells[at]
			if cell == nil {
				continue
			}
			delete(cells, at)
			region.add(*cell)
			for dy := -1; dy <= 1; dy++ {
				waiting = append(waiting, at.Add(image.Pt(-1, dy)), at.Add(image.Pt(0, dy)), at.Add(image.Pt(1, dy)))
			}
		}
		d.Pixels, d.Regions = d.Pixels+region.Pixels, append(d.Regions, region)
	}
	slices.SortFunc(d.Regions, func(a, b Region) int {
		return cmp.Or(cmp.Compare(b.Pixels, a.Pixels), cmp.Compare(a.Bounds.Min.Y, b.Bounds.Min.Y), cmp.Compare(a.Bounds.Min.X, b.Bounds.Min.X))
	})
	return d
}
