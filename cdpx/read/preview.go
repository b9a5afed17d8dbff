package read

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

const (
	// largestPreview is the budget beyond which a first reply needs most of any page.
	largestPreview = 32 << 10
	// skimMargin is the text that is read past a first page, so that its last row or card is whole.
	skimMargin = 2000
)

// A Preview is the first page of a large document's outline, which is ready long before the whole.
type Preview struct {
	outline.Excerpt

	Omitted []fault.Omission

	reader  *Reader
	begun   begunReading
	retried bool
	whole   atomic.Pointer[Preview]
}

// begunReading is one that the page has been asked for, and whose result is still to be taken.
type begunReading struct {
	question
	result cdpx.Later[readResult]
}

// Preview begins the first reading of the tab's document. If it returns a Preview, the rest of that reading
// follows once the caller's turn has ended, and is then what the client knows. Otherwise Refresh gives the outline.
func (r *Reader) Preview(ctx context.Context, maxBytes int) (*Preview, error) {
	d, err := r.Main(ctx)
	if err != nil || d.WasRead() || d.preview != nil || d.Frame.ShowsPDF() || maxBytes > largestPreview {
		return nil, r.Page.IgnoreMovedOn(err)
	}
	skim, err := d.skim(ctx, maxBytes)
	if err != nil || skim == nil {
		return nil, d.IgnoreMovedOn(err)
	}
	tree, err := outline.Decode(skim.Tree, &d.Document)
	if err != nil {
		return nil, fmt.Errorf("decode the start of the page's tree: %w", err)
	}
	for n := range tree.All() {
		if n.Doubtful {
			return nil, nil // Chrome cannot be asked while the page is being read
		}
	}
	outline.Prune(tree)
	maskTree(ctx, tree)
	r.documents[&d.Document] = d
	r.UIDs.AdoptAll(tree)
	first, ok := outline.Preview(tree, maxBytes)
	if !ok {
		return nil, nil
	}
	r.Page.SetTitle(skim.Title)
	r.Baseline, d.preview = nil, &Preview{Excerpt: first, Omitted: d.Unfinished(), reader: r, begun: *d.begun}
	r.Page.KeepTurn(ctx, func(ctx context.Context) error {
		ctx, stop := r.Page.Loading.WhileStaying(ctx)
		defer stop()
		return r.finishPreview(ctx, d)
	})
	return d.preview, nil
}

// skim begins a reading, and returns what the page sends ahead of it, if anything.
func (d *Document) skim(ctx context.Context, maxBytes int) (*readResult, error) {
	asked, _, err := d.nextQuestion(ctx)
	if err != nil {
		return nil, err
	}
	for range mostHostRounds {
		request := asked.request
		request.Skim = maxBytes + skimMargin
		ahead, later, err := cdpx.RunAhead[readResult](ctx, d, "read", request)
		if err != nil {
			return nil, err
		}
		if ahead == nil {
			if result, err := later(ctx); err != nil {
				return nil, err
			} else if result.HostsFirst {
				if _, err := d.openClosedRoots(ctx); err != nil {
					return nil, err
				}
				continue
			}
		}
		d.begun = &begunReading{asked, later}
		return ahead, nil
	}
	return nil, nil
}

// finishPreview takes the rest of the reading that d's preview came from, unless that is done.
func (r *Reader) finishPreview(ctx context.Context, d *Document) error {
	p := d.preview
	if p == nil || d.IsGone() {
		return nil
	}
	d.begun = &p.begun
	snapshot, err := r.refresh(ctx, d)
	if err != nil && (ctx.Err() != nil || errors.Is(err, cdpx.ErrSilent)) {
		p.retried = true // the uids that the client has are good for this reading alone
		return err
	}
	d.preview, d.current = nil, d.current && !p.retried
	p.begun = begunReading{} // which holds the whole tree as text
	if err == nil {
		r.Tell(snapshot)
		p.whole.Store(&Preview{Excerpt: p.CompletedBy(snapshot), Omitted: d.Omitted(ctx)})
	}
	return err
}

// Whole returns p with its later pages, and with all that the outline lacks. That is nil if the document went before it was read.
// It may take the page's turn.
func (p *Preview) Whole(ctx context.Context) (*Preview, error) {
	if whole := p.whole.Load(); whole != nil {
		return whole, nil
	}
	r := p.reader
	err := r.Page.Use(ctx, func(ctx context.Context) error {
		d, err := r.Main(ctx)
		if err == nil {
			err = r.finishPreview(ctx, d)
		}
		return r.Page.IgnoreMovedOn(err)
	})
	whole := p.whole.Load()
	return whole, fault.Unless(whole != nil, err)
}
