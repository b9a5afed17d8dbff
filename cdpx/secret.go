package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

// Secret is a value that only some origins may be given.
type Secret interface {
	Reveal(origin string) (string, error)
}

// Mask hides secrets in what is read from a page.
type Mask interface {
	Text(string) string
	JSON([]byte) []byte
}

type maskKey struct{}

// Masking returns a context under which a page's text is masked as it is
// read, and so before anything can search, page or shorten it. current reports false while there is nothing to hide.
func Masking(ctx context.Context, current func() (Mask, bool)) context.Context {
	return context.WithValue(ctx, maskKey{}, current)
}

func maskOf(ctx context.Context) (Mask, bool) {
	if current, ok := ctx.Value(maskKey{}).(func() (Mask, bool)); ok {
		return current()
	}
	return nil, false
}

// runMasked is run for a function whose result is the page's own text.
func runMasked[T any](ctx context.Context, d *document, function string, args ...any) (result T, err error) {
	mask, masking := maskOf(ctx)
	if !masking {
		return run[T](ctx, d, function, args...)
	}
	raw, err := run[jsonv2.Value](ctx, d, function, args...)
	if err == nil && len(raw) > 0 {
		err = jsonv2.Unmarshal(mask.JSON(raw), &result, jsonv2.AllowInvalidUTF8(true))
	}
	return result, err
}

func maskTree(ctx context.Context, tree *outline.Node) {
	mask, masking := maskOf(ctx)
	if !masking {
		return
	}
	for n := range tree.All() {
		n.Name, n.Href = mask.Text(n.Name), mask.Text(n.Href)
		if s := n.States; s != nil {
			s.Value, s.Placeholder, s.Problem = mask.Text(s.Value), mask.Text(s.Placeholder), mask.Text(s.Problem)
		}
	}
}

// enterSecret replaces a field's text, if its own document's origin may have the secret.
//
// The browser gives key events and Input.insertText to whichever frame has the focus
// when they arrive. So the text goes to that document alone, in a call that dies with it.
func (a *action) enterSecret(ctx context.Context, el element, f field, secret Secret) (string, error) {
	origin, err := run[string](ctx, el.doc, "documentOrigin")
	if err != nil {
		return "", err
	}
	value, err := secret.Reveal(origin)
	if err != nil {
		return "", err
	}
	if f.Kind != "text" {
		return "", fault.New(fault.NotActionable, "%s is not a plain text or password field, so it cannot hide a secret", el.label).
			Then("Pass the uid of such a field, or ask the user to enter the value.")
	}
	if err := a.focus(ctx, el, f, "all"); err != nil {
		return "", err
	}
	a.acted = true
	took, err := run[bool](ctx, el.doc, "insertSecret", el.id, origin, value)
	switch {
	case err != nil:
		return "", err
	case !took:
		return "", fault.New(fault.NotActionable, "the page moved the focus away from %s, so the secret was not entered", el.label).
			Then("Take a snapshot to see what has the focus, and repeat the call.")
	case f.Keyed: // it notices nothing but keys
		return value, a.pressNamed(ctx, nil, "End")
	}
	return value, nil
}

// enterTyping is enter for text that may be a secret.
func (a *action) enterTyping(ctx context.Context, el element, f field, typing Typing) (string, error) {
	if typing.Secret != nil {
		return a.enterSecret(ctx, el, f, typing.Secret)
	}
	return a.enter(ctx, el, f, typing.Text)
}
