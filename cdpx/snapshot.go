package cdpx

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// mostRereads bounds how often a reading starts over on a page that keeps redirecting.
const mostRereads = 4

// refresh returns the page's outline as it is now. If nothing changed, that is the last one.
func (p *Page) refresh(ctx context.Context) (*outline.Snapshot, error) {
	return acrossNavigations(ctx, p, p.readPage)
}

// acrossNavigations runs read, and again on the next document if the page leaves meanwhile.
func acrossNavigations[T any](ctx context.Context, p *Page, read func(context.Context) (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		result, err := read(ctx)
		// A refusal can arrive just before the event that explains it.
		replaced := errors.Is(err, errDocumentGone) || wire.Refused(err)
		if !replaced || attempt == mostRereads {
			return result, err
		}
		if _, err := p.awaitLoad(ctx, parsed, replyLimit); err != nil {
			return result, err
		}
	}
}

func (p *Page) readPage(ctx context.Context) (*outline.Snapshot, error) {
	main, err := p.mainDocument(ctx)
	if err != nil {
		return nil, err
	}
	last := p.latest
	p.latest = nil // a reading that fails halfway may have replaced some trees
	shown, changed, err := p.readAll(ctx, main)
	if err != nil {
		return nil, err
	}
	p.setTitle(main.title)
	if p.latest = last; !changed && last != nil && last.Root == main.tree {
		return last, nil
	}
	for _, d := range shown {
		p.documents[&d.Document] = d
	}
	known := len(p.documents)
	maps.DeleteFunc(p.documents, func(_ *outline.Document, d *document) bool { return p.isGone(d) })
	if len(p.documents) < known {
		p.uids.Forget(func(doc *outline.Document) bool { return p.documents[doc] == nil })
	}
	p.uids.Assign(main.tree, p.actedOn)
	p.latest = outline.Render(main.tree)
	return p.latest, nil
}

func (p *Page) setTitle(title string) {
	const longestTitle = 300
	p.update(func() { p.title = outline.Shorten(title, longestTitle) })
}

// OutlineRequest says what to show of the page.
type OutlineRequest struct {
	Scope    Locator // only this element or frame, if it is set
	Query    string
	Offset   int
	MaxBytes int
	URLs     bool
}

// Outline returns one page of the outline. Later reports of changes start from here.
func (p *Page) Outline(ctx context.Context, request OutlineRequest) (excerpt outline.Excerpt, err error) {
	err = p.inspect(ctx, request.Scope, func(ctx context.Context, snapshot *outline.Snapshot, scope *outline.Node) error {
		view := outline.View{Scope: scope, Query: request.Query, Offset: request.Offset, MaxBytes: request.MaxBytes, URLs: request.URLs}
		if scope != nil && scope.State().Options > 0 && len(scope.Children) == 0 {
			options, err := run[[]option](ctx, p.documents[scope.Doc], "optionsOf", scope.ID)
			if err != nil {
				return err
			}
			for _, o := range options {
				view.Choices = append(view.Choices, o.Label)
			}
		}
		excerpt = snapshot.Show(view)
		return nil
	})
	return excerpt, err
}

// OutlineRecords returns the outline, or the part of it that scope names, as a flat list.
func (p *Page) OutlineRecords(ctx context.Context, scope Locator, filter outline.Filter) (records []outline.Flat, err error) {
	err = p.inspect(ctx, scope, func(_ context.Context, snapshot *outline.Snapshot, scope *outline.Node) error {
		records = outline.Flatten(cmp.Or(scope, snapshot.Root), filter)
		return nil
	})
	return records, err
}

// inspect runs look on the current outline, with the node that scope names, if any.
func (p *Page) inspect(ctx context.Context, scope Locator, look func(context.Context, *outline.Snapshot, *outline.Node) error) error {
	return p.use(ctx, func(ctx context.Context) error {
		snapshot, err := p.refresh(ctx)
		if err != nil {
			return err
		}
		node, err := p.scopeNode(ctx, snapshot, scope)
		if err != nil {
			return err
		}
		p.baseline = snapshot
		return look(ctx, snapshot, node)
	})
}
