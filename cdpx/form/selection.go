package form

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

const (
	// longestSelected bounds the text to select, from which the page makes a regular expression.
	longestSelected = 2000
	mostListedLines = 8
	contextChars    = 40
)

// Selection says which words to select.
type Selection struct {
	Text       string
	Caret      string // "before" or "after" to put the caret there instead
	Occurrence int    // which of several, from 1; zero if there must be just one
}

// occurrence is one place where the words stand, in the field, editor or block that holds them. It mirrors occurrenceOf in selection.js.
type occurrence struct {
	read.Found
	Nth      int    `json:"nth"`
	Exact    bool   `json:"exact"`
	Editable bool   `json:"editable"`
	Focused  bool   `json:"focused"`
	Line     string `json:"line"` // with the words between « and »
}

// excerpt returns the words with a few more on each side.
func (o occurrence) excerpt() string {
	before, rest, _ := strings.Cut(o.Line, "«")
	words, after, _ := strings.Cut(rest, "»")
	if runes := []rune(before); len(runes) > contextChars {
		before = "…" + string(runes[len(runes)-contextChars:])
	}
	return before + "«" + outline.Shorten(words, 2*contextChars) + "»" + outline.Shorten(after, contextChars)
}

// selector is the action that selects words.
type selector struct {
	Selection
	action *action.Action
	paged  bool // the editor has been searched beyond the lines that it drew at first
	found  occurrence
}

// SelectText selects words in the element that l names or, if l names none, anywhere on the page. It returns them in their line.
func SelectText(
	ctx context.Context, r *read.Reader, l locate.Locator, want Selection, options action.Options,
) (action.Outcome, string, error) {
	want.Text = strings.Join(strings.Fields(want.Text), " ")
	if count := len([]rune(want.Text)); count == 0 || count > longestSelected {
		return action.Outcome{}, "", fault.New(fault.InvalidArgument, "text has %d characters", count).
			Then("Pass from 1 to %d. Control+a selects all of a field.", longestSelected)
	}
	s := selector{Selection: want}
	outcome, err := action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		s.action = a
		selectIn := func(scope read.Element) error { return s.selectIn(ctx, scope) }
		if !l.IsZero() {
			return a.Attempt(ctx, l, selectIn)
		}
		return a.AttemptOn(ctx, func(*outline.Snapshot) (read.Element, error) {
			d, err := locate.Document(ctx, r, l.Frame)
			return read.Element{Doc: d, Label: "the page"}, err
		}, selectIn)
	})
	return outcome, s.found.excerpt(), err
}

func (s *selector) selectIn(ctx context.Context, scope read.Element) (err error) {
	if s.found, err = s.find(ctx, scope); err != nil {
		return err
	}
	el := s.found.Doc.Element(s.found.Found)
	if el.Ref() != scope.Ref() {
		s.action.NameHit(ctx, el)
	}
	var f read.Field
	if s.found.Editable {
		if el, f, err = el.Field(ctx); err != nil {
			return err
		}
	}
	el.Words = read.Words{Text: s.Text, Nth: s.found.Nth, Edge: s.Caret}
	if s.paged {
		s.action.Note("%s draws only some of its lines, so this is the first occurrence that paging came to.", el.Label)
	}
	if f.Drawn {
		return s.clickEdges(ctx, el)
	}
	return s.setSelection(ctx, el)
}

// find returns the one occurrence that is meant. Of several, that is the one in the field that has the focus.
func (s *selector) find(ctx context.Context, scope read.Element) (occurrence, error) {
	all, err := s.occurrences(ctx, scope)
	if err == nil && len(all) == 0 && scope.ID != 0 {
		all, err = s.seekInField(ctx, scope)
	}
	focused := slices.DeleteFunc(slices.Clone(all), func(o occurrence) bool { return !o.Focused })
	switch {
	case err != nil:
		return occurrence{}, err
	case len(all) == 0:
		return occurrence{}, fault.New(fault.NotFound, "%s does not show %s as whole words", scope.Label, outline.Quote(s.Text)).
			Then("Pass words just as a snapshot shows them. For a long code editor, pass its uid too.").Because(locate.ErrAbsent)
	case s.Occurrence > 0 && s.Occurrence <= len(all):
		return all[s.Occurrence-1], nil
	case s.Occurrence == 0 && len(all) == 1:
		return all[0], nil
	case s.Occurrence == 0 && len(focused) == 1:
		return focused[0], nil
	}
	return occurrence{}, s.ambiguous(scope, all)
}

func (s *selector) ambiguous(scope read.Element, all []occurrence) error {
	var lines []string
	for i, o := range all[:min(len(all), mostListedLines)] {
		lines = append(lines, fmt.Sprintf("%d: %s", i+1, outline.Quote(o.excerpt())))
	}
	code := fault.Ambiguous
	if s.Occurrence > 0 {
		code = fault.NotFound
	}
	return fault.New(code, "%s has %d of %s; %s", scope.Label, len(all), outline.Quote(s.Text), strings.Join(lines, "; ")).
		Then("Repeat the call with occurrence set to the number of the one you mean.")
}

// occurrences lists those in an element, or in a document and its frames. Those in the same letter case beat the rest.
func (s *selector) occurrences(ctx context.Context, scope read.Element) (all []occurrence, err error) {
	if inner := scope.FrameContent(); inner != nil {
		scope = read.Element{Doc: inner}
	}
	documents := []*read.Document{scope.Doc}
	if scope.ID == 0 {
		documents = scope.Doc.WithFrames()
	}
	for _, d := range documents {
		found, err := cdpx.RunMasked[[]occurrence](ctx, d, "occurrencesOf", scope.ID, s.Text)
		if err != nil && !d.MovedOn(err) {
			return nil, err
		}
		for _, o := range found {
			o.Doc = d
			all = append(all, o)
		}
	}
	if slices.ContainsFunc(all, func(o occurrence) bool { return o.Exact }) {
		all = slices.DeleteFunc(all, func(o occurrence) bool { return !o.Exact })
	}
	return all, nil
}

// setSelection sets the browser's own selection, which a rich editor follows. A click could land on a link.
func (s *selector) setSelection(ctx context.Context, el read.Element) error {
	a, words := s.action, el.Words
	el.Words.Edge = ""
	if _, err := a.AimAt(ctx, el, s.found.Editable); err != nil {
		return err
	}
	if err := a.Begin(ctx, el); err != nil {
		return err
	}
	a.Acted = true
	if s.found.Editable && !s.found.Focused {
		if err := a.Focus(ctx, el, read.Field{}, ""); err != nil {
			return err
		}
		if err := a.AwaitReaction(ctx); err != nil { // an editor may put its last selection back
			return err
		}
	}
	if there, err := cdpx.Run[bool](ctx, el.Doc, "selectWords", el.ID, words); err != nil || !there {
		return cmp.Or(err, el.Obstacle("gone"))
	}
	a.AfterSettling = func(ctx context.Context) error { return s.verify(ctx, el) }
	return nil
}

func (s *selector) verify(ctx context.Context, el read.Element) error {
	selected, err := cdpx.Run[string](ctx, el.Doc, "selectedText")
	if err != nil || s.Caret != "" && selected == "" || s.Caret == "" && selected != "" && significant(selected) == significant(s.Text) {
		return err
	}
	return fault.New(fault.NotActionable, "the page did not keep the selection of %s", outline.Quote(s.Text)).
		Then("Double-click a word by its text, or move the caret with browser_press.")
}
