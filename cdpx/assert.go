package cdpx

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
)

// longestSeen bounds the page's text in a failed assertion.
const longestSeen = 300

// Expectation is what must hold at one moment. Whatever is unset is not checked.
type Expectation struct {
	URL   string // see place.URLFits
	Text  string // part of what the element, or else the page, shows
	Value *string
	Count *int // of the elements that show
}

// Assert waits until the page, and the element that l names if any, are as expected.
func (p *Page) Assert(ctx context.Context, l Locator, want Expectation, options ActionOptions) (Outcome, error) {
	return p.act(ctx, options, func(ctx context.Context, a *action) error {
		for deadline := time.Now().Add(a.patience()); ; {
			snapshot, err := a.look(ctx)
			if err != nil {
				return err
			}
			err = a.meets(ctx, snapshot, l, want)
			if unmet := fault.Is(err, fault.Assertion) || errors.Is(err, errAbsent) || isObstacle(err); !unmet {
				return err
			}
			if time.Now().After(deadline) {
				if blocked, ok := errors.AsType[*obstacle](err); ok {
					return blocked.explain(a.patience())
				}
				failure := fault.From(err)
				return fault.New(failure.Code, "after %v, %s", a.patience(), failure.Message).Then("%s", failure.Next).Because(err)
			}
			if err := a.nextChange(ctx, nil, recheckAfter); err != nil {
				return err
			}
		}
	})
}

func unmet(format string, args ...any) *fault.Error {
	return fault.New(fault.Assertion, format, args...).Then("If the page is wrong, report that; do not loosen the check. If it is only slow, raise timeoutMs.")
}

func seen(text string) string { return outline.Quote(outline.Shorten(text, longestSeen)) }

func (a *action) meets(ctx context.Context, snapshot *outline.Snapshot, l Locator, want Expectation) error {
	if address := a.Info().URL; want.URL != "" && !place.URLFits(want.URL, address) {
		return unmet("the address is %s, not %s", seen(address), seen(want.URL))
	}
	text := strings.Join(strings.Fields(want.Text), " ")
	if l.IsZero() {
		if text != "" && !strings.Contains(snapshot.Root.PlainText(), text) {
			return unmet("the page does not show %s", seen(text)).Because(nearestTo(snapshot, &place.Locator{Text: text}))
		}
		return nil
	}
	if want.Count != nil {
		if err := a.meetsCount(ctx, snapshot, l, *want.Count); err != nil || text == "" && want.Value == nil {
			return err
		}
	}
	el, err := a.locate(ctx, snapshot, l)
	if err == nil && text != "" {
		err = a.meetsText(ctx, snapshot, el, text)
	}
	if err == nil && want.Value != nil {
		err = a.meetsValue(ctx, el, *want.Value)
	}
	if err == nil {
		a.outcome.Touches = []Touch{a.touch(ctx, el, l)}
	}
	return err
}

func (a *action) meetsCount(ctx context.Context, snapshot *outline.Snapshot, l Locator, want int) error {
	matches, err := a.search(ctx, snapshot, l, false)
	if count := len(slices.DeleteFunc(matches, func(f found) bool { return !f.Visible })); err == nil && count != want {
		return unmet("the count of %s is %d, not %d", l, count, want).Because(nearestTo(snapshot, l.Place))
	}
	return err
}

func (a *action) meetsText(ctx context.Context, snapshot *outline.Snapshot, el element, want string) (err error) {
	var shown string
	if n := nodeAt(snapshot, el.ref()); n != nil {
		shown = n.PlainText()
	} else if shown, err = runMasked[string](ctx, el.doc, "textOnShow", el.id); err != nil {
		return err
	}
	if !strings.Contains(shown, want) {
		return unmet("%s shows %s, which lacks %s", el.label, seen(shown), seen(want))
	}
	return nil
}

func (a *action) meetsValue(ctx context.Context, located element, want string) error {
	el, f, err := a.fieldAt(ctx, located)
	switch {
	case err != nil:
		return err
	case f.Kind == "":
		return fault.New(fault.InvalidArgument, "%s is no field, so it has no value", el.label).Then("Check its text instead.")
	case f.Secret:
		return fault.New(fault.Permission, "%s is a field for a secret, whose value is never read out", el.label).Then("Check what follows submitting it instead.")
	case f.Value != want:
		if mask, ok := maskOf(ctx); ok {
			f.Value = mask.Text(f.Value) // before it is shortened
		}
		return unmet("%s holds %s, not %s", el.label, seen(f.Value), seen(want))
	}
	return nil
}
