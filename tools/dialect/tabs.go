package dialect

import (
	"context"
	"strings"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
	"github.com/skiff/skiff/tools/tabs"
)

// mostTabs is the most that browser_list_pages gives.
const mostTabs = 1000

// tabAction has each action allowed as the tool that does it is.
func tabAction(t *call.Translation) error {
	action := t.Take("action")
	tools := map[string]string{"new": tabs.NewPage.Name, "select": tabs.SelectPage.Name, "close": tabs.ClosePage.Name}
	if tool, known := tools[strings.ToLower(strings.TrimSpace(action))]; known {
		t.Tool = tool
	}
	t.Via = tabsByIndex
	t.Set("action", action)
	return nil
}

type tabsArgs struct {
	Action  string `json:"action" enum:"list,new,close,select" arg:"required"`
	Index   *int   `json:"index"`
	URL     string `json:"url"` // browser_new_page checks it
	Context string `json:"isolatedContext"`
}

type indexedTab struct {
	Index int `json:"index"`
	browser.TabInfo
}

type tabsResult struct {
	Tabs []indexedTab `json:"tabs"`
	page.Effects
}

var tabsByIndex = call.Tool[tabsArgs, tabsResult]{
	Name:      "browser.tabs",
	Effect:    call.Steers,
	Switches:  true,
	Delegates: true,
	Example:   `{"action":"select","index":0}`,
	Run: func(ctx context.Context, env *call.Env, a tabsArgs) (result tabsResult, err error) {
		if a.Action != "list" {
			reply := a.act(ctx, env)
			if reply.Err != nil {
				return result, reply.Err
			}
			page.Relay(env, reply, &result.Effects)
		}
		result.Tabs, err = openTabs(ctx, env)
		return result, err
	},
}

func (a tabsArgs) act(ctx context.Context, env *call.Env) call.Reply {
	switch {
	case a.Action == "new":
		return tabs.NewPage.Call(ctx, env, tabs.NewPageArgs{URL: call.URL(a.URL), Context: a.Context}).Reply
	case a.Index == nil && a.Action == "close":
		return tabs.ClosePage.Call(ctx, env, tabs.ClosePageArgs{}).Reply
	}
	open, err := openTabs(ctx, env)
	switch {
	case err != nil:
		return call.Refusal(err)
	case a.Index == nil:
		return call.Refusal(fault.New(fault.InvalidArgument, "index is required").Then(`Call browser_tabs {"action":"list"} for the indexes.`))
	case *a.Index < 0 || *a.Index >= len(open):
		return call.Refusal(fault.New(fault.NotFound, "there is no tab at index %d; %d are open, and they count from 0", *a.Index, len(open)).
			Then(`Call browser_tabs {"action":"list"} for the indexes.`))
	case a.Action == "close":
		return tabs.ClosePage.Call(ctx, env, tabs.ClosePageArgs{PageID: open[*a.Index].ID}).Reply
	}
	return tabs.SelectPage.Call(ctx, env, tabs.SelectPageArgs{PageID: open[*a.Index].ID}).Reply
}

func openTabs(ctx context.Context, env *call.Env) ([]indexedTab, error) {
	listed := tabs.ListPages.Call(ctx, env, tabs.ListPagesArgs{MaxPages: mostTabs})
	if listed.Err != nil {
		return nil, listed.Err
	}
	open := []indexedTab{}
	for i, tab := range listed.Result().Pages {
		open = append(open, indexedTab{i, tab})
	}
	return open, nil
}
