package form

import (
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// longestTyped bounds the characters sent key by key, at a few milliseconds each.
const longestTyped = 5000

// Typing describes text to enter.
type Typing struct {
	Text   string
	Secret Secret // entered in place of Text; for Fill only
	Clear  bool   // empty the field first
	Submit bool   // press Enter afterwards
}

// Type sends text key by key to an element, or to whatever has the focus if l is zero.
func Type(ctx context.Context, r *read.Reader, l locate.Locator, typing Typing, options action.Options) (action.Outcome, error) {
	if count := len([]rune(typing.Text)); count > longestTyped {
		return action.Outcome{}, fault.New(fault.InvalidArgument,
			"%d characters are too many to type key by key; the limit is %d", count, longestTyped).
			Then("Use browser_fill, which enters any amount at once.")
	}
	return action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		el, f, err := focusForTyping(ctx, a, l)
		if err != nil {
			return err
		}
		a.NoteIfSecret(f)
		if typing.Clear && (f.Value != "" || f.Drawn) {
			if err := clearField(ctx, a, el, f); err != nil {
				return err
			}
		}
		if err := a.TypeText(ctx, el.Doc, typing.Text); err != nil || !typing.Submit {
			return err
		}
		return submit(ctx, a)
	})
}

func focusForTyping(ctx context.Context, a *action.Action, l locate.Locator) (el read.Element, f read.Field, err error) {
	if l.IsZero() {
		return fieldWithFocus(ctx, a)
	}
	err = a.Attempt(ctx, l, func(located read.Element) (err error) {
		if el, f, err = located.Field(ctx); err != nil {
			return err
		}
		if el, f, err = focusField(ctx, a, el, f, "end"); err == nil && isPressed(f) {
			return notAField(el)
		}
		return err
	})
	return el, f, err
}

// isPressed reports whether f is a control that a space would set off, and that has no use for letters.
func isPressed(f read.Field) bool {
	isButton := f.Kind == "" && slices.Contains([]string{"button", "submit", "reset", "link", "tab"}, f.Type)
	return isButton || f.Kind == "toggle" || f.Kind == "file"
}

// fieldWithFocus returns the field that has the focus. Anywhere else, a page may take each key for a shortcut.
func fieldWithFocus(ctx context.Context, a *action.Action) (read.Element, read.Field, error) {
	focused, err := a.BeginAtFocus(ctx)
	if err != nil {
		return focused, read.Field{}, err
	}
	if focused.ID == 0 {
		return focused, read.Field{}, fault.New(fault.InvalidArgument, "nothing has the focus, so the text would go nowhere").
			Then("Pass the uid of the field to type into.")
	}
	el, f, err := focused.Field(ctx)
	isCell := f.Type == "gridcell" // typing starts to edit it
	switch {
	case err != nil:
		return el, f, err
	case !f.Focused || isPressed(f) || f.Kind == "" && !isCell:
		return el, f, fault.New(fault.NotActionable, "the focus is on %s, which is no field", focused.Label).
			Then("Pass the uid of what to type into. For a shortcut, use browser_press.")
	case f.ReadOnly && !f.Suggests:
		return el, f, action.ReadOnly(el)
	}
	a.NameHit(ctx, el)
	return el, f, nil
}

func submit(ctx context.Context, a *action.Action) error {
	if err := a.AwaitReaction(ctx); err != nil {
		return err
	}
	return a.PressNamed(ctx, nil, "Enter")
}
