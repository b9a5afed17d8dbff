package recorder

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/wire"
)

// readEvery is how often a recorded tab is read. Only a reading tells its
// scripts of listeners and closed shadow roots, and that must precede the event.
const readEvery = 300 * time.Millisecond

// documentState is one document at the instant of an event. It mirrors documentState in recorded.js.
type documentState struct {
	Tree    string        `json:"tree"`
	Tag     string        `json:"tag"`
	Handles place.Handles `json:"handles"` // those that fit the element alone
}

// worldKey names the isolated world of one document.
type worldKey struct {
	session *wire.Session
	context runtime.ExecutionContextID
}

// tabOutline is a recent outline of a whole tab, which supplies the frames around and within a documentState. It never changes.
type tabOutline struct {
	from      *outline.Snapshot
	root      *outline.Node
	documents map[worldKey]*outline.Document
}

func (t *tabRecorder) keepOutline(ctx context.Context) {
	for await.Sleep(ctx, readEvery) == nil {
		t.readOutline(ctx)
	}
}

// readOutline returns the newest outline that can be had, or nil.
func (t *tabRecorder) readOutline(ctx context.Context) *tabOutline {
	_ = t.page.TakeTurn(ctx, func(ctx context.Context) error { // after a failure, the last one must do
		if t.page.Loading.State().Pending != "" {
			return nil
		}
		snapshot, err := t.reader.RefreshOnce(ctx)
		if last := t.latest.Load(); err != nil || last != nil && last.from == snapshot {
			return err
		}
		fresh := &tabOutline{from: snapshot, root: copyTree(snapshot.Root, nil), documents: map[worldKey]*outline.Document{}}
		for _, d := range t.reader.Documents() {
			fresh.documents[worldKey{d.Session, d.Context}] = &d.Document
		}
		t.latest.Store(fresh)
		return nil
	})
	return t.latest.Load()
}

// copyTree copies a tree. If swap is set, it takes the place of its own document.
func copyTree(n, swap *outline.Node) *outline.Node {
	if swap != nil && n.Doc == swap.Doc {
		return swap
	}
	copied := *n
	copied.Children = make([]*outline.Node, len(n.Children))
	for i, child := range n.Children {
		copied.Children[i] = copyTree(child, swap)
	}
	return &copied
}

// around returns the tab's tree with own as one of its documents.
func (o *tabOutline) around(own *outline.Node) *outline.Node {
	frames := map[outline.Ref]*outline.Node{}
	for n := range own.Elements() {
		if n.Role == "iframe" {
			frames[n.Ref()] = n
		}
	}
	for n := range o.root.Elements() {
		if frame := frames[n.Ref()]; frame != nil {
			frame.Children = copyTree(n, nil).Children
		}
	}
	return copyTree(o.root, own)
}

func (o *tabOutline) document(world worldKey) *outline.Document {
	if o == nil {
		return nil
	}
	return o.documents[world]
}

// target names the element of an event as an action would have. known is the outline at the time.
func (t *tabRecorder) target(ctx context.Context, known *tabOutline, world worldKey, reported report) place.Target {
	target := place.Target{Label: "<" + reported.Document.Tag + ">", Secret: reported.Secret}
	if known.document(world) == nil {
		known = t.readOutline(ctx)
	}
	doc := known.document(world)
	if doc == nil {
		doc, known = new(outline.Document), nil
	}
	own, err := outline.Decode(reported.Document.Tree, doc)
	if err != nil {
		return target
	}
	outline.Prune(own)
	root := own
	if known != nil {
		root = known.around(own)
	}
	outline.NewRegistry(func() outline.UID { return 0 }).Assign(root) // for the links between nodes

	var frame *place.Place
	if owner := own.Parent(); owner != nil {
		frame = place.Of(root, owner)
	} else if !reported.Top {
		return target
	}
	for n := range own.Elements() {
		if n.Ref() == (outline.Ref{Doc: doc, ID: reported.ID}) && !n.Doubtful {
			target.Label, target.Place = (&place.Place{Role: n.Role, Name: n.Name}).String(), place.Of(root, n)
		}
	}
	if others := reported.Document.Handles.Places(); target.Place == nil && len(others) > 0 {
		target.Place = &others[0]
		target.Place.In = frame
	}
	return target
}
