package form

import (
	"context"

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
	if !l.IsZero() {
		err = a.Attempt(ctx, l, func(located read.Element) (err error) {
			if el, f, err = located.Field(ctx); err != nil {
				return err
			}
			return a.Focus(ctx, el, f, "end")
		})
		return el, f, err
	}
	if el, err = a.BeginAtFocus(ctx); err != nil {
		return el, f, err
	}
	if el.ID == 0 {
		return el, f, fault.New(fault.InvalidArgument, "nothing has the focus, so the text would go nowhere").
			Then("Pass the uid of the field to type into.")
	}
	return el.Field(ctx)
}

func submit(ctx context.Context, a *action.Action) error {
	if err := a.AwaitReaction(ctx); err != nil {
		return err
	}
	return a.PressNamed(ctx, nil, "Enter")
}
