package read

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
)

// Element is a DOM node that a locator led to.
type Element struct {
	Doc     *Document
	ID      int
	Label   string // how messages name it
	Rebound bool   // it took the place of the node that the uid named
	Words   Words  // where in it to point, if not just anywhere
}

// Words are some of an element's text. They mirror Words in types.d.ts.
type Words struct {
	Text string `json:"text"`
	Nth  int    `json:"nth"`  // which of the element's matches, from 0
	Edge string `json:"edge"` // "before" or "after" for the place of a caret, and else empty
}

// Ref returns what the outline knows el by.
func (el Element) Ref() outline.Ref { return outline.Ref{Doc: &el.Doc.Document, ID: el.ID} }

// ElementOf returns the element that a node of the outline stands for.
func (r *Reader) ElementOf(n *outline.Node) Element {
	return Element{Doc: r.DocumentOf(n), ID: n.ID, Label: n.Label()}
}

// Found is an element as the page describes it. It mirrors Found in types.d.ts.
type Found struct {
	ID       int    `json:"id"`
	Role     string `json:"role"`
	Name     string `json:"name"`
	Visible  bool   `json:"visible"`
	Disabled bool   `json:"disabled"`
	Rank     int    `json:"rank"`
	Title    bool   `json:"title"` // it is the text of a heading that does not ask for a click

	Doc *Document `json:"-"`
}

// Identify gives an element of d a uid, if it has none yet.
func (d *Document) Identify(f Found) *outline.Identity {
	d.reader.documents[&d.Document] = d
	return d.reader.UIDs.Adopt(outline.Ref{Doc: &d.Document, ID: f.ID}, f.Role, f.Name)
}

// Element returns an element of d, which messages name by its uid.
func (d *Document) Element(f Found) Element {
	return Element{Doc: d, ID: f.ID, Label: d.Identify(f).Label()}
}

// Node returns el's node in the latest outline, or nil.
func (el Element) Node() *outline.Node { return el.Doc.reader.Latest.At(el.Ref()) }

// FrameContent returns the document that el shows, if el is a frame of the outline.
func (el Element) FrameContent() *Document {
	for _, embed := range el.Doc.embeds {
		if embed.ID == el.ID {
			return el.Doc.reader.ContentOf(embed)
		}
	}
	return nil
}

// Focused returns the element that has the focus, through frames. Its id is 0 if only a document has it.
func (r *Reader) Focused(ctx context.Context) (Element, error) {
	d, err := r.Main(ctx)
	for err == nil {
		var f *Found
		if f, err = cdpx.Run[*Found](ctx, d, "describeFocus"); err != nil || f == nil {
			break
		}
		inner := r.byFrame[r.Page.Frames.ByID(d.frameIDs[f.ID])]
		if inner == nil || inner.IsGone() {
			return d.Element(*f), nil
		}
		d = inner
	}
	return Element{Doc: d}, err
}

// Field is the state of a control that takes a value. It mirrors Field in fields.js.
type Field struct {
	ID       int    `json:"id"`
	Kind     string `json:"kind"`
	Type     string `json:"type"`
	Value    string `json:"value"`
	Secret   bool   `json:"secret"`
	ReadOnly bool   `json:"readonly"`
	Keyed    bool   `json:"keyed"`
	Drawn    bool   `json:"drawn"`
	Partial  bool   `json:"partial"`
	Closed   bool   `json:"closed"`
	Multiple bool   `json:"multiple"`
	Open     bool   `json:"open"`
	Suggests bool   `json:"suggests"`
	Popups   []int  `json:"popups"`

	Terminal    bool `json:"terminal"`
	Focused     bool `json:"focused"`
	Placeholder bool `json:"placeholder"`
}

// Field returns the field that el is, labels or wraps. If there is none, its Kind is empty.
func (el Element) Field(ctx context.Context) (Element, Field, error) {
	return el.asField(cdpx.Run[*Field](ctx, el.Doc, "inspectField", el.ID))
}

// FieldUnless is Field, which it need not ask the page for if the state is known.
func (el Element) FieldUnless(ctx context.Context, known *Field) (Element, Field, error) {
	if known == nil {
		return el.Field(ctx)
	}
	return el.asField(known, nil)
}

// LaterField waits for the results of Field.
type LaterField func(context.Context) (Element, Field, error)

// StartField is Field in two steps, so that many fields can share a round trip.
func (el Element) StartField() LaterField {
	inspected := cdpx.Start[*Field](el.Doc, "inspectField", el.ID)
	return func(ctx context.Context) (Element, Field, error) { return el.asField(inspected(ctx)) }
}

func (el Element) asField(f *Field, err error) (Element, Field, error) {
	switch {
	case err != nil && !el.Doc.MovedOn(err):
		return el, Field{}, err
	case f == nil:
		return el, Field{}, el.Obstacle("gone")
	case f.ID != el.ID:
		el.ID, el.Words = f.ID, Words{}
		if n := el.Node(); n != nil {
			el.Label = n.Label()
		}
	}
	return el, *f, nil
}
