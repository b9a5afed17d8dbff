// Package read keeps the outline of a tab, its uids and what the client last knew of it, and waits for it to change.
package read

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// Reader is what calls have learned of one tab. Unless a method says that it takes the
// page's turn, it and the fields are for a caller that is within Page.Use.
type Reader struct {
	Page     *cdpx.Page
	UIDs     *outline.Registry
	Latest   *outline.Snapshot // nil after a reading that failed
	Baseline *outline.Snapshot // what the client's previous call left it knowing
	Covered  outline.Covered   // what it knew before that of what a modal dialog hides
	List     List
	PDF      PDFText // nil if nothing reads PDFs

	documents map[*outline.Document]*Document // those that uids lead to

	mu      sync.Mutex // frames are read concurrently
	byFrame map[*cdpx.Frame]*Document
}

// List is the latest list of elements that the client was given.
type List struct {
	Items []outline.UID
	// The element that it was confined to, and that one's id in the list before.
	Root   outline.UID
	RootID int
}

// NewReader returns a Reader that has read nothing yet.
func NewReader(page *cdpx.Page) *Reader {
	return &Reader{
		Page: page, UIDs: outline.NewRegistry(page.NextUID),
		documents: map[*outline.Document]*Document{}, byFrame: map[*cdpx.Frame]*Document{},
	}
}

// Tell notes that the client now knows the page as snapshot shows it.
func (r *Reader) Tell(snapshot *outline.Snapshot) {
	r.Baseline, r.Covered = snapshot, r.Covered.After(r.Baseline, snapshot)
}

// mostRereads bounds how often a reading starts over on a page that keeps redirecting.
const mostRereads = 4

// Refresh returns the page's outline as it is now. If nothing changed, that is the last one.
func (r *Reader) Refresh(ctx context.Context) (*outline.Snapshot, error) {
	return acrossNavigations(ctx, r, r.RefreshOnce)
}

// acrossNavigations runs read, and again on the next document if the page leaves meanwhile.
func acrossNavigations[T any](ctx context.Context, r *Reader, read func(context.Context) (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		result, err := read(ctx)
		// A refusal can arrive just before the event that explains it.
		replaced := errors.Is(err, cdpx.ErrDocumentGone) || wire.Refused(err)
		if !replaced || attempt == mostRereads {
			return result, err
		}
		if _, err := r.Page.Loading.Await(ctx, cdpx.Parsed, cdpx.ReplyLimit); err != nil {
			return result, err
		}
	}
}

// RefreshOnce is Refresh without the wait for a navigation.
func (r *Reader) RefreshOnce(ctx context.Context) (*outline.Snapshot, error) {
	main, err := r.Main(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.finishPreview(ctx, main); err != nil {
		return nil, err
	}
	return r.refresh(ctx, main)
}

func (r *Reader) refresh(ctx context.Context, main *Document) (*outline.Snapshot, error) {
	last := r.Latest
	r.Latest = nil // a reading that fails halfway may have replaced some trees
	found, err := r.readAll(ctx, main)
	if err != nil {
		return nil, err
	}
	r.Page.SetTitle(main.title)
	holds, typed := !found.changed && last != nil && last.Root == main.tree, typedFields(found.shown)
	switch {
	case holds && len(typed) == 0:
		r.Latest = last
	case holds && r.UIDs.Postpone(main.tree, typed):
		found.apply()
		r.Latest = last.Retyped(typed)
	default:
		r.UIDs.CatchUp(main.tree)
		found.apply()
		r.keepDocuments(found.shown)
		r.UIDs.Assign(main.tree)
		r.Latest = outline.Render(main.tree)
	}
	return r.Latest, nil
}

// keepDocuments adds those on show to the known ones, and forgets those that have gone.
func (r *Reader) keepDocuments(shown []*Document) {
	for _, d := range shown {
		r.documents[&d.Document] = d
	}
	known := len(r.documents)
	for key, d := range r.documents {
		if d.IsGone() {
			delete(r.documents, key)
			d.tree, d.embeds, d.typed = nil, nil, nil // its latest uids are remembered, and would keep these in memory
		}
	}
	maps.DeleteFunc(r.byFrame, func(_ *cdpx.Frame, d *Document) bool { return d.IsGone() })
	if len(r.documents) < known {
		r.UIDs.Forget(func(doc *outline.Document) bool { return r.documents[doc] == nil })
	}
}
