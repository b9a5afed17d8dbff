// Package locate finds the element or frame that a caller names, or says why there is not just one.
package locate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// mostCandidates bounds the elements that an error lists.
const mostCandidates = 8

// ErrAbsent is the cause when a locator fits nothing yet. An action waits for it.
var ErrAbsent = errors.New("nothing matches")

// Locator names an element by the first of UID, Listed, Place, Selector and Text that is set.
// Beside a Place, Text says which of the element's words are meant.
type Locator struct {
	UID      string
	Listed   int // the id of an item of the latest list
	Place    *place.Place
	Selector string
	Text     string
	Exact    bool // Text must be the whole text, in the same case
	Stem     bool // the last word of Text may go on
	First    bool // of several matches take the first, rather than fail; Text may then be any part of a word
	ToClick  bool // a button beats the heading that has its Text
	Frame    Frame
}

// IsZero reports whether l names no element.
func (l Locator) IsZero() bool {
	return l.UID == "" && l.Listed == 0 && l.Place == nil && l.Selector == "" && l.Text == ""
}

// String returns l as messages name it.
func (l Locator) String() string {
	switch {
	case l.UID != "":
		return l.UID
	case l.Place != nil:
		return l.Place.String()
	case l.Selector != "":
		return "selector " + outline.Quote(l.Selector)
	}
	return "text " + outline.Quote(l.Text)
}

// One returns the one element that l means in the page as snapshot shows it.
func One(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l Locator) (read.Element, error) {
	if l.UID != "" {
		return r.ByUID(ctx, snapshot, l.UID)
	}
	if l.Listed != 0 {
		if l.Listed < 0 || l.Listed > len(r.List.Items) {
			return read.Element{}, fault.New(fault.StaleRef, "the latest list has no element %d", l.Listed).
				Then("Call browser_list again, or pass a uid.")
		}
		return r.ByUID(ctx, snapshot, r.List.Items[l.Listed-1].String())
	}
	if l.Place != nil {
		el, err := byPlace(ctx, r, snapshot, l.Place)
		el.Words.Text = l.words()
		return el, err
	}
	if l.IsZero() {
		return read.Element{}, fault.New(fault.InvalidArgument, "the call names no element").Then("Pass the uid from the outline.")
	}
	matches, err := All(ctx, r, snapshot, l, false)
	if err != nil {
		return read.Element{}, err
	}
	matches = shownOrElseHidden(matches)
	if l.ToClick && !l.First {
		matches = buttonOverTitles(matches)
	}
	switch {
	case len(matches) == 0:
		return read.Element{}, absent(snapshot, l)
	case len(matches) > 1 && !l.First:
		return read.Element{}, Ambiguous(ctx, snapshot, l, matches)
	case matches[0].ID == 0:
		return read.Element{}, fault.New(fault.NotActionable, "the %s is in a PDF, whose viewer does not say where it draws it", l).
			Then("Take a screenshot, and use browser_click_at.")
	}
	el := matches[0].Doc.Element(matches[0])
	if l.Selector == "" {
		el.Words.Text = l.words()
	}
	return el, nil
}

// words returns l's text with single spaces.
func (l Locator) words() string { return strings.Join(strings.Fields(l.Text), " ") }

func shownOrElseHidden(matches []read.Found) []read.Found {
	if shown := slices.DeleteFunc(slices.Clone(matches), func(f read.Found) bool { return !f.Visible }); len(shown) > 0 {
		return shown
	}
	return matches
}

// buttonOverTitles leaves the button of a form that is titled with the same words, such as "Sign in".
func buttonOverTitles(matches []read.Found) []read.Found {
	rest := slices.DeleteFunc(slices.Clone(matches), func(f read.Found) bool { return f.Title })
	if len(rest) == 1 && rest[0].Role == "button" {
		return rest
	}
	return matches
}

// All returns what l's selector or text fits. Of texts, only the best kind of match counts.
func All(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l Locator, hiddenToo bool) ([]read.Found, error) {
	if l.Place != nil {
		return AtPlace(ctx, r, snapshot, l.Place)
	}
	top, err := Document(ctx, r, l.Frame)
	if err != nil {
		return nil, err
	}
	if l.Selector != "" {
		return bySelector(ctx, top, l.Selector)
	}
	return byText(ctx, r, snapshot, top, l, hiddenToo)
}

func absent(snapshot *outline.Snapshot, l Locator) error {
	next := "Look for it with browser_take_snapshot and a query."
	if near := snapshot.Nearest("", l.Text, 3); l.Selector == "" && len(near) > 0 {
		next = "The nearest are " + read.ListNodes(near) + "."
	}
	return fault.New(fault.NotFound, "nothing on the page matches the %s", l).Then("%s", next).Because(ErrAbsent)
}

// Ambiguous is the failure of a locator that fits all of matches.
func Ambiguous(ctx context.Context, snapshot *outline.Snapshot, l Locator, matches []read.Found) error {
	labels := candidates(ctx, snapshot, matches)
	if more := len(matches) - len(labels); more > 0 {
		labels = append(labels, fmt.Sprintf("and %d or more others", more))
	}
	return fault.New(fault.Ambiguous, "the %s fits several elements: %s", l, strings.Join(labels, "; ")).
		Then("Repeat the call with the uid of the one you mean.")
}

// candidates names the first few of matches for a message.
func candidates(ctx context.Context, snapshot *outline.Snapshot, matches []read.Found) (labels []string) {
	for _, match := range matches[:min(len(matches), mostCandidates)] {
		labels = append(labels, match.Doc.Offer(ctx, snapshot, match))
	}
	return labels
}
