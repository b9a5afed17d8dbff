package page

import (
	"cmp"
	"context"
	"fmt"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/budget"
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
	Matches    *int              `json:"matches,omitempty"`
	NextOffset int               `json:"nextOffset,omitempty"`
	Omitted    []fault.Omission  `json:"omitted,omitempty"`
	Boxes      map[string][4]int `json:"boxes,omitempty"` // by uid
	HandOver

	Text string `json:"-"` // it is the reply's second block
}

// shownOutline is the reading that an outline's later pages come from.
type shownOutline struct {
	query.Shown
	HandOver

	preview *read.Preview // if those pages were still to come
}

// ShowOutline makes a page of the outline the reply's text.
func ShowOutline(ctx context.Context, env *call.Env, tab *browser.Tab, request query.OutlineRequest) (Outline, error) {
	view := query.OutlineRequest{Scope: request.Scope, Query: request.Query, URLs: request.URLs, Narrowing: request.Narrowing}
	fresh := false
	readAfresh := func() (shownOutline, error) {
		fresh = true
		shown, err := query.Outline(ctx, tab.Reader, request)
		if err != nil {
			return shownOutline{}, err
		}
		return shownOutline{shown, HandOverFor(tab.Reader.ContentIfShort(ctx)), nil}, nil
	}
	shown, err := call.Continue(env, tab, view, request.Offset, readAfresh)
	if err == nil && shown.preview != nil {
		var whole *read.Preview
		if whole, err = shown.preview.Whole(ctx); whole != nil {
			shown.Shown = query.Shown{Excerpt: whole.Excerpt, Omitted: whole.Omitted}
		} else if err == nil {
			shown, err = call.StartOver(env, tab, view, request.Offset, readAfresh)
		}
	}
	if err != nil {
		return Outline{}, err
	}
	excerpt := shown.Excerpt
	if !fresh {
		excerpt = shown.Continue(request.Offset, request.MaxBytes)
	}
	result := Outline{NextOffset: excerpt.NextOffset, Omitted: shown.Omitted, HandOver: shown.HandOver, Text: excerpt.Text}
	nothing := outline.EmptyPage
	switch {
	case request.Offset > 0 && request.Offset >= excerpt.Lines:
		nothing = fmt.Sprintf("Nothing is left at this offset: there are %d lines.", excerpt.Lines)
	case request.Query != "" || request.Pattern != nil:
		result.Matches = &excerpt.Matches
		nothing = "Nothing on show matches. Try fewer words, or open the menu or section that may hold it."
	}
	env.Text(cmp.Or(excerpt.Text, nothing))
	return result, nil
}

// ShowTab makes the start of a tab's outline the reply's text. A dialog in the way is named instead.
func ShowTab(ctx context.Context, env *call.Env, tab *browser.Tab) (Effects, error) {
	shown, err := ShowOutline(ctx, env, tab, query.OutlineRequest{MaxBytes: OutlineBudget(env, budget.Low, 0)})
	if dialog := tab.Page.Dialogs.Open(); fault.Is(err, fault.DialogOpen) && dialog != nil {
		return Report(env, action.Outcome{Dialog: dialog}), nil
	}
	if pause := tab.Page.Paused(); fault.Is(err, fault.Paused) && pause != nil {
		return Report(env, action.Outcome{Pause: pause}), nil
	}
	return Effects{NextOffset: shown.NextOffset, Omitted: shown.Omitted, HandOver: shown.HandOver}, err
}
