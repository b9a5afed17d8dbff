package debugger

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	cdpdebugger "github.com/chromedp/cdproto/debugger"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/sourcemap"
)

const (
	longestAddress = 200
	mostCandidates = 5
)

// Kind is what a source is written in.
type Kind string

// The kinds of source.
const (
	Script     Kind = "script"
	Stylesheet Kind = "stylesheet"
)

// Source is a script or a stylesheet of one document.
type Source struct {
	Kind   Kind
	URL    string   // empty for code that was made from a string; the document's if Inline
	File   string   // the address that it was loaded from, if any
	Inline bool     // it is part of its document's HTML
	Start  Position // within that
	Length int

	id     string // empty until it is first shown
	end    Position
	link   sourcemap.Link
	target *target
	frame  cdp.FrameID
	script cdp.ScriptID
	sheet  cdp.StyleSheetID
	header *css.StyleSheetHeader
	edited *string // a script's text as the next load will have it
}

// ID returns the name by which callers know the source, such as "s3".
func (s *Source) ID() string { return s.id }

// String returns the source's line in a list.
func (s *Source) String() string {
	line := fmt.Sprintf("%s %s %s chars=%d", s.id, s.Kind, s.address(), s.Length)
	if s.Inline {
		line += fmt.Sprintf(" inline line=%d", s.Start.Line)
	}
	return line
}

// file returns the address without a fragment, which only some of a document's inline sources have.
func (s *Source) file() string {
	address, _, _ := strings.Cut(s.URL, "#")
	return address
}

func (s *Source) address() string {
	if s.URL == "" {
		return "(no address)"
	}
	return outline.Quote(outline.Shorten(s.URL, longestAddress))
}

// listed is false for the browser's error page, and for a script without an
// address: nothing tells the page's from those that skiff evaluates.
func (s *Source) listed() bool {
	return (s.URL != "" || s.Kind == Stylesheet) && !strings.HasPrefix(s.URL, "chrome-error:")
}

// Sources returns the scripts and stylesheets whose address holds part, in the order of their arrival.
func (d *Debugger) Sources(ctx context.Context, part string, mask Mask) ([]*Source, error) {
	return d.sourcesWhere(ctx, func(s *Source) bool { return s.listed() && strings.Contains(mask(s.URL), part) })
}

func (d *Debugger) sourcesWhere(ctx context.Context, keep func(*Source) bool) ([]*Source, error) {
	if err := d.start(ctx); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.sources.all), func(s *Source) bool { return !keep(s) }), nil
}

// File is the sources that share an address: a document's inline ones, or one file in several frames.
type File []*Source

// Find returns what a caller means by an id, an address, or a part of only one address.
func (d *Debugger) Find(ctx context.Context, name string, mask Mask) (File, error) {
	for _, fits := range []func(*Source) bool{
		func(s *Source) bool { return s.id == name || s.URL != "" && mask(s.file()) == name },
		func(s *Source) bool { return strings.HasSuffix(mask(s.file()), "/"+name) },
		func(s *Source) bool { return !isSourceID(name) && strings.Contains(mask(s.URL), name) },
	} {
		found, err := d.sourcesWhere(ctx, func(s *Source) bool { return name != "" && fits(s) })
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(found, func(s *Source) bool { return s.file() != found[0].file() }) {
			var names []string
			for _, s := range found[:min(len(found), mostCandidates)] {
				names = append(names, s.id+" "+s.address())
			}
			return nil, fault.New(fault.Ambiguous, "%d sources fit %.200q, such as %s", len(found), name, strings.Join(names, ", ")).
				Then("Pass the id of one.")
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, fault.New(fault.NotFound, "the page has no script or stylesheet %.200q", name).
		Then("Call debugger_list_sources. Ids change with each load, and addresses do not.")
}

func isSourceID(name string) bool {
	number, found := strings.CutPrefix(name, "s")
	_, err := strconv.Atoi(number)
	return found && err == nil
}

// At returns the source that holds a position, else the next one, else the last.
func (f File) At(at Position) *Source {
	ordered := slices.SortedStableFunc(slices.Values(f), func(a, b *Source) int { return a.Start.compare(b.Start) })
	for i, s := range ordered {
		overtaken := i+1 < len(ordered) && ordered[i+1].Start != s.Start && ordered[i+1].Start.compare(at) <= 0
		if at.Line <= s.end.Line && !overtaken {
			return s
		}
	}
	return ordered[len(ordered)-1]
}

// Origin returns the origin of the document that s belongs to.
func (s *Source) Origin() string { return s.target.origin(s.target.session, s.frame) }

// Read returns the text that the page has now.
func (s *Source) Read(ctx context.Context, mask Mask) (Text, error) {
	body, err := bodyOf(ctx, s)
	return Text{mask(body), s.Start}, err
}

func bodyOf(ctx context.Context, s *Source) (string, error) {
	if s.Kind == Stylesheet {
		sheet, err := ask(ctx, s.target.session, css.GetStyleSheetText, css.GetStyleSheetTextParams{StyleSheetID: s.sheet})
		return sheet.Text, err
	}
	script, err := ask(ctx, s.target.session, cdpdebugger.GetScriptSource, cdpdebugger.GetScriptSourceParams{ScriptID: s.script})
	return script.ScriptSource, err
}

// occurrence is where a piece of text is within a source.
type occurrence struct {
	source *Source
	body   string
	offset int
}

// locate finds the one place that holds text. Copies of a source in other frames do not count twice.
func (f File) locate(ctx context.Context, text string, mask Mask, read func(context.Context, *Source) (string, error)) (occurrence, error) {
	var found occurrence
	count, seen := 0, map[string]bool{}
	for _, s := range f {
		body, err := read(ctx, s)
		if err != nil {
			return found, err
		}
		// Only what a caller can see may match, or a secret could be guessed piece by piece.
		if n := strings.Count(mask(body), text); n > 0 && !seen[body] && strings.Contains(body, text) {
			found, count, seen[body] = occurrence{s, body, strings.Index(body, text)}, count+n, true
		}
	}
	if count != 1 {
		return found, notOnce(f[0].address(), text, count)
	}
	return found, nil
}

func notOnce(file, text string, count int) error {
	if count == 0 {
		return fault.New(fault.NotFound, "%s does not hold %.200q", file, text).
			Then("Copy the text exactly, white space too, from debugger_read_source or debugger_search_sources.")
	}
	return fault.New(fault.Ambiguous, "%s holds %.200q %d times", file, text, count).Then("Include more of the text around it.")
}
