package vitals

import (
	"fmt"
	"slices"
	"strings"
)

// Exceeds says how the figure lcp, cls, inp or ttfb passes a limit, or returns "" if it is known to be within it.
func (r Report) Exceeds(name string, limit float64) string {
	var value, atMost float64
	var blame []string
	var entries string // from which it is worked out
	switch {
	case name == "cls":
		value, entries = r.CLS.Score, "layout-shift"
		blame = []string{labelled("moved:", r.CLS.Moved.Text), labelled("likely pushed by", r.CLS.Pusher.Text)}
	case name == "lcp" && r.LCP != nil:
		value, entries, blame = float64(r.LCP.Ms), "largest-contentful-paint", []string{r.LCP.Text, labelled("mostly", r.LCP.Mostly), r.LCP.URL}
	case name == "inp" && r.INP != nil:
		value, atMost, entries = float64(r.INP.Ms), float64(r.INP.UnderMs), "event"
		blame = []string{r.INP.Text, labelled("mostly", r.INP.Mostly), r.INP.Source}
	case name == "ttfb" && r.TTFB != nil:
		value, blame = float64(r.TTFB.Ms), []string{labelled("mostly", r.TTFB.Mostly)}
	default:
		return fmt.Sprintf("the page has no %s yet", name)
	}
	switch {
	case value > limit:
		blame = slices.DeleteFunc(blame, func(part string) bool { return part == "" })
		return strings.Join(append([]string{fmt.Sprintf("%s is %v, over %v", name, value, limit)}, blame...), ", ")
	case atMost > limit:
		return fmt.Sprintf("%s is known only to be under %v", name, atMost)
	case slices.Contains(r.overflowed, entries):
		return fmt.Sprintf("%s is not known, since the page made more %s entries than the browser keeps", name, entries)
	}
	return ""
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + " " + text
}
