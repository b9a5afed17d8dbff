package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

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

// MaskOf returns the mask that ctx carries, if there is anything to hide.
func MaskOf(ctx context.Context) (Mask, bool) {
	if current, ok := ctx.Value(maskKey{}).(func() (Mask, bool)); ok {
		return current()
	}
	return nil, false
}

// RunMasked is Run for a function whose result is the page's own text.
func RunMasked[T any](ctx context.Context, in Runner, function string, args ...any) (result T, err error) {
	mask, masking := MaskOf(ctx)
	if !masking {
		return Run[T](ctx, in, function, args...)
	}
	raw, err := Run[jsonv2.Value](ctx, in, function, args...)
	if err == nil && len(raw) > 0 {
		err = jsonv2.Unmarshal(mask.JSON(raw), &result, jsonv2.AllowInvalidUTF8(true))
	}
	return result, err
}
