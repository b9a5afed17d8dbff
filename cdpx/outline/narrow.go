package outline

import (
	"regexp"
	"strings"
)

// Narrowing holds the rarer ways to show less of a view. The zero value shows all of it.
type Narrowing struct {
	Pattern      *regexp.Regexp // in place of a query
	MaxMatches   int
	MaxDepth     int  // of indentation
	ControlsOnly bool // the lines with a uid, and the first line of the card around each
}

// matchingPattern returns the lines that pattern fits, as they are written or as page text alone.
func (s *Snapshot) matchingPattern(from, to int, pattern *regexp.Regexp) (hits []int) {
	for i := from; i < to; i++ {
		if line := s.Lines[i]; pattern.MatchString(line.Text) || pattern.MatchString(strings.TrimSpace(line.plain())) {
			hits = append(hits, i)
		}
	}
	return hits
}

func (s *Snapshot) narrowed(v View) (kept []Line) {
	from, to := s.span(v.Scope)
	lines := outdent(s.Lines[from:to])
	wanted := make([]bool, len(lines))
	for i, line := range lines {
		if wanted[i] = !v.ControlsOnly || line.element || len(UIDsIn(line.Text)) > 0; wanted[i] {
			wanted[max(line.startOfUnit(from+i)-from, 0)] = true
		}
	}
	for i, line := range lines {
		if wanted[i] && (v.MaxDepth == 0 || line.Depth <= v.MaxDepth) {
			kept = append(kept, line)
		}
	}
	return kept
}

// startOfUnit returns the first line of the list item, card or form around l, which is the line at the given index.
func (l Line) startOfUnit(at int) int {
	for n := l.node; n != nil; n = n.parent {
		if n.Unit {
			return min(int(n.from), at)
		}
	}
	return at
}

var writtenUID = regexp.MustCompile(`\bax-\d+\b`)

// UIDsIn returns the uids that a part of an outline holds.
func UIDsIn(text string) []string { return writtenUID.FindAllString(text, -1) }
