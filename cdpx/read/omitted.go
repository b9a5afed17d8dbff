package read

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

// mostNamedGaps bounds the elements that one omission names, as a page may have dozens of frames.
const mostNamedGaps = 3

// A gap is one reason for which an outline lacks content.
type gap struct{ what, next string }

var (
	busyFrame    = gap{"frames that did not answer", "Take a snapshot again."}
	crashedFrame = gap{"frames that crashed", "Call browser_reload."}
	largeFrame   = gap{"frames too large to read", "Open the address from browser_list_frames with a narrower view."}
	comingFrame  = gap{"frames not loaded yet", "Scroll to one with browser_scroll_to_uid, or take a snapshot again."}
	undrawnRows  = gap{"rows not drawn", "Scroll there, or read them all with browser_extract."}
	undrawnLines = gap{"lines of an editor not drawn", "Call browser_scroll_by with its uid."}
	embeddedPDF  = gap{"embedded PDFs", "Read one with web_fetch, or open it with browser_goto."}

	gapKinds = []gap{busyFrame, crashedFrame, largeFrame, comingFrame, undrawnRows, undrawnLines, embeddedPDF}
)

// gaps holds the elements or addresses that each gap concerns.
type gaps map[gap][]string

func (g gaps) add(kind gap, name string) {
	if !slices.Contains(g[kind], name) {
		g[kind] = append(g[kind], name)
	}
}

func (g gaps) omissions() (omitted []fault.Omission) {
	for _, kind := range gapKinds {
		if names := bounded.Names(g[kind], mostNamedGaps, "%d more"); len(names) > 0 {
			omitted = append(omitted, fault.Omission{What: kind.what + ": " + strings.Join(names, ", "), Next: kind.next})
		}
	}
	return omitted
}

// embedded mirrors the result of embeddedContent in embeds.js.
type embedded struct {
	Parsed  bool     `json:"parsed"`
	Sourced []int    `json:"sourced"` // the iframes that name content to load
	PDFs    []string `json:"pdfs"`
}

// Omitted says what the latest outline lacks at and below one of its nodes.
func (r *Reader) Omitted(ctx context.Context, scope *outline.Node) []fault.Omission {
	if d := r.DocumentOf(scope); d != nil {
		return d.omitted(ctx, scope)
	}
	return nil
}

// Omitted says what the latest reading of d and its frames lacks.
func (d *Document) Omitted(ctx context.Context) []fault.Omission { return d.omitted(ctx, d.tree) }

func (d *Document) omitted(ctx context.Context, scope *outline.Node) []fault.Omission {
	if d.pdf != nil && d.Frame.IsMain() {
		return d.pdf.omitted
	}
	ctx, cancel := context.WithTimeout(ctx, contentLimit)
	defer cancel()
	found := gaps{}
	d.findGaps(ctx, scope, found)
	return slices.Concat(d.Unfinished(), found.omissions())
}

// Unfinished says so if d is the tab's document, and only part of it has come.
func (d *Document) Unfinished() []fault.Omission {
	switch state := d.reader.Page.Loading.State(); {
	case !d.Frame.IsMain():
	case state.CutShort() != "":
		return []fault.Omission{{What: "the rest of the page, which was cut short (" + state.CutShort() + ")", Next: "Call browser_reload."}}
	case state.Reached < cdpx.Parsed:
		return []fault.Omission{{What: "the rest of the page, which is still loading", Next: "Take a snapshot again."}}
	}
	return nil
}

// findGaps goes through d and its frames, and reports whether d is still to be parsed.
func (d *Document) findGaps(ctx context.Context, scope *outline.Node, found gaps) (coming bool) {
	if d.Frame.ShowsPDF() {
		found.add(embeddedPDF, cdpx.ShortAddress(d.Frame.URL()))
		return false
	}
	if !d.WasRead() {
		return false
	}
	frames := []int{}
	for _, embed := range d.embeds {
		frames = append(frames, embed.ID)
	}
	own, err := cdpx.RunMasked[embedded](ctx, d, "embeddedContent", frames)
	if err != nil {
		own.Parsed = true // it has just been read; that it has since gone or stalled is the next call's to report
	}
	if scope == d.tree {
		for _, address := range own.PDFs {
			found.add(embeddedPDF, cdpx.ShortAddress(address))
		}
	}
	for n := range scope.Elements() {
		switch {
		case n.Doc != &d.Document:
		case n.Role == "iframe":
			d.findFrameGaps(ctx, n, slices.Contains(own.Sourced, n.ID), found)
		case n.State().Rows != "" && n.Role == "textbox":
			found.add(undrawnLines, fmt.Sprintf("%s shows %s", n.UID, n.State().Rows))
		case n.State().Rows != "":
			found.add(undrawnRows, fmt.Sprintf("%s shows %s", n.UID, n.State().Rows))
		}
	}
	return !own.Parsed
}

func (d *Document) findFrameGaps(ctx context.Context, iframe *outline.Node, sourced bool, found gaps) {
	state, uid := iframe.State(), iframe.UID.String()
	inner := d.reader.ContentOf(iframe)
	switch {
	case state.Busy:
		found.add(busyFrame, uid)
	case state.Unread == "crashed":
		found.add(crashedFrame, uid)
	case state.Unread != "":
		found.add(largeFrame, uid)
	case inner != nil && inner.findGaps(ctx, inner.tree, found) && sourced:
		found.add(comingFrame, uid)
	}
}
