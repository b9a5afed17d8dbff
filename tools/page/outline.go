package page

import (
	"cmp"
	"context"
	"fmt"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/tools/call"
)

// OutlineBudget returns the bytes that an outline may take: what was asked, else the profile's, within the ceiling.
func OutlineBudget(env *call.Env, detail budget.Detail, asked int) int {
	if asked <= 0 {
		asked = env.Defaults(detail).Snapshot.MaxChars
	}
	return min(asked, env.Room())
}

// Outline is the result of showing a page of the outline.
type Outline struct {
	Matches    *int `json:"matches,omitempty"`
	NextOffset int  `json:"nextOffset,omitempty"`
	HandOver
}

// ShowOutline makes a page of the outline the reply's text.
func ShowOutline(ctx context.Context, env *call.Env, reader *read.Reader, request query.OutlineRequest) (Outline, error) {
	excerpt, err := query.Outline(ctx, reader, request)
	if err != nil {
		return Outline{}, err
	}
	WarnIfCutShort(env, reader.Page)
	result := Outline{NextOffset: excerpt.NextOffset, HandOver: HandOverFor(reader.ContentIfShort(ctx))}
	nothing := outline.EmptyPage
	switch {
	case request.Offset > 0 && request.Offset >= excerpt.Lines:
		nothing = fmt.Sprintf("Nothing is left at this offset: there are %d lines.", excerpt.Lines)
	case request.Query != "":
		result.Matches = &excerpt.Matches
		nothing = "Nothing on show matches. Try fewer words, or open the menu or section that may hold it."
	}
	env.Text(cmp.Or(excerpt.Text, nothing))
	return result, nil
}

// WarnIfCutShort says so if only part of the page has come.
func WarnIfCutShort(env *call.Env, page *cdpx.Page) {
	if reason := page.Loading.State().CutShort(); reason != "" {
		env.Warn("The page was cut short (%s), so this is only part of it.", reason)
	}
}

// ShowTab makes the start of a tab's outline the reply's text. A dialog in the way is named instead.
func ShowTab(ctx context.Context, env *call.Env, reader *read.Reader) (Effects, error) {
	shown, err := ShowOutline(ctx, env, reader, query.OutlineRequest{MaxBytes: OutlineBudget(env, budget.Low, 0)})
	if dialog := reader.Page.Dialogs.Open(); fault.Is(err, fault.DialogOpen) && dialog != nil {
		return Report(env, action.Outcome{Dialog: dialog}), nil
	}
	if pause := reader.Page.Paused(); fault.Is(err, fault.Paused) && pause != nil {
		return Report(env, action.Outcome{Pause: pause}), nil
	}
	return Effects{NextOffset: shown.NextOffset, HandOver: shown.HandOver}, err
}
