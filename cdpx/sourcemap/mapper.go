package sourcemap

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"

	"github.com/skiff/skiff/cdpx/wire"
)

// loadLimit is how long one call waits for all its maps.
const loadLimit = 10 * time.Second

// Script is one of a page's scripts.
type Script struct {
	ID         cdp.ScriptID
	Map        Link
	Start, End Position // within its file, which for an inline script is the document
}

// Scripts tells of a tab's scripts.
type Scripts interface {
	// Survey returns the page's own scripts in one process, the oldest first.
	Survey(context.Context, *wire.Session) ([]Script, error)
	ScriptText(context.Context, *wire.Session, cdp.ScriptID) (string, error)
}

// Site is a place in a script, which is known by its id, its address or both. Line and Column count from 1.
type Site struct {
	Script       cdp.ScriptID
	URL          string
	Line, Column int
}

// Mapper maps the positions of one call. It never fails: a position that cannot be mapped stays
// as it was, and Problems says why. It is not safe for concurrent use.
type Mapper struct {
	store    *Store
	scripts  Scripts
	surveyed map[*wire.Session][]Script
	maps     map[Link]*Map // nil for a broken one
	waited   time.Duration
	problems []string
}

// NewMapper returns a Mapper that has asked for nothing yet.
func NewMapper(store *Store, scripts Scripts) *Mapper {
	return &Mapper{store: store, scripts: scripts, surveyed: map[*wire.Session][]Script{}, maps: map[Link]*Map{}}
}

// Problems returns a sentence for each of the first few maps that could not be used.
func (m *Mapper) Problems() []string {
	const most = 3
	return m.problems[:min(len(m.problems), most)]
}

// Script maps a place in a script. Its File is empty if the script has no address, or is not the page's.
func (m *Mapper) Script(ctx context.Context, s *wire.Session, site Site) Position {
	at := Position{File: site.URL, Line: site.Line, Column: site.Column}
	script, found := m.find(ctx, s, site)
	if !found {
		return at
	}
	at.File = script.Map.Owner
	return m.Through(ctx, script.Map, script.Start, at)
}

// Function maps the start of a function. Maps seldom mark that very place, and the mark before it belongs
// to other code if a minifier has moved the function. So it counts only if the next mark was written just after it.
func (m *Mapper) Function(ctx context.Context, s *wire.Session, site Site) Position {
	const longestOpening, nearLines = len("async()=>{"), 3
	start := m.Script(ctx, s, site)
	for range longestOpening {
		site.Column++
		next := m.Script(ctx, s, site)
		if !next.Mapped || next == start {
			continue
		}
		if next.File != start.File || next.Line < start.Line || next.Line > start.Line+nearLines {
			return next
		}
		break
	}
	return start
}

// Offset maps the place that is some UTF-16 units into the script at an address.
func (m *Mapper) Offset(ctx context.Context, s *wire.Session, address string, offset int) Position {
	script, found := m.find(ctx, s, Site{URL: address})
	if !found {
		return Position{File: address, Line: 1, Column: offset + 1}
	}
	text, err := m.scripts.ScriptText(ctx, s, script.ID)
	if err != nil {
		return Position{File: address, Line: 1, Column: offset + 1}
	}
	at := script.Start
	for _, r := range text {
		if offset -= utf16.RuneLen(r); offset < 0 {
			break
		}
		if at.Column += utf16.RuneLen(r); r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	at.File = address
	return m.Through(ctx, script.Map, script.Start, at)
}

// Style maps the start of a range in a style sheet.
func (m *Mapper) Style(ctx context.Context, sheet *css.StyleSheetHeader, within *css.SourceRange) Position {
	start := Position{Line: int(sheet.StartLine) + 1, Column: int(sheet.StartColumn) + 1}
	at := Position{File: sheet.SourceURL, Line: int(within.StartLine) + 1, Column: int(within.StartColumn) + 1}.From(start)
	return m.Through(ctx, Link{Owner: sheet.SourceURL, Target: sheet.SourceMapURL, Version: string(sheet.StyleSheetID)}, start, at)
}

// Through maps a place in a file, by the map of the script or sheet that begins at start.
func (m *Mapper) Through(ctx context.Context, link Link, start, at Position) Position {
	if found := m.Load(ctx, link); found != nil {
		within := at.Within(start)
		if original, ok := found.Original(within.Line, within.Column); ok {
			return original
		}
	}
	return at
}

// Load returns the map that a link leads to, or nil.
func (m *Mapper) Load(ctx context.Context, link Link) *Map {
	if known, tried := m.maps[link]; tried {
		return known
	}
	began := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, loadLimit-m.waited, errors.New("it did not load in time"))
	defer cancel()
	found, err := m.store.Get(ctx, link)
	if m.maps[link], m.waited = found, m.waited+time.Since(began); err != nil {
		m.problems = append(m.problems, err.Error())
	}
	return found
}

// find returns the script of a site. Of several at one address, that is the latest to hold the place.
func (m *Mapper) find(ctx context.Context, s *wire.Session, site Site) (Script, bool) {
	scripts, done := m.surveyed[s]
	if !done && s.Err() == nil {
		var err error
		if scripts, err = m.scripts.Survey(ctx, s); err != nil {
			m.problems = append(m.problems, "positions are as served, since the page is too busy to name its source maps")
		}
		m.surveyed[s] = scripts
	}
	at := Position{Line: site.Line, Column: site.Column}
	address, _, _ := strings.Cut(site.URL, "#")
	for _, script := range slices.Backward(scripts) {
		file, _, _ := strings.Cut(script.Map.Owner, "#")
		switch {
		case site.Script != "" && site.Script != script.ID:
		case site.Script == "" && address == "", address != "" && address != file:
		case site.Script != "", site.Line == 0, script.Start.compare(at) <= 0 && at.compare(script.End) <= 0:
			return script, true
		}
	}
	return Script{}, false
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// Within turns a place in a file into one in the part of it that begins at start.
func (p Position) Within(start Position) Position {
	if p.Line == start.Line {
		p.Column -= start.Column - 1
	}
	p.Line -= start.Line - 1
	return p
}

// From is the reverse of Within.
func (p Position) From(start Position) Position {
	if p.Line == 1 {
		p.Column += start.Column - 1
	}
	p.Line += start.Line - 1
	return p
}
