package action

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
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
func Assert(ctx context.Context, r *read.Reader, l locate.Locator, want Expectation, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.waitUntil(ctx, func(snapshot *outline.Snapshot) error {
			err := meets(ctx, a, snapshot, l, want)
			if blocked, ok := errors.AsType[*read.ObstacleError](err); ok {
				return &read.NotYetError{Reason: blocked.Explain(a.patience())}
			}
			if fault.Is(err, fault.Assertion) || errors.Is(err, locate.ErrAbsent) {
				return &read.NotYetError{Reason: fault.Prefixed("after "+a.patience().String()+", ", err)}
			}
			return err
		})
	})
}

func unmet(format string, args ...any) *fault.Error {
	return fault.New(fault.Assertion, format, args...).
		Then("If the page is wrong, report that; do not loosen the check. If it is only slow, raise timeoutMs.")
}

func seen(text string) string { return outline.Quote(outline.Shorten(text, longestSeen)) }

func meets(ctx context.Context, a *Action, snapshot *outline.Snapshot, l locate.Locator, want Expectation) error {
	if address := a.Page.Info().URL; want.URL != "" && !place.URLFits(want.URL, address) {
		return unmet("the address is %s, not %s", seen(address), seen(want.URL))
	}
	text := strings.Join(strings.Fields(want.Text), " ")
	if l.IsZero() {
		if text != "" && !strings.Contains(snapshot.Root.PlainText(), text) {
			return unmet("the page does not show %s", seen(text)).Because(locate.NearestTo(snapshot, &place.Place{Text: text}))
		}
		return nil
	}
	if want.Count != nil {
		if err := meetsCount(ctx, a, snapshot, l, *want.Count); err != nil || text == "" && want.Value == nil {
			return err
		}
	}
	el, err := locate.One(ctx, a.Reader, snapshot, l)
	if err == nil && text != "" {
		err = meetsText(ctx, snapshot, el, text)
	}
	if err == nil && want.Value != nil {
		err = meetsValue(ctx, el, *want.Value)
	}
	if err == nil {
		a.outcome.Targets = []place.Target{a.Describe(ctx, el, l)}
	}
	return err
}

func meetsCount(ctx context.Context, a *Action, snapshot *outline.Snapshot, l locate.Locator, want int) error {
	matches, err := locate.All(ctx, a.Reader, snapshot, l, false)
	if count := len(slices.DeleteFunc(matches, func(f read.Found) bool { return !f.Visible })); err == nil && count != want {
		return unmet("the count of %s is %d, not %d", l, count, want).Because(locate.NearestTo(snapshot, l.Place))
	}
	return err
}

func meetsText(ctx context.Context, snapshot *outline.Snapshot, el read.Element, want string) (err error) {
	var shown string
	if n := snapshot.At(el.Ref()); n != nil {
		shown = n.PlainText()
	} else if shown, err = cdpx.RunMasked[string](ctx, el.Doc, "textOnShow", el.ID); err != nil {
		return err
	}
	if !strings.Contains(shown, want) {
		return unmet("%s shows %s, which lacks %s", el.Label, seen(shown), seen(want))
	}
	return nil
}

func meetsValue(ctx context.Context, located read.Element, want string) error {
	el, f, err := located.Field(ctx)
	switch {
	case err != nil:
		return err
	case f.Kind == "":
		return fault.New(fault.InvalidArgument, "%s is no field, so it has no value", el.Label).Then("Check its text instead.")
	case f.Secret:
		return fault.New(fault.Permission, "%s is a field for a secret, whose value is never read out", el.Label).
			Then("Check what follows submitting it instead.")
	case f.Value != want:
		if mask, ok := cdpx.MaskOf(ctx); ok {
			f.Value = mask.Text(f.Value) // before it is shortened
		}
		return unmet("%s holds %s, not %s", el.Label, seen(f.Value), seen(want))
	}
	return nil
}
