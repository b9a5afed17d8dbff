package tabs

import (
	"context"
	"fmt"
	"slices"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Pages is a family of tools.
var Pages = call.NewFamily("Tabs", NewPage, ListPages, SelectPage, ClosePage)

type tabResult struct {
	Status string `json:"status"`
	PageID int    `json:"pageId"`
	URL    string `json:"url"`
	page.Effects
}

// NewPageArgs are for NewPage.
type NewPageArgs struct {
	URL     call.URL `json:"url" arg:"operand"`
	Context string   `json:"context" alias:"isolatedContext" desc:"Name of a separate cookie jar"`
}

// NewPage is browser_new_page.
var NewPage = call.Tool[NewPageArgs, tabResult]{
	Name:     "browser.new_page",
	Summary:  "Open a tab and make it active.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{"url":"https://example.org","context":"guest"}`,
	Run: func(ctx context.Context, env *call.Env, a NewPageArgs) (tabResult, error) {
		tab, err := env.Browser.NewTab(ctx, a.Context)
		if err != nil {
			return tabResult{}, err
		}
		opening := flowfile.Step{Action: flowfile.Open, URL: "about:blank", Context: browser.ContextName(a.Context)}
		env.Noting().InTab(tab.ID, opening) // ahead of the visit's own step
		result := tabResult{Status: "new-page", PageID: tab.ID}
		if a.URL != "" {
			reply := act.GoTo.Call(ctx, env, act.GoToArgs{URL: a.URL}).Reply
			if reply.Err != nil {
				return tabResult{}, fault.Prefixed(fmt.Sprintf("tab %d is open and active, but ", tab.ID), reply.Err)
			}
			page.Relay(env, reply, &result.Effects)
		}
		result.URL = tab.Page.Info().URL
		return result, nil
	},
}

// ListPagesArgs are for ListPages.
type ListPagesArgs struct {
	IncludeClosed bool `json:"includeClosed" arg:"rare"`
	MaxPages      int  `json:"maxPages" default:"200" clamp:"1,1000" arg:"rare"`
}

type listPagesResult struct {
	ActivePageID *int              `json:"activePageId"`
	TotalCount   int               `json:"totalCount"`
	Count        int               `json:"count"`
	Pages        []browser.TabInfo `json:"pages"`
}

// ListPages is browser_list_pages.
var ListPages = call.Tool[ListPagesArgs, listPagesResult]{
	Name:    "browser.list_pages",
	Aliases: []string{"browser.list_tabs"},
	Summary: "List the tabs.",
	Effect:  call.Reads,
	Core:    true,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a ListPagesArgs) (listPagesResult, error) {
		tabs, err := env.Browser.Tabs(ctx)
		result := listPagesResult{ActivePageID: call.NullIfZero(env.Browser.ActiveID())}
		if len(tabs) > 0 {
			result.TotalCount = tabs[len(tabs)-1].ID // ids count up from 1
		}
		tabs = slices.DeleteFunc(tabs, func(tab browser.TabInfo) bool { return tab.Closed && !a.IncludeClosed })
		if len(tabs) > a.MaxPages {
			env.Warn("Only %d of %d tabs are listed. Raise maxPages for the rest.", a.MaxPages, len(tabs))
			if at := slices.IndexFunc(tabs, func(tab browser.TabInfo) bool { return tab.Active }); at >= a.MaxPages {
				tabs[a.MaxPages-1] = tabs[at]
			}
			tabs = tabs[:a.MaxPages]
		}
		for i, tab := range tabs {
			tabs[i].URL, tabs[i].Title = budget.Label(tab.URL, call.LongestURL), budget.Label(tab.Title, call.LongestTitle)
		}
		result.Count, result.Pages = len(tabs), tabs
		return result, err
	},
}

// SelectPageArgs are for SelectPage.
type SelectPageArgs struct {
	PageID   int  `json:"pageId" arg:"required"`
	Snapshot bool `json:"snapshot" default:"true" arg:"rare"`
}

// SelectPage is browser_select_page.
var SelectPage = call.Tool[SelectPageArgs, tabResult]{
	Name:     "browser.select_page",
	Summary:  "Switch to a tab and return its outline.",
	Effect:   call.Steers,
	Core:     true,
	Switches: true,
	Example:  `{"pageId":1}`,
	Run: func(ctx context.Context, env *call.Env, a SelectPageArgs) (tabResult, error) {
		tab, err := env.Browser.Select(ctx, a.PageID)
		if err != nil {
			return tabResult{}, err
		}
		var shown page.Effects
		if a.Snapshot {
			shown, err = page.ShowTab(ctx, env, tab)
		}
		return tabResult{Status: "selected", PageID: tab.ID, URL: tab.Page.Info().URL, Effects: shown}, err
	},
	Note: func(n notebook.Call, _ SelectPageArgs, result tabResult) {
		n.InTab(result.PageID, flowfile.Step{Action: flowfile.Switch})
	},
}

// ClosePageArgs are for ClosePage.
type ClosePageArgs struct {
	PageID int `json:"pageId"`
}

type closePageResult struct {
	Status       string `json:"status"`
	ClosedPageID int    `json:"closedPageId"`
	ActivePageID *int   `json:"activePageId"`
}

// ClosePage is browser_close_page.
var ClosePage = call.Tool[ClosePageArgs, closePageResult]{
	Name:     "browser.close_page",
	Summary:  "Close a tab, by default the active one.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{"pageId":1}`,
	Run: func(ctx context.Context, env *call.Env, a ClosePageArgs) (closePageResult, error) {
		closed, err := env.Browser.CloseTab(ctx, a.PageID)
		return closePageResult{Status: "closed-page", ClosedPageID: closed, ActivePageID: call.NullIfZero(env.Browser.ActiveID())}, err
	},
	Note: func(n notebook.Call, _ ClosePageArgs, result closePageResult) {
		n.InTab(result.ClosedPageID, flowfile.Step{Action: flowfile.Close})
	},
}
