package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// smallPage is the most elements for which Chrome's whole accessibility tree
	// is quick enough. A larger document is read by the in-page rules alone.
	smallPage = 1200
	// A document past either of these is refused: reading it would take minutes and gigabytes.
	mostElements  = 300_000
	mostTreeChars = 32 << 20
	// A frame that does not answer must not hold up the page around it.
	frameLimit = 4 * time.Second
	// mostHostRounds bounds how deep closed shadow roots may nest within one another.
	mostHostRounds = 16
)

type readRequest struct {
	Restyled     bool `json:"restyled"`
	Force        bool `json:"force"`
	SmallPage    int  `json:"smallPage"`
	MostElements int  `json:"mostElements"`
	MostChars    int  `json:"mostChars"`
	Skim         int  `json:"skim"` // characters to send ahead, from a large page
}

type readResult struct {
	Title    string          `json:"title"`
	Base     string          `json:"base"`
	Tree     string          `json:"tree"`  // empty if the last one still holds
	Typed    []outline.Typed `json:"typed"` // but for these fields
	Small    bool            `json:"small"`
	Hosts    int             `json:"hosts"` // elements that may hold a closed shadow root
	TooLarge bool            `json:"tooLarge"`
	// HostsFirst is all of the result if a skim has met such elements.
	HostsFirst bool `json:"hostsFirst"`
}

// A reading is what a document and its frames showed. Until it is applied, the last outline's tree is as it was.
type reading struct {
	shown   []*Document
	grafts  []graft
	changed bool // in more than typed values
}

// A graft is what an iframe's node is to hold.
type graft struct {
	embed   *outline.Node
	states  outline.States
	content []*outline.Node
}

func (found reading) apply() {
	enterTyped(found.shown)
	for _, g := range found.grafts {
		g.embed.States, g.embed.Children = &g.states, g.content
	}
}

// readAll reads d and every frame that it shows.
func (r *Reader) readAll(ctx context.Context, d *Document) (all reading, err error) {
	if all.changed, err = d.read(ctx); err != nil {
		return reading{}, err
	}
	// All that can fail comes first: no reading may outlive the caller's turn.
	frames := make([]*cdpx.Frame, len(d.embeds))
	for i, embed := range d.embeds {
		if frames[i], err = d.FrameAt(ctx, embed.ID); err != nil {
			return reading{}, err
		}
	}
	inners := make([]reading, len(d.embeds))
	var group sync.WaitGroup
	for i, embed := range d.embeds {
		group.Go(func() { inners[i] = r.readFrame(ctx, d, embed, frames[i]) })
	}
	group.Wait()
	all.shown = []*Document{d}
	for _, inner := range inners {
		all.shown, all.grafts = append(all.shown, inner.shown...), append(all.grafts, inner.grafts...)
		all.changed = all.changed || inner.changed
	}
	return all, context.Cause(ctx)
}

// readFrame finds the tree to put under an iframe's line, or what that line is to say of why there is none.
func (r *Reader) readFrame(ctx context.Context, outer *Document, embed *outline.Node, f *cdpx.Frame) (inner reading) {
	var content []*outline.Node
	var err error
	if f != nil && !f.Crashed() {
		ctx, cancel := context.WithTimeout(ctx, frameLimit)
		defer cancel()
		var d *Document
		if err = f.CheckResponsive(ctx); err == nil {
			d, err = r.DocumentIn(ctx, f)
		}
		if err == nil {
			d.Outer, d.OwnerID = outer, embed.ID
			inner, err = r.readAll(ctx, d)
		}
		if ctx.Err() != nil {
			f.MarkStalled()
		}
		if err == nil {
			content = []*outline.Node{d.tree}
		}
	}
	states := embed.State()
	states.Busy, states.Unread = false, ""
	switch {
	case f != nil && f.Crashed():
		states.Unread, content = "crashed", nil
	case fault.Is(err, fault.Unsupported):
		states.Unread = "too large"
	case err != nil:
		states.Busy = true
	}
	if content == nil {
		inner = reading{}
	}
	inner.changed = inner.changed || states != embed.State() || !slices.Equal(content, embed.Children)
	inner.grafts = append(inner.grafts, graft{embed, states, content})
	return inner
}

// read brings d's own tree up to date, and reports whether it changed.
func (d *Document) read(ctx context.Context) (changed bool, err error) {
	if d.Frame.ShowsPDF() {
		return d.readPDF(ctx)
	}
	asked, result, err := d.ask(ctx)
	if err == nil {
		result, err = d.withClosedRoots(ctx, asked.request, result)
	}
	if err != nil {
		return false, err
	}
	if result.TooLarge {
		return false, fault.New(fault.Unsupported,
			"the page is too large to read: it has over %d elements or %d MiB of content", mostElements, mostTreeChars>>20).
			Then("Open a smaller view of it, such as one page of its results or a search.")
	}
	d.title, d.BaseURL, d.restyles = result.Title, result.Base, asked.restyles
	if result.Tree != "" {
		tree, err := outline.Decode(result.Tree, &d.Document)
		if err != nil {
			return false, fmt.Errorf("decode the page's tree: %w", err)
		}
		if err := d.consultChrome(ctx, tree, result.Small); err != nil {
			return false, err
		}
		outline.Prune(tree)
		maskTree(ctx, tree)
		d.tree, d.embeds, d.typed = tree, nil, nil
		for n := range tree.Elements() {
			if n.Role == "iframe" {
				d.embeds = append(d.embeds, n)
			}
		}
	}
	if !d.noteTyped(ctx, result.Typed) {
		return d.read(ctx) // afresh, since d is not current
	}
	d.current = true
	return result.Tree != "", nil
}

// A question is a request for a reading, with Chrome's count of restylings when it was put.
type question struct {
	request  readRequest
	restyles float64
}

// ask runs the in-page collector, unless it has begun already or a glance will do.
func (d *Document) ask(ctx context.Context) (asked question, result readResult, err error) {
	if begun := d.begun; begun != nil {
		d.begun, d.current = nil, false
		result, err = begun.result(ctx)
		return begun.question, result, err
	}
	asked, glanced, err := d.nextQuestion(ctx)
	switch {
	case err != nil:
	case glanced != nil && !asked.request.Force && (!asked.request.Restyled || glanced.Tree != "" || len(glanced.Typed) > 0):
		result = *glanced
	default:
		result, err = cdpx.Run[readResult](ctx, d, "read", asked.request)
	}
	return asked, result, err
}

// glance mirrors the result of glance in read.js.
type glance struct {
	Result       *readResult `json:"result"` // nil if the page needs a walk
	UnreadSheets []string    `json:"unreadSheets"`
}

// nextQuestion learns what no script can see of the changes since the last reading.
// In the same round trip it gets the answer, if that needs no walk and no more than a script can see.
func (d *Document) nextQuestion(ctx context.Context) (_ question, glanced *readResult, _ error) {
	wasCurrent := d.current
	d.current = false // if a reply goes missing now, the page's last tree is not ours
	d.Post("flushStyle")
	metrics := wire.Send(d.Session, performance.GetMetrics, cdp.Empty{})
	glancing := cdpx.Start[glance](d, "glance")
	listening, listenErr := d.noteListeners(ctx)
	counted, countErr := cdpx.Answer(ctx, metrics)
	seen, err := glancing(ctx)
	if err := cmp.Or(listenErr, fault.Unless(wire.Refused(countErr), countErr), err); err != nil {
		return question{}, nil, err
	}
	lent, err := d.lendSheets(ctx, seen.UnreadSheets)
	if !listening {
		glanced = seen.Result
	}
	restyles := restyleCount(counted.Metrics)
	request := readRequest{
		Restyled: restyles != d.restyles || countErr != nil, Force: lent || !wasCurrent,
		SmallPage: smallPage, MostElements: mostElements, MostChars: mostTreeChars,
	}
	return question{request, restyles}, glanced, err
}

// restyleCount rises whenever Chrome recomputes styles or layout, for whatever reason.
func restyleCount(metrics []*performance.Metric) (count float64) {
	for _, metric := range metrics {
		if metric.Name == "RecalcStyleCount" || metric.Name == "LayoutCount" {
			count += metric.Value
		}
	}
	return count
}

// withClosedRoots runs the in-page collector again for each layer of closed shadow roots that turns up.
func (d *Document) withClosedRoots(ctx context.Context, request readRequest, result readResult) (_ readResult, err error) {
	request.Force = true
	for round := 0; err == nil && result.Hosts > 0 && round < mostHostRounds; round++ {
		if opened, err := d.openClosedRoots(ctx); err != nil || !opened {
			return result, err
		}
		result, err = cdpx.Run[readResult](ctx, d, "read", request)
	}
	return result, err
}

// openClosedRoots hands the page's script the closed shadow roots that it
// cannot find by itself, and reports whether there were any.
func (d *Document) openClosedRoots(ctx context.Context) (bool, error) {
	hosts, err := d.NativeNodes(ctx, "takeUnprobedHosts")
	var roots []cdp.BackendNodeID
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil && root.Value.Mode == "closed" {
			roots = append(roots, root.Value.ID)
		}
	}
	if err != nil || len(roots) == 0 {
		return false, err
	}
	defer d.Release()
	objects, err := d.Objects(ctx, roots)
	if err != nil {
		return false, err
	}
	var args []any
	for _, object := range objects {
		if object != "" {
			args = append(args, object)
		}
	}
	return true, d.Do(ctx, "adoptClosedRoots", args...)
}

func maskTree(ctx context.Context, tree *outline.Node) {
	mask, masking := cdpx.MaskOf(ctx)
	if !masking {
		return
	}
	for n := range tree.All() {
		n.Name, n.Href = mask.Text(n.Name), mask.Text(n.Href)
		if s := n.States; s != nil {
			s.Value, s.Placeholder, s.Problem = mask.Text(s.Value), mask.Text(s.Placeholder), mask.Text(s.Problem)
		}
	}
}
