package form

import (
	"context"
	"regexp"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/values"
)

// enterSegments types a date into a field that has a segment each for year, month and day.
func enterSegments(ctx context.Context, a *action.Action, el read.Element, text string) (string, error) {
	date, err := values.ForInput("date", text)
	if err != nil {
		return "", err
	}
	ids, err := cdpx.Run[[]int](ctx, el.Doc, "dateSegmentIds", el.ID)
	if err != nil {
		return "", err
	}
	// The year and the month come first, since they decide which days there are.
	parts := strings.Split(date, "-")
	for i, id := range ids {
		if err := a.Focus(ctx, read.Element{Doc: el.Doc, ID: id, Label: el.Label}, read.Field{}, ""); err != nil {
			return "", err
		}
		if err := a.AwaitReaction(ctx); err != nil {
			return "", err
		}
		if date == "" {
			err = emptySegment(ctx, a)
		} else {
			err = a.TypeText(ctx, el.Doc, parts[i])
		}
		if err != nil {
			return "", err
		}
	}
	return date, nil
}

// emptySegment presses Delete once for each digit of a year, as some segments lose one at a time.
func emptySegment(ctx context.Context, a *action.Action) error {
	for range len("YYYY") {
		if err := a.PressNamed(ctx, nil, "Delete"); err != nil {
			return err
		}
	}
	return nil
}

func mayBeDate(text string) bool {
	const longestDate = 40
	return len(text) <= longestDate && regexp.MustCompile(`\d[-./]\d+[-./]\d|\d\D+\d{4}|\d{4}\D+\d`).MatchString(text)
}

// commitDate leaves a text field that has opened a calendar. Many pickers take
// what was typed only then, and until then the field and the page disagree.
func commitDate(ctx context.Context, a *action.Action, filled *Filled) error {
	el := filled.el
	showsCalendar := func() (bool, error) {
		if err := a.AwaitReaction(ctx); err != nil {
			return false, err
		}
		shows, err := cdpx.Run[bool](ctx, el.Doc, "showsCalendar")
		return shows, el.Doc.IgnoreMovedOn(err)
	}
	if shows, err := showsCalendar(); !shows {
		return err
	}
	filled.typedIn = false // a return to it would open the calendar again
	if err := el.Doc.Do(ctx, "leaveTextField"); err != nil {
		return err
	}
	if shows, err := showsCalendar(); !shows {
		return err
	}
	// The calendar would cover the next field.
	if risky, err := cdpx.Run[bool](ctx, el.Doc, "isInDialog", el.ID); err != nil || risky {
		return err
	}
	if took, err := cdpx.Run[bool](ctx, el.Doc, "focusOn", el.ID, ""); !took {
		return err
	}
	return a.PressNamed(ctx, nil, "Escape")
}
