package sourcemap

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

// Trace is the part of a Runtime.StackTrace that a log keeps.
type Trace struct {
	Frames []Frame `json:"callFrames"`
}

// Frame is one call in a Trace. Line and Column count from 0.
type Frame struct {
	Script cdp.ScriptID `json:"scriptId"`
	URL    string       `json:"url"`
	Line   int          `json:"lineNumber"`
	Column int          `json:"columnNumber"`
}

// Sites returns the innermost frames that have an address, which skiff's own do not.
func (t Trace) Sites() (sites []Site) {
	const most, longestAddress = 12, 2000
	for _, f := range t.Frames {
		if f.URL != "" && len(sites) < most {
			sites = append(sites, Site{Script: f.Script, URL: bounded.Text(f.URL, longestAddress), Line: f.Line + 1, Column: f.Column + 1})
		}
	}
	return sites
}

// Nearest maps the first of some callers that is not in an installed package or, if all are, the very first.
func (m *Mapper) Nearest(ctx context.Context, s *wire.Session, callers []Site) (first Position) {
	for i, caller := range callers {
		at := m.Script(ctx, s, caller)
		if !at.IsInstalled() {
			return at
		}
		if i == 0 {
			first = at
		}
	}
	return first
}
