package query

import (
	"context"
	"math"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// ListRequest says which elements to list, and what to tell of each.
type ListRequest struct {
	Root            locate.Locator `json:"-"` // the frame, and in it the element whose descendants count
	Offset          int            `json:"offset"`
	Limit           int            `json:"limit"`
	MaxText         int            `json:"maxText"` // longer texts come back cut, but still longer than this
	InteractiveOnly bool           `json:"interactiveOnly"`
	VisibleOnly     bool           `json:"visibleOnly"`
	ViewportOnly    bool           `json:"viewportOnly"`
	Selectors       bool           `json:"selectors"`
	Boxes           bool           `json:"boxes"` // measure each element, and drop those without area
}

// Listing is one page of a list, with counts of the whole.
type Listing struct {
	Frame        string        `json:"-"`
	View         Bounds        `json:"-"` // the tab's viewport, in its page
	RootSelector string        `json:"rootSelector"`
	Total        int           `json:"total"`
	Visible      int           `json:"visible"`
	Accepted     int           `json:"accepted"`
	OutOfView    int           `json:"outOfView"`
	Document     ScrollExtent  `json:"document"`
	Container    *ScrollExtent `json:"container"`
	Items        []Listed      `json:"items"`

	list read.List // it ends with Items
}

// Part returns the listing with only some of its items. Locator.Listed then means the places in it up to the last of those.
func (l Listing) Part(ctx context.Context, r *read.Reader, from, to int) (*Listing, error) {
	l.list.Items = l.list.Items[:len(l.list.Items)-len(l.Items)+to]
	l.Items = l.Items[from:to]
	return &l, r.Page.Use(ctx, func(context.Context) error {
		r.List = l.list
		return nil
	})
}

// Listed is an element of a list. A password has no Value and no ValueLength.
type Listed struct {
	Match
	Selector    string  `json:"selector"`
	Tag         string  `json:"tag"`
	Role        string  `json:"role"`
	Type        string  `json:"type"`
	Text        string  `json:"text"`
	AriaLabel   string  `json:"ariaLabel"`
	AriaChecked string  `json:"ariaChecked"`
	Checked     *bool   `json:"checked"`
	Href        string  `json:"href"`
	Value       string  `json:"value"`
	ValueLength *int    `json:"valueLength"`
	Bounds      *Bounds `json:"bounds"` // in the tab's viewport
}

// Match is an element that a reading turned up.
type Match struct {
	UID   outline.UID `json:"-"`
	Found read.Found  `json:"found"`
}

func (m *Match) identify(d *read.Document) { m.UID = d.Identify(m.Found).UID }

// Bounds is a rectangle in whole CSS pixels.
type Bounds struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func boundsOf(v read.Viewport) Bounds {
	return Bounds{X: int(math.Round(v.X)), Y: int(math.Round(v.Y)), Width: int(v.Width), Height: int(v.Height)}
}

// ScrollExtent says how far the document or a box around a list is scrolled.
type ScrollExtent struct {
	Kind         string `json:"kind,omitempty"` // of a box: root or auto
	ScrollTop    int    `json:"scrollTop"`
	ScrollHeight int    `json:"scrollHeight"`
	ClientHeight int    `json:"clientHeight"`
	AtTop        bool   `json:"atTop"`
	AtBottom     bool   `json:"atBottom"`
}

// List returns a page of a frame's elements. Their places in the list, counted
// from 1, are what Locator.Listed means from now on.
func List(ctx context.Context, r *read.Reader, request ListRequest, limit time.Duration) (listing *Listing, err error) {
	err = locate.InFrame(ctx, r, request.Root.Frame, limit, func(ctx context.Context, d *read.Document) error {
		list := nextList(r.List, request)
		if list.Root != 0 {
			request.Root.UID = list.Root.String()
		}
		root, err := rootIn(ctx, r, d, request.Root)
		if err != nil {
			return err
		}
		if listing, err = listUnder(ctx, r, root, request); err != nil {
			return err
		}
		list.Items = make([]outline.UID, min(request.Offset, listing.Accepted), listing.Accepted)
		copy(list.Items, r.List.Items) // the ids of earlier pages stay good
		for i := range listing.Items {
			listing.Items[i].identify(root.Doc)
			list.Items = append(list.Items, listing.Items[i].UID)
		}
		r.List, listing.list = list, list
		return nil
	})
	return listing, err
}

// nextList starts the list that follows last. A root's id stays good for later pages, although the first page gave it to another element.
func nextList(last read.List, request ListRequest) read.List {
	switch id := request.Root.Listed; {
	case request.Offset > 0 && id == last.RootID:
		return read.List{Root: last.Root, RootID: id}
	case id > 0 && id <= len(last.Items):
		return read.List{Root: last.Items[id-1], RootID: id}
	}
	return read.List{}
}

func listUnder(ctx context.Context, r *read.Reader, root read.Element, request ListRequest) (*Listing, error) {
	tab, err := r.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	placed, err := placementOf(ctx, root.Doc, tab)
	if err != nil {
		return nil, err
	}
	if placed == nil && request.Boxes {
		return nil, fault.New(fault.NotActionable, "frame %s is not on show, so its elements have no place in a picture", root.Doc.Frame.Label).
			Then("Read it with browser_list or browser_snapshot.")
	}
	listing, err := cdpx.RunMasked[*Listing](ctx, root.Doc, "listElements", request, root.ID, placed)
	if err != nil {
		return nil, err
	}
	if listing == nil {
		return nil, rootGone()
	}
	listing.Frame, listing.View = root.Doc.Frame.Label, boundsOf(tab)
	return listing, nil
}

// rootIn returns the element that confines a reading of d. Its id is 0 if l names none.
func rootIn(ctx context.Context, r *read.Reader, d *read.Document, l locate.Locator) (read.Element, error) {
	if l.IsZero() {
		return read.Element{Doc: d}, nil
	}
	snapshot, err := r.Refresh(ctx)
	if err != nil {
		return read.Element{}, err
	}
	return locate.One(ctx, r, snapshot, l)
}

func rootGone() error {
	return fault.New(fault.StaleRef, "the root element left the page during the call").Then("Repeat the call.")
}

// placement says how a frame's viewport lies in the tab's. Mirrors Placement in placement.js.
type placement struct {
	Matrix [6]float64 `json:"matrix"`
	Width  float64    `json:"width"`
	Height float64    `json:"height"`
}

// placementOf returns nil for a frame that is not on show.
func placementOf(ctx context.Context, d *read.Document, tab read.Viewport) (*placement, error) {
	axes := []cdpx.Point{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 0, Y: 1}}
	for ; d.Outer != nil && len(axes) > 0; d = d.Outer {
		var err error
		if axes, err = cdpx.Run[[]cdpx.Point](ctx, d.Outer, "pointsThrough", d.OwnerID, axes); err != nil {
			return nil, err
		}
	}
	if !d.Frame.IsMain() || len(axes) == 0 {
		return nil, nil
	}
	o, x, y := axes[0], axes[1], axes[2]
	return &placement{Matrix: [6]float64{x.X - o.X, x.Y - o.Y, y.X - o.X, y.Y - o.Y, o.X, o.Y}, Width: tab.Width, Height: tab.Height}, nil
}
