// Package query answers questions about a page, and changes nothing. Each function takes the page's turn.
package query

import (
	"cmp"
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// OutlineRequest says what to show of the page.
type OutlineRequest struct {
	Scope    locate.Locator // only this element or frame, if it is set
	Query    string
	Offset   int
	MaxBytes int
	URLs     bool
	outline.Narrowing
}

// Shown is a page of the outline.
type Shown struct {
	outline.Excerpt

	Omitted []fault.Omission
}

// Outline returns one page of the outline. Later reports of changes start from here.
func Outline(ctx context.Context, r *read.Reader, request OutlineRequest) (shown Shown, err error) {
	err = inspect(ctx, r, request.Scope, func(ctx context.Context, snapshot *outline.Snapshot, scope *outline.Node) error {
		view := outline.View{
			Scope: scope, Query: request.Query, Offset: request.Offset, MaxBytes: request.MaxBytes, URLs: request.URLs, Narrowing: request.Narrowing,
		}
		if scope != nil && scope.State().Options > 0 && len(scope.Children) == 0 {
			type option struct {
				Label string `json:"label"`
			}
			options, err := cdpx.Run[[]option](ctx, r.DocumentOf(scope), "optionsOf", scope.ID)
			if err != nil {
				return err
			}
			for _, o := range options {
				view.Choices = append(view.Choices, o.Label)
			}
		}
		shown = Shown{snapshot.Show(view), r.Omitted(ctx, cmp.Or(scope, snapshot.Root))}
		return nil
	})
	return shown, err
}

// Boxes returns x, y, width and height in the viewport, for each of the elements that is drawn now.
func Boxes(ctx context.Context, r *read.Reader, uids []string) (map[string][4]int, error) {
	boxes := map[string][4]int{}
	err := r.Page.Use(ctx, func(ctx context.Context) error {
		snapshot, err := r.Refresh(ctx)
		if err != nil {
			return err
		}
		for _, uid := range uids {
			el, err := r.ByUID(ctx, snapshot, uid)
			if err != nil {
				continue // it has gone, or was only page text that reads like a uid
			}
			box, err := el.Box(ctx, false)
			if err == nil {
				boxes[uid] = [4]int{int(box.From.X), int(box.From.Y), int(box.Width()), int(box.Height())}
			} else if !read.IsObstacle(err) {
				return err
			}
		}
		return nil
	})
	return boxes, err
}

// FlatOutline is the outline as a flat list.
type FlatOutline struct {
	Nodes   []outline.Flat
	Omitted []fault.Omission
}

// OutlineRecords returns the outline, or the part of it that scope names, as a flat list.
func OutlineRecords(ctx context.Context, r *read.Reader, scope locate.Locator, filter outline.Filter) (flat FlatOutline, err error) {
	err = inspect(ctx, r, scope, func(ctx context.Context, snapshot *outline.Snapshot, scope *outline.Node) error {
		top := cmp.Or(scope, snapshot.Root)
		flat = FlatOutline{outline.Flatten(top, filter), r.Omitted(ctx, top)}
		return nil
	})
	return flat, err
}

type inspector func(ctx context.Context, snapshot *outline.Snapshot, scope *outline.Node) error

// inspect runs look on the current outline, with the node that scope names, if any.
func inspect(ctx context.Context, r *read.Reader, scope locate.Locator, look inspector) error {
	return r.Page.Use(ctx, func(ctx context.Context) error {
		snapshot, err := r.Refresh(ctx)
		if err != nil {
			return err
		}
		node, err := scopeNode(ctx, r, snapshot, scope)
		if err != nil {
			return err
		}
		r.Tell(snapshot)
		return look(ctx, snapshot, node)
	})
}

// scopeNode returns the node of the outline that l names, or nil for the whole page.
func scopeNode(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l locate.Locator) (*outline.Node, error) {
	var wanted outline.Ref
	label := "that frame"
	if !l.IsZero() {
		el, err := locate.One(ctx, r, snapshot, l)
		if err != nil {
			return nil, err
		}
		wanted, label = el.Ref(), el.Label
	} else if d, err := locate.Document(ctx, r, l.Frame); err != nil || d.Frame.IsMain() {
		return nil, err
	} else {
		wanted = outline.Ref{Doc: &cmp.Or(d.Outer, d).Document, ID: d.OwnerID}
	}
	if n := snapshot.At(wanted); n != nil {
		return n, nil
	}
	return nil, fault.New(fault.NotFound, "%s is not in the outline now: it is hidden, or behind a dialog", label).
		Then("Take a snapshot of the whole page, or pass a query.")
}
