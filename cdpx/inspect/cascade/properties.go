package cascade

import (
	"slices"
	"strings"
)

// Flow is the direction of an element's text, which decides what its logical properties mean.
type Flow struct {
	WritingMode string `json:"writingMode"`
	Direction   string `json:"direction"`
}

// physical returns the property that a logical one, such as margin-inline-start, competes with.
func (f Flow) physical(name string) string {
	if strings.HasPrefix(name, "--") || !strings.Contains(name, "inline") && !strings.Contains(name, "block") {
		return name
	}
	start, end, before, after, along, across := "left", "right", "top", "bottom", "width", "height"
	if strings.HasSuffix(f.WritingMode, "-lr") || strings.HasSuffix(f.WritingMode, "-rl") {
		start, end, before, after, along, across = "top", "bottom", "left", "right", "height", "width"
	}
	if strings.HasSuffix(f.WritingMode, "-rl") {
		before, after = after, before
	}
	if f.Direction == "rtl" {
		start, end = end, start
	}
	return strings.NewReplacer(
		"inline-start", start, "inline-end", end, "block-start", before, "block-end", after, "inline-size", along, "block-size", across,
	).Replace(strings.TrimPrefix(name, "inset-"))
}

// inherited are the properties, and families of them, that pass to an element's children. No API tells.
var inherited = []string{
	"accent-color", "border-collapse", "caption-side", "caret", "color", "cursor", "direction", "empty-cells", "fill", "font", "hyphens",
	"image-rendering", "letter-spacing", "line-break", "line-height", "list-style", "orphans", "overflow-wrap", "paint-order",
	"pointer-events", "quotes", "scrollbar-color", "stroke", "tab-size", "text-align", "text-anchor", "text-emphasis", "text-indent",
	"text-orientation", "text-rendering", "text-shadow", "text-transform", "text-underline", "text-wrap", "visibility", "white-space",
	"widows", "word", "writing-mode", "-webkit-text", "-webkit-font", "-webkit-border-horizontal", "-webkit-border-vertical",
}

func isInherited(name string) bool {
	return strings.HasPrefix(name, "--") ||
		slices.ContainsFunc(inherited, func(family string) bool { return name == family || strings.HasPrefix(name, family+"-") })
}
