package form

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// Secret is a value that only some origins may be given.
type Secret interface {
	Reveal(origin string) (string, error)
}

// enterSecret replaces a field's text, if its own document's origin may have the secret.
//
// The browser gives key events and Input.insertText to whichever frame has the focus
// when they arrive. So the text goes to that document alone, in a call that dies with it.
func enterSecret(ctx context.Context, a *action.Action, el read.Element, f read.Field, secret Secret) (string, error) {
	origin, err := cdpx.Run[string](ctx, el.Doc, "documentOrigin")
	if err != nil {
		return "", err
	}
	value, err := secret.Reveal(origin)
	if err != nil {
		return "", err
	}
	if f.Kind != "text" {
		return "", fault.New(fault.NotActionable, "%s is not a plain text or password field, so it cannot hide a secret", el.Label).
			Then("Pass the uid of such a field, or ask the user to enter the value.")
	}
	if err := a.Focus(ctx, el, f, "all"); err != nil {
		return "", err
	}
	a.Acted = true
	took, err := cdpx.Run[bool](ctx, el.Doc, "insertSecret", el.ID, origin, value)
	switch {
	case err != nil:
		return "", err
	case !took:
		return "", fault.New(fault.NotActionable, "the page moved the focus away from %s, so the secret was not entered", el.Label).
			Then("Take a snapshot to see what has the focus, and repeat the call.")
	case f.Keyed: // it notices nothing but keys
		return value, a.PressNamed(ctx, nil, "End")
	}
	return value, nil
}
