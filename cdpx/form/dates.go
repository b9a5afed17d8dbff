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

// A segment is one part of a date or a time that the page draws. It mirrors the result of describeSegments in dates.js.
type segment struct {
	ID     int    `json:"id"`
	Layout string `json:"layout"` // as for time.Format
}

// enterSegments types a date or a time into a field that has a segment for each of its parts.
func enterSegments(ctx context.Context, a *action.Action, filled *Filled, text string) error {
	el := filled.el
	segments, err := cdpx.Run[[]segment](ctx, el.Doc, "describeSegments", el.ID)
	if err != nil {
		return err
	}
	if len(segments) == 0 {
		return notAField(el)
	}
	inputType := "time"
	if segments[0].Layout == "2006" {
		inputType = "date"
	}
	if filled.wanted, err = values.ForInput(inputType, text); err != nil {
		return err
	}
	for _, s := range segments {
		if err := a.Focus(ctx, read.Element{Doc: el.Doc, ID: s.ID, Label: el.Label}, read.Field{}, ""); err != nil {
			return err
		}
		if err := a.AwaitReaction(ctx); err != nil {
			return err
		}
		if filled.wanted == "" {
			err = emptySegment(ctx, a)
		} else {
			err = a.TypeText(ctx, el.Doc, strings.TrimSuffix(values.Part(filled.wanted, s.Layout), "M")) // A or P is enough
		}
		if err != nil {
			return err
		}
	}
	filled.typedIn = true
	return commitDate(ctx, a, filled, segments[0].ID)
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

// commitDate leaves a field that has opened a calendar. Many pickers take
// what was typed only then, and until then the field and the page disagree.
func commitDate(ctx context.Context, a *action.Action, filled *Filled, keyTaker int) error {
	el := filled.el
	showsCalendar := func() (bool, error) {
		if err := a.AwaitReaction(ctx); err != nil {
			return false, err
		}
		shows, err := cdpx.Run[bool](ctx, el.Doc, "showsCalendar", el.ID)
		return shows, el.Doc.IgnoreMovedOn(err)
	}
	if shows, err := showsCalendar(); err != nil {
		return err
	} else if !shows {
		return tabInPicker(ctx, a, el)
	}
	filled.typedIn = false // a return to it would open the calendar again
	if err := el.Doc.Do(ctx, "leaveTextField"); err != nil {
		return err
	}
	if shows, err := showsCalendar(); !shows {
		return err
	}
	// The calendar would cover the next field. One that outlasts the focus may also not have taken the date yet.
	key := "Escape"
	if awaits, err := cdpx.Run[bool](ctx, el.Doc, "awaitsEnter", el.ID); err != nil {
		return err
	} else if awaits {
		key = "Enter"
	} else if risky, err := cdpx.Run[bool](ctx, el.Doc, "isInDialog", el.ID); err != nil || risky {
		return err
	}
	if took, err := cdpx.Run[bool](ctx, el.Doc, "focusOn", keyTaker, ""); !took {
		return err
	}
	return a.PressNamed(ctx, nil, key)
}

// tabInPicker presses Tab in a picker's field. Some take a date at that key, and not at the loss of the focus.
func tabInPicker(ctx context.Context, a *action.Action, el read.Element) error {
	if stays, err := cdpx.Run[bool](ctx, el.Doc, "stayAtTab", el.ID); !stays {
		return el.Doc.IgnoreMovedOn(err)
	}
	return a.PressNamed(ctx, el.Doc, "Tab")
}
