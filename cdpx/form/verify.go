package form

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// verify reads a field back. A value that is just as asked is left out of the report of changes.
func verify(ctx context.Context, a *action.Action, filled *Filled) error {
	_, f, err := filled.el.Field(ctx)
	if read.IsObstacle(err) {
		if filled.chosen == nil { // a choice often replaces its list, or the page
			a.Note("The page replaced %s, so its value could not be read back.", filled.Label)
		}
		filled.Length = len([]rune(filled.wanted))
		return nil
	}
	if err != nil {
		return err
	}
	return compare(ctx, a, filled, f)
}

// compare records whether a field holds what was entered.
func compare(ctx context.Context, a *action.Action, filled *Filled, f read.Field) error {
	if filled.chosen != nil {
		return compareChoice(ctx, a, filled)
	}
	filled.Length = len([]rune(f.Value))
	if !f.Secret {
		filled.Value = f.Value
	}
	switch {
	case f.Terminal:
		filled.Length = len([]rune(filled.wanted))
		a.Note("%s has no value to replace or read back, so the text was typed into it.", filled.Label)
	case f.Kind == "editor":
		held := editorHolds(f, filled.wanted)
		if filled.Altered = held == holdsOther; !filled.Altered && (f.Drawn || f.Partial) {
			filled.Length = len([]rune(filled.wanted))
		}
		if held == holdsPart {
			a.Note("%s draws only some of its lines, so only those were read back.", filled.Label)
		}
	case f.Kind == "slider":
		held, err := strconv.ParseFloat(f.Value, 64)
		wanted, _ := strconv.ParseFloat(filled.wanted, 64)
		filled.Altered = err != nil || held != wanted
	default:
		// A card's number in groups is still that number, and the reply cannot show it to say so.
		regrouped := f.Secret && f.Type != "password" && significant(f.Value) == significant(filled.wanted)
		filled.Altered = f.Value != filled.wanted && !regrouped
	}
	if filled.Altered && f.Kind == "text" && f.Value == "" && !f.Secret { // a field for tags makes a chip of its text
		chip, err := cdpx.Run[bool](ctx, filled.el.Doc, "showsAsChosen", filled.el.ID, filled.wanted)
		if err != nil {
			return err
		}
		filled.Altered = !chip
	}
	filled.refused = filled.Altered && isRefusal(f, filled.former, filled.wanted)
	if !filled.Altered {
		a.Quiet[filled.el.Ref()] = true
	}
	return nil
}

// compareChoice is compare for a list that the page draws itself, which shows a choice in ways of its own.
func compareChoice(ctx context.Context, a *action.Action, filled *Filled) error {
	shown, err := cdpx.Run[string](ctx, filled.el.Doc, "choiceShownById", filled.el.ID)
	if err != nil {
		return err
	}
	for _, o := range filled.chosen {
		// Any change will do, as a list may show a choice by its code or by a count.
		label := cmp.Or(o.title, o.Label)
		if o.Selected || shown != filled.former || strings.Contains(significant(shown), significant(label)) {
			continue
		}
		snapshot, err := a.Look(ctx)
		if err != nil {
			return err
		}
		if n := filled.el.Node(); showsValue(n) && !strings.Contains(snapshot.Root.PlainText(), label) {
			filled.Value, filled.Altered, filled.refused = shown, true, true
		}
	}
	return nil
}

// showsValue tells a list that shows its choice from a menu, which need not.
func showsValue(n *outline.Node) bool {
	return n != nil && (n.Role == "combobox" || n.Role == "textbox")
}

// isRefusal reports whether a field that differs from what was wanted has thrown that out, and not just rewritten it.
func isRefusal(now read.Field, former, wanted string) bool {
	switch {
	case now.Kind == "toggle" || now.Kind == "select" || now.Value == "":
		return true
	case now.Value != former:
		return false
	}
	// The former value may be the wanted one as the page writes it, such as 1,234.50 for 1234.5.
	return significant(wanted) == "" || !strings.Contains(significant(now.Value), significant(wanted))
}
