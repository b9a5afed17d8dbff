package cdpx

import (
	"math"
)

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Toward returns the point that lies the given distance from p in the direction of other.
func (p Point) Toward(other Point, distance float64) Point {
	length := math.Hypot(other.X-p.X, other.Y-p.Y)
	if length == 0 {
		return Point{p.X + distance, p.Y}
	}
	return Point{p.X + (other.X-p.X)*distance/length, p.Y + (other.Y-p.Y)*distance/length}
}

// Within reports whether p lies in a rectangle of that size at the origin.
func (p Point) Within(width, height float64) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < width && p.Y < height
}

// Add returns p moved by offset.
func (p Point) Add(offset Point) Point { return Point{p.X + offset.X, p.Y + offset.Y} }

// Sub returns p as seen from origin.
func (p Point) Sub(origin Point) Point { return Point{p.X - origin.X, p.Y - origin.Y} }
