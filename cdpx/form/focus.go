package form

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

func holdsText(f read.Field) bool { return f.Kind == "text" || f.Kind == "editor" }

// focusField gives el the keyboard, and returns what has it then: el, or the field that el turns into once it is focused or clicked.
func focusField(ctx context.Context, a *action.Action, el read.Element, f read.Field, caret string) (read.Element, read.Field, error) {
	before := a.Reader.Latest
	focus, err := a.OfferFocus(ctx, el, f, caret)
	if err != nil {
		return el, f, err
	}
	if focus.Answered && (f.Value == "" || !holdsText(f)) { // the page may yet put another field in its place
		if err := el.Doc.Do(ctx, "nextFrame"); err != nil {
			return el, f, err
		}
		_, now, err := el.Field(ctx)
		if read.IgnoreObstacle(err) != nil {
			return el, f, err
		}
		focus.Taken = now.Focused
	}
	if focus.Taken && (!f.Placeholder || f.Focused && holdsText(f)) {
		return el, f, nil
	}
	if !focus.Taken && focus.Moved {
		if heir, state, err := heirOf(ctx, a, el, before, caret); err != nil || heir.ID != 0 {
			return heir, state, err
		}
	}
	// An editor with a hidden field also focuses that when it is clicked.
	if err := a.Click(ctx, el, action.Press{}); err != nil {
		return el, f, err
	}
	heir, state, err := heirOf(ctx, a, el, before, caret)
	if err == nil && heir.ID == 0 {
		return el, f, lostFocus(ctx, a, el)
	}
	return heir, state, err
}

// heirOf returns the field that has the focus once the page has reacted, if that is el or stands in for it. Otherwise its id is 0.
func heirOf(
	ctx context.Context, a *action.Action, el read.Element, before *outline.Snapshot, caret string,
) (heir read.Element, state read.Field, err error) {
	if err := a.AwaitReaction(ctx); err != nil {
		return heir, state, err
	}
	if _, err := a.Look(ctx); err != nil {
		return heir, state, err
	}
	focused, err := a.Reader.Focused(ctx)
	if err != nil || focused.ID == 0 {
		return heir, state, err
	}
	heir, state, err = focused.Field(ctx)
	switch {
	case err != nil:
		return read.Element{}, state, err
	case heir.Ref() != el.Ref() && (!holdsText(state) || !state.Focused || before.At(heir.Ref()) != nil && !state.Drawn):
		return read.Element{}, state, nil // a field that was there all along is another one
	case heir.Ref() != el.Ref():
		a.NameHit(ctx, heir)
		a.NoteIfSecret(state)
	}
	if err := a.Begin(ctx, heir); err != nil {
		return heir, state, err
	}
	return heir, state, heir.Doc.Do(ctx, "focusOn", heir.ID, caret)
}

func lostFocus(ctx context.Context, a *action.Action, el read.Element) error {
	focused, err := a.Reader.Focused(ctx)
	if err != nil {
		return err
	}
	if n := focused.Node(); n == nil || !outline.IsField(n.Role) {
		return action.Unfocusable(el)
	}
	return fault.New(fault.NotActionable, "%s does not take the keyboard focus, which is on %s", el.Label, focused.Label).
		Then("Pass that uid if it is the field you mean.")
}

// afterLeaving runs check while a field is without the focus, since many pages take, format or refuse a value only then.
// The field gets the focus back, so that a key that follows still reaches it.
func afterLeaving(ctx context.Context, a *action.Action, el read.Element, keepSuggestions bool, check func(context.Context) error) error {
	left, err := cdpx.Run[action.Focusing](ctx, el.Doc, "leaveField", el.ID, keepSuggestions)
	if err := el.Doc.IgnoreMovedOn(err); err != nil {
		return err
	}
	if left.Answered || left.Moved && (a.Page.Requests.Pending() || a.Page.Loading.State().Leaving()) {
		if err := a.Settle(ctx); err != nil {
			return err
		}
	}
	if err := check(ctx); err != nil || !left.Moved {
		return err
	}
	back, err := cdpx.Run[action.Focusing](ctx, el.Doc, "returnToField", el.ID)
	if err != nil || !back.Answered {
		return el.Doc.IgnoreMovedOn(err)
	}
	return a.AwaitReaction(ctx)
}
