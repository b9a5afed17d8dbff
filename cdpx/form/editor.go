package form

import (
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/read"
)

// mostInsertedLines bounds the lines that an editor gets as input. Chrome lays the page out again after each.
const mostInsertedLines = 60

// enterInEditor replaces the text of a rich-text or code editor that has the focus.
func enterInEditor(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) error {
	if text == "" {
		if f.Value == "" && !f.Drawn {
			return nil // Backspace might remove the block itself
		}
		return clearField(ctx, a, el, f)
	}
	if err := selectAll(ctx, a, el, f); err != nil {
		return err
	}
	// An editor with a hidden field takes any text for keys, and indents it.
	if f.Drawn || strings.Count(text, "\n") > mostInsertedLines {
		if took, err := cdpx.Run[bool](ctx, el.Doc, "offerPaste", el.ID, text); took || err != nil {
			a.Acted = true
			return err
		}
	}
	if err := a.InsertText(ctx, text); err != nil {
		return err
	}
	if err := a.AwaitReaction(ctx); err != nil {
		return err
	}
	_, now, err := el.Field(ctx)
	if err != nil || f.Drawn || editorHolds(now, text) != holdsOther {
		return read.IgnoreObstacle(err)
	}
	// It closed a bracket, or took the text for a shortcut.
	if err := selectAll(ctx, a, el, f); err != nil {
		return err
	}
	if took, err := cdpx.Run[bool](ctx, el.Doc, "offerPaste", el.ID, text); took || err != nil {
		return err
	}
	return a.PressNamed(ctx, nil, "ArrowRight") // or the next key would replace it all
}

// holding is how an editor's text compares with what was entered.
type holding int

const (
	holdsOther holding = iota
	holdsAll
	holdsPart // it draws only some lines, and those agree
)

func editorHolds(f read.Field, text string) holding {
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if !f.Drawn && !f.Partial {
		if strings.TrimRight(f.Value, "\n") == strings.TrimRight(text, "\n") {
			return holdsAll
		}
		return holdsOther
	}
	shown, wanted := solidLines(f.Value), solidLines(text)
	if slices.Equal(shown, wanted) {
		return holdsAll
	}
	// The end is in view, with the caret. A long line may be wrapped, so a drawn one need only be a part of the text.
	whole := strings.Join(wanted, "\n")
	if len(shown) == 0 || !strings.HasSuffix(whole, shown[len(shown)-1]) ||
		slices.ContainsFunc(shown, func(line string) bool { return !strings.Contains(whole, line) }) {
		return holdsOther
	}
	return holdsPart
}

// solidLines returns the lines of text that are not blank, with single spaces: an editor draws tabs as it likes.
func solidLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
