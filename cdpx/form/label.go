package form

import (
	"cmp"
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/values"
)

// The ranks of LabelFit in form.js that matter here.
const (
	exactHintFit = 1 // up to here, the whole label was given
	fragmentFit  = 5 // the label is only part of a word
)

// labelled is a field that a label fits, or the first option of a question that it fits.
type labelled struct {
	read.Found
	Tick     string      `json:"tick"` // radio, checkbox or empty
	Question string      `json:"question"`
	State    *read.Field `json:"state"` // of the likeliest in each document, which saves asking for it
}

func (l labelled) exact() bool { return l.Rank <= exactHintFit }

// A search is the look-up of a label, under way in one document.
type search struct {
	in      *read.Document
	matches cdpx.Later[[]labelled]
}

// searchLabel begins to look in top and its frames.
// Unless anew is set, the page reuses what it worked out for the last label, as far as that still holds.
func searchLabel(top *read.Document, label string, anew bool) (searches []search) {
	for _, d := range top.WithFrames() {
		searches = append(searches, search{d, cdpx.Start[[]labelled](d, "findLabelled", label, anew)})
	}
	return searches
}

// byLabel returns the one field or question that field's label means, in any frame.
func (f *filler) byLabel(ctx context.Context, snapshot *outline.Snapshot, field Entry, anew bool) (labelled, error) {
	searches := f.ahead
	if f.ahead = nil; searches == nil {
		top, err := locate.Document(ctx, f.action.Reader, field.Frame)
		if err != nil {
			return labelled{}, err
		}
		searches = searchLabel(top, field.Label, anew)
	}
	var matches []labelled
	for _, s := range searches {
		inFrame, err := s.matches(ctx)
		if err != nil && !s.in.MovedOn(err) {
			return labelled{}, err
		}
		for _, match := range inFrame {
			if match.Doc = s.in; field.admits(match) {
				matches = append(matches, match)
			}
		}
	}
	if len(matches) == 0 {
		return labelled{}, noSuchLabel(snapshot, field.Label)
	}
	best := slices.MinFunc(matches, field.prefer)
	matches = slices.DeleteFunc(matches, func(match labelled) bool { return field.prefer(best, match) != 0 })
	if len(matches) > 1 && !field.First {
		candidates := make([]read.Found, len(matches))
		for i, match := range matches {
			candidates[i] = match.Found
		}
		return labelled{}, locate.Ambiguous(ctx, snapshot, locate.Locator{Text: field.Label}, candidates)
	}
	return best, nil
}

// admits reports whether match could be what the field means at all.
func (f Entry) admits(match labelled) bool {
	if match.Rank == fragmentFit && !f.First || !match.Visible && !match.exact() {
		return false
	}
	if f.Kind == "radio" || f.Kind == "checkbox" {
		return match.Tick != ""
	}
	return f.Kind == "" || f.Kind == "select" || match.Tick == ""
}

// prefer orders matches, the likeliest first. An exact label wins even while it
// is hidden, or "Address" would go into "Email address".
func (f Entry) prefer(a, b labelled) int {
	_, err := values.Bool(f.text())
	namesOption := err != nil
	misfit := func(l labelled) bool { return l.Tick != "" && (l.Question != "") != namesOption }
	return cmp.Or(
		falseFirst(!a.exact(), !b.exact()), falseFirst(!a.Visible, !b.Visible), a.Rank-b.Rank,
		falseFirst(misfit(a), misfit(b)), falseFirst(a.Disabled, b.Disabled))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func noSuchLabel(snapshot *outline.Snapshot, label string) error {
	const mostConsidered, mostNamed = 20, 3
	next := "Take a snapshot and pass the field's uid."
	near := slices.DeleteFunc(snapshot.Nearest("", label, mostConsidered), func(n *outline.Node) bool { return !outline.IsField(n.Role) })
	if len(near) > 0 {
		next = "The nearest are " + read.ListNodes(near[:min(len(near), mostNamed)]) + "."
	}
	return fault.New(fault.NotFound, "no field has the label %s", outline.Quote(label)).Then("%s", next).Because(locate.ErrAbsent)
}
