package cdpx

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"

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
	// A frame that does not answer must not hold up the page around it, least of all twice.
	frameLimit        = 4 * time.Second
	stalledFrameLimit = 250 * time.Millisecond
	// mostHostRounds bounds how deep closed shadow roots may nest within one another.
	mostHostRounds = 16
)

// reading is what skiff remembers of a document between readings. Guarded by Page.turn.
type reading struct {
	tree      *outline.Node
	embeds    []*outline.Node // its iframes
	title     string
	current   bool // tree is the last one that the page collected
	restyles  float64
	listeners map[cdp.BackendNodeID]listenerKinds
	verdicts  map[int]verdict
	frameAt   map[int]cdp.FrameID // by the id of its iframe element

	// Where the document is shown: in this iframe element of that document.
	outer   *document
	ownerID int
}

type readRequest struct {
	Restyled     bool `json:"restyled"`
	Force        bool `json:"force"`
	SmallPage    int  `json:"smallPage"`
	MostElements int  `json:"mostElements"`
	MostChars    int  `json:"mostChars"`
}

type readResult struct {
	Title    string `json:"title"`
	Base     string `json:"base"`
	Tree     string `json:"tree"` // empty if the last one still holds
	Small    bool   `json:"small"`
	Hosts    int    `json:"hosts"` // elements that may hold a closed shadow root
	TooLarge bool   `json:"tooLarge"`
}

// readAll brings the tree of d and of every frame that it shows up to date. It
// returns those documents, and whether anything in them changed.
func (p *Page) readAll(ctx context.Context, d *document) (shown []*document, changed bool, err error) {
	if changed, err = d.read(ctx); err != nil {
		return nil, false, err
	}
	// All that can fail comes first: no reading may outlive the caller's turn.
	frames := make([]*frame, len(d.embeds))
	for i, embed := range d.embeds {
		if frames[i], err = p.frameAt(ctx, d, embed.ID); err != nil {
			return nil, false, err
		}
	}
	type inner struct {
		shown   []*document
		changed bool
	}
	inners := make([]inner, len(d.embeds))
	var group sync.WaitGroup
	for i, embed := range d.embeds {
		group.Go(func() { inners[i].shown, inners[i].changed = p.splice(ctx, d, embed, frames[i]) })
	}
	group.Wait()
	shown = []*document{d}
	for _, in := range inners {
		shown, changed = append(shown, in.shown...), changed || in.changed
	}
	return shown, changed, context.Cause(ctx)
}

// splice puts a frame's tree under its iframe's line, or says on that line why it cannot.
func (p *Page) splice(ctx context.Context, outer *document, embed *outline.Node, f *frame) (shown []*document, changed bool) {
	var content []*outline.Node
	crashed := func() bool { return f != nil && f.crashed }
	var err error
	if f != nil && !peek(p, crashed) {
		ctx, cancel := context.WithTimeout(ctx, frameLimit)
		defer cancel()
		var d *document
		if d, err = p.documentUnlessStalled(ctx, f); err == nil {
			d.outer, d.ownerID = outer, embed.ID
			shown, changed, err = p.readAll(ctx, d)
		}
		if ctx.Err() != nil {
			p.update(func() { f.stalled = true })
		}
		if err == nil {
			content = []*outline.Node{d.tree}
		}
	}
	states := embed.State()
	states.Busy, states.Unread = false, ""
	switch {
	case peek(p, crashed):
		states.Unread, content, shown = "crashed", nil, nil
	case fault.Is(err, fault.Unsupported):
		states.Unread = "too large"
	case err != nil:
		states.Busy = true
	}
	changed = changed || states.Busy != embed.State().Busy || states.Unread != embed.State().Unread || !slices.Equal(content, embed.Children)
	embed.States, embed.Children = &states, content
	return shown, changed
}

// documentUnlessStalled is documentOf, but a frame that once ran out of time must first answer a trivial question.
func (p *Page) documentUnlessStalled(ctx context.Context, f *frame) (*document, error) {
	if peek(p, func() bool { return f.stalled }) {
		ctx, cancel := context.WithTimeout(ctx, stalledFrameLimit)
		defer cancel()
		if _, err := ask(ctx, peek(p, func() *wire.Session { return f.session }), page.GetFrameTree, cdp.Empty{}); err != nil {
			return nil, err
		}
		p.update(func() { f.stalled = false })
	}
	return p.documentOf(ctx, f)
}

// frameAt returns the frame in an iframe element of d, or nil if it has none.
func (p *Page) frameAt(ctx context.Context, d *document, id int) (*frame, error) {
	lookUp := func() *frame { return p.frames.byID[d.frameAt[id]] }
	if f := peek(p, lookUp); f != nil {
		return f, nil
	}
	node, err := d.backendID(ctx, id)
	if err != nil || node == 0 {
		return nil, err
	}
	described, err := ask(ctx, d.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: node})
	if err != nil {
		return nil, err
	}
	if d.frameAt == nil {
		d.frameAt = map[int]cdp.FrameID{}
	}
	d.frameAt[id] = described.Node.FrameID
	if peek(p, lookUp) == nil && described.Node.FrameID != "" {
		// A page from the back-forward cache does not announce its frames again.
		existing, err := ask(ctx, d.session, page.GetFrameTree, cdp.Empty{})
		if err != nil {
			return nil, err
		}
		p.update(func() { p.frames.learn(d.session, existing.FrameTree) })
	}
	return peek(p, lookUp), nil
}

// read brings d's own tree up to date, and reports whether it changed.
func (d *document) read(ctx context.Context) (changed bool, err error) {
	d.post("flushStyle")
	metrics := wire.Send(d.session, performance.GetMetrics, cdp.Empty{})
	listening, listenErr := d.noteListeners(ctx)
	counted, err := answer(ctx, metrics)
	if listenErr != nil {
		return false, listenErr
	}
	if err != nil && !wire.Refused(err) {
		return false, err
	}
	restyles := restyleCount(counted.Metrics)
	request := readRequest{Restyled: restyles != d.restyles || err != nil, Force: listening || !d.current, SmallPage: smallPage, MostElements: mostElements, MostChars: mostTreeChars}

	d.current = false // if a reply goes missing now, the page's last tree is not ours
	result, err := d.collect(ctx, request)
	if err != nil {
		return false, err
	}
	if result.TooLarge {
		return false, fault.New(fault.Unsupported, "the page is too large to read: it has over %d elements or %d MiB of content", mostElements, mostTreeChars>>20).
			Then("Open a smaller view of it, such as one page of its results or a search.")
	}
	d.title, d.BaseURL, d.restyles = result.Title, result.Base, restyles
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
		d.tree, d.embeds = tree, nil
		for n := range tree.Elements() {
			if n.Role == "iframe" {
				d.embeds = append(d.embeds, n)
			}
		}
	}
	d.current = true
	return result.Tree != "", nil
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

// collect runs the in-page collector, and again for each layer of closed shadow roots that turns up.
func (d *document) collect(ctx context.Context, request readRequest) (readResult, error) {
	for round := 0; ; round++ {
		result, err := run[readResult](ctx, d, "read", request)
		if err != nil || result.Hosts == 0 || round == mostHostRounds {
			return result, err
		}
		if opened, err := d.openClosedRoots(ctx); err != nil || !opened {
			return result, err
		}
		request.Force = true
	}
}

// openClosedRoots hands the page's script the closed shadow roots that it
// cannot find by itself, and reports whether there were any.
func (d *document) openClosedRoots(ctx context.Context) (bool, error) {
	hosts, err := d.nativeNodes(ctx, "takeUnprobedHosts")
	var roots []cdp.BackendNodeID
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil && root.Value.Mode == "closed" {
			roots = append(roots, root.Value.ID)
		}
	}
	if err != nil || len(roots) == 0 {
		return false, err
	}
	defer d.release()
	objects, err := d.objects(ctx, roots)
	if err != nil {
		return false, err
	}
	var args []any
	for _, object := range objects {
		if object != "" {
			args = append(args, object)
		}
	}
	return true, d.do(ctx, "adoptClosedRoots", args...)
}
