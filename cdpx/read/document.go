package read

import (
	"context"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
)

// Document is one document of one frame, with what skiff remembers of it between readings.
type Document struct {
	outline.Document
	*cdpx.World
	// Where it is shown: in this iframe element of that document.
	OwnerID int
	Outer   *Document
	Deaf    bool // at the last reading, no script listened for anything that editing a field sets off
	KeysUp  bool // and whether one listened for the release of a key

	reader      *Reader
	tree        *outline.Node
	embeds      []*outline.Node                   // its iframes
	typed       map[*outline.Node]*outline.States // new states that its tree is still to be given
	pdf         *pdfReading                       // if it is a PDF
	begun       *begunReading                     // the next reading, if the page has been asked for it
	preview     *Preview                          // that was shown, until the rest has been taken
	title       string
	current     bool // tree is the last one that the page collected
	restyles    float64
	listeners   map[cdp.BackendNodeID]listenerKinds
	verdicts    map[int]verdict
	askedSheets map[string]bool     // by address, whether or not the browser had their text
	frameIDs    map[int]cdp.FrameID // by the id of its iframe element
}

// DocumentIn returns the current document of f.
func (r *Reader) DocumentIn(ctx context.Context, f *cdpx.Frame) (*Document, error) {
	world, err := f.World(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if d := r.byFrame[f]; d == nil || d.World != world {
		r.byFrame[f] = &Document{World: world, reader: r}
	}
	return r.byFrame[f], nil
}

// Main returns the current document of the top frame.
func (r *Reader) Main(ctx context.Context) (*Document, error) {
	return r.DocumentIn(ctx, r.Page.Frames.Main())
}

// DocumentOf returns the document that a node of the outline is in, or nil once it has been replaced.
func (r *Reader) DocumentOf(n *outline.Node) *Document { return r.documents[n.Doc] }

// Documents returns those that have been read, and had not gone by the last reading.
func (r *Reader) Documents() []*Document { return slices.Collect(maps.Values(r.documents)) }

// ContentOf returns the document that an iframe of the outline shows, or nil.
func (r *Reader) ContentOf(iframe *outline.Node) *Document {
	if len(iframe.Children) == 0 || iframe.Children[0].Doc == iframe.Doc {
		return nil
	}
	return r.DocumentOf(iframe.Children[0])
}

// WithFrames returns d and the documents on show within it, in outline order.
func (d *Document) WithFrames() []*Document {
	documents := []*Document{d}
	for _, embed := range d.embeds {
		if inner := d.reader.ContentOf(embed); inner != nil {
			documents = append(documents, inner.WithFrames()...)
		}
	}
	return documents
}

// Within reports whether d is top, or is shown inside it.
func (d *Document) Within(top *Document) bool {
	return d != nil && (d == top || d.Outer.Within(top))
}

// WasRead reports whether a reading has reached d.
func (d *Document) WasRead() bool { return d.tree != nil }

// FrameAt returns the frame in an iframe element of d, or nil if it has none.
func (d *Document) FrameAt(ctx context.Context, id int) (*cdpx.Frame, error) {
	frames := d.reader.Page.Frames
	if f := frames.ByID(d.frameIDs[id]); f != nil {
		return f, nil
	}
	node, err := d.BackendID(ctx, id)
	if err != nil || node == 0 {
		return nil, err
	}
	described, err := cdpx.Ask(ctx, d.Session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: node})
	if err != nil {
		return nil, err
	}
	if d.frameIDs == nil {
		d.frameIDs = map[int]cdp.FrameID{}
	}
	frameID := described.Node.FrameID
	d.frameIDs[id] = frameID
	if frames.ByID(frameID) == nil && frameID != "" {
		err = frames.Discover(ctx, d.Session)
	}
	return frames.ByID(frameID), err
}
