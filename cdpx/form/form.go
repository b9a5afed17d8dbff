package form

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// formLimit is when a form without a timeout takes no further field, so that the reply comes before a client gives up.
const formLimit = 40 * time.Second

// Entry is one field of a form and its answer. Label counts only if the Locator is zero.
type Entry struct {
	locate.Locator
	Label  string
	Kind   string   // text, textarea, select, radio, checkbox or contenteditable, if the caller says
	Values []string // one, unless List is set
	List   bool     // Values are all the options to have chosen
	Secret Secret   // entered in place of Values
}

func (f Entry) text() string { return strings.Join(f.Values, ", ") }

// Result is how one field of a form fared.
type Result struct {
	Filled
	Err        error
	Reached    bool // false for the fields after a dialog
	ByQuestion bool // the label named a group, and the value its option
	Unread     bool // it was set, but could not be read back

	parts []formPart
}

// formPart is one element that was set for a field. A group of checkboxes has several.
type formPart struct {
	Filled
	uid    outline.UID // to find it again after a re-render
	option string      // its name within its group
	target place.Target

	inspected read.LaterField // all parts are read back in one round trip
}

// filler is the action that fills a form.
type filler struct {
	action    *action.Action
	results   []Result
	chose     bool                   // the last field was a choice, on which later ones often depend
	waitedOut bool                   // the page has had all its time to show a missing field, and nothing was entered since
	behind    bool                   // the page has changed since it was read
	ahead     []search               // for the next field's label, unless the page has had time to change since
	rows      map[outline.Ref]string // the text around fields with lookalikes, when the form began
}

// FillAll sets the fields in order as one action, and reads them all back once
// the page has reacted. A field that fails does not stop the rest.
func FillAll(ctx context.Context, r *read.Reader, fields []Entry, options action.Options) (action.Outcome, []Result, error) {
	results := make([]Result, len(fields))
	outcome, err := action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		form := &filler{action: a, results: results}
		if err := form.survey(ctx, fields); err != nil {
			return err
		}
		a.AfterSettling = form.finish
		began := time.Now()
		for i, field := range fields {
			if a.Timeout == 0 && time.Since(began) > formLimit {
				results[i] = Result{Reached: true, Err: formTooSlow()}
				continue
			}
			if err := form.catchUp(ctx, field); err != nil {
				return err
			}
			result := &results[i]
			result.Reached = true
			result.Err = form.fillField(ctx, field, result)
			if ctx.Err() != nil {
				result.Err = context.Cause(ctx)
				return result.Err
			}
			if fault.Is(result.Err, fault.BrowserLost) || fault.Is(result.Err, fault.Timeout) {
				return result.Err
			}
			result.Unread, form.waitedOut = result.Err == nil, errors.Is(result.Err, locate.ErrAbsent)
		}
		return nil
	})
	outcome.Targets = targetsOf(results)
	return outcome, results, err
}

func formTooSlow() error {
	return fault.New(fault.Timeout, "not reached within %v", formLimit).Then("Send these fields again.")
}

// fillField sets one field: at once if it is plainly there, and otherwise after
// the page has settled, with the patience of any action.
func (f *filler) fillField(ctx context.Context, field Entry, result *Result) error {
	if field.IsZero() && strings.TrimSpace(field.Label) == "" {
		return fault.New(fault.InvalidArgument, "the entry names no field").Then("Give it a uid, a label or a selector.")
	}
	exact, anew := true, !f.action.Acted
	var state *read.Field // of what was last found, if that came with it
	find := func(snapshot *outline.Snapshot) (read.Element, error) {
		if !field.IsZero() {
			return locate.One(ctx, f.action.Reader, snapshot, field.Locator)
		}
		match, err := f.byLabel(ctx, snapshot, field, anew)
		if err != nil {
			return read.Element{}, err
		}
		el := match.Doc.Element(match.Found)
		exact, result.ByQuestion, state = match.exact(), match.Question != "", match.State
		if !exact && !result.ByQuestion && f.hasSet(el) {
			return read.Element{}, noSuchLabel(snapshot, field.Label)
		}
		return el, nil
	}
	set := func(el read.Element) error { return f.set(ctx, el, state, field, result) }

	el, err := f.findNow(ctx, field, find)
	if err == nil && !exact && f.action.Acted { // a better fit may be on its way
		if err := f.makeWay(ctx); err != nil {
			return err
		}
		el, err = f.findNow(ctx, field, find)
	}
	if err == nil {
		// A missing option may be on its way, unless it was sought in an open list.
		if err = set(el); !read.IsObstacle(err) && (!fault.Is(err, fault.NotFound) || result.Kind == "combobox" || !f.action.Acted) {
			return err
		}
	}
	if f.waitedOut && errors.Is(err, locate.ErrAbsent) {
		return err
	}
	if err := f.makeWay(ctx); err != nil {
		return err
	}
	anew = true
	return f.action.AttemptOn(ctx, find, set)
}

// hasSet reports whether an earlier field of this form went into el.
func (f *filler) hasSet(el read.Element) bool {
	return slices.ContainsFunc(f.results, func(r Result) bool {
		return r.Unread && slices.ContainsFunc(r.parts, func(part formPart) bool { return part.el.Ref() == el.Ref() })
	})
}

// set enters a field's answer into what located is, labels or holds.
func (f *filler) set(ctx context.Context, located read.Element, known *read.Field, field Entry, result *Result) error {
	el, state, err := fieldToFill(ctx, located, known)
	if err != nil {
		return err
	}
	result.Filled, result.parts = Filled{Label: el.Label, Kind: state.Kind}, nil
	if state.Kind == "toggle" {
		result.Kind = tickKind(state)
	}
	f.chose = state.Kind != "text" && state.Kind != "editor"
	if field.Secret != nil {
		result.parts = []formPart{f.partFor(ctx, el, state)}
		return enter(ctx, f.action, &result.parts[0].Filled, state, Typing{Secret: field.Secret})
	}
	if state.Kind == "toggle" || state.Kind == "" || state.Type == "radiogroup" {
		if done, err := f.setGroup(ctx, el, state, field, result); done || err != nil {
			return err
		}
	}
	part := f.partFor(ctx, el, state)
	isList := state.Kind == "select" || state.Kind == "combobox" || state.Suggests && (state.ReadOnly || field.List || field.Kind == "select")
	if isList || state.Suggests && field.Kind == "" && field.text() != "" {
		patience := awaitOptions
		if !isList {
			patience = settleForOptions
		}
		err := choose(ctx, f.action, &part.Filled, state, field.Values, patience)
		if isList || err == nil {
			if state.Kind != "select" {
				result.Kind = "combobox"
			}
			f.chose, result.parts = true, []formPart{part}
			return err
		}
		// A field that suggests nothing of the kind may still take free text.
		if !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.NotActionable) {
			return err
		}
		if _, state, err = el.Field(ctx); err != nil {
			return err
		}
	}
	if len(field.Values) > 1 {
		return fault.New(fault.InvalidArgument, "%s takes one value, not a list", el.Label).Then("Pass a single value.")
	}
	err = enter(ctx, f.action, &part.Filled, state, Typing{Text: field.text()})
	result.parts = []formPart{part}
	return err
}

func (f *filler) partFor(ctx context.Context, el read.Element, state read.Field) formPart {
	part := formPart{Filled: Filled{Label: el.Label, Kind: state.Kind, el: el, former: state.Value}}
	part.target = f.action.Describe(ctx, el, locate.Locator{})
	part.target.Secret = state.Secret
	if n := el.Node(); n != nil {
		part.uid = n.UID
	}
	return part
}

// finish reads the form back, with the last field that was typed in left like the others.
func (f *filler) finish(ctx context.Context) error {
	for _, result := range slices.Backward(f.results) {
		if result.Err == nil && len(result.parts) == 1 && result.parts[0].typedIn {
			return afterLeaving(ctx, f.action, result.parts[0].el, false, f.readBack)
		}
	}
	return f.readBack(ctx)
}

// readBack compares every field that was set with what it holds now.
func (f *filler) readBack(ctx context.Context) error {
	for _, result := range f.results {
		for i := range result.parts {
			result.parts[i].inspected = result.parts[i].el.StartField()
		}
	}
	for i := range f.results {
		result := &f.results[i]
		if result.Err != nil {
			continue
		}
		var ticked []string
		unread := false
		for _, part := range result.parts {
			err := f.readPart(ctx, &part)
			if unread = read.IsObstacle(err); unread {
				break
			} else if err != nil {
				return err
			}
			result.Altered, result.refused = result.Altered || part.Altered, result.refused || part.refused
			result.Value, result.Length = part.Value, part.Length
			if part.option != "" {
				if part.Value == "true" {
					ticked = append(ticked, part.option)
				}
				result.Value, result.Length = strings.Join(ticked, ", "), 0
			}
		}
		if result.Unread = unread; result.refused {
			result.Err = refusal(result.Filled)
		}
	}
	return nil
}

func refusal(filled Filled) error {
	next := "Read the changes before you try another value: the page may say why, or may have acted on this one and reset the field."
	if filled.Kind == "text" && filled.Length == 0 {
		next += " If the field only searches a list, use browser_select_option."
	}
	return fault.New(fault.NotActionable, "the page refused the value for %s", filled.Label).Then("%s", next)
}

// readPart verifies one element, or the one that a re-render put in its place. An obstacle means that neither is there.
func (f *filler) readPart(ctx context.Context, part *formPart) error {
	_, state, err := part.inspected(ctx)
	if read.IsObstacle(err) {
		snapshot, lookErr := f.action.Look(ctx)
		if lookErr != nil {
			return lookErr
		}
		if successor, stale := f.action.Reader.ByUID(ctx, snapshot, part.uid.String()); stale == nil {
			part.el, state, err = successor.Field(ctx)
		}
	}
	if err != nil {
		return err
	}
	return compare(ctx, f.action, &part.Filled, state)
}

// targetsOf returns the elements that were set for the fields that succeeded.
func targetsOf(results []Result) (targets []place.Target) {
	for i, result := range results {
		if result.Err != nil {
			continue
		}
		for _, part := range result.parts {
			target := part.target
			target.Field, target.Chosen = i, part.Kind == "select" || part.chosen != nil
			if part.Kind == "toggle" {
				target.Checked = new(part.wanted == "true")
			}
			targets = append(targets, target)
		}
	}
	return targets
}
