package script

import (
	"context"
	"time"

	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/debug"
)

// eventsArgs say which events a script listens for, and how many of each it has seen.
type eventsArgs struct {
	Stage      string   `json:"stage"`
	Messages   *int     `json:"messages"`
	Requests   *int     `json:"requests"`
	Unfinished []string `json:"unfinished"` // requests to report again
	Popups     bool     `json:"popups"`
	Downloads  bool     `json:"downloads"`
}

// eventsResult mirrors TabEvents in script/js/types.d.ts.
type eventsResult struct {
	Tab          int               `json:"tab"`
	Address      string            `json:"address"`
	Reached      bool              `json:"reached"` // the stage that was asked about
	Navigations  int               `json:"navigations"`
	MessageCount int               `json:"messageCount"`
	RequestCount int               `json:"requestCount"`
	Missed       int               `json:"missed"` // events that the logs had dropped before they were asked for
	Dialog       *cdpx.Dialog      `json:"openDialog"`
	Messages     []console.Message `json:"messages,omitempty"`
	Requests     []network.Detail  `json:"requests,omitempty"`
	Popups       []arrivedPopup    `json:"newPopups,omitempty"`
	Downloads    []arrivedDownload `json:"newDownloads,omitempty"`
}

type arrivedPopup struct {
	PageID int   `json:"pageId"`
	At     int64 `json:"at"` // epoch milliseconds
}

type arrivedDownload struct {
	ID       string `json:"downloadId"`
	URL      string `json:"url"`
	Filename string `json:"suggestedFilename"`
	At       int64  `json:"at"`
}

var events = call.Tool[eventsArgs, eventsResult]{
	Name:     "script.events",
	Summary:  "Tell a script what has happened in a tab.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Tab:      call.UnqueuedTab,
	Run: func(ctx context.Context, env *call.Env, a eventsArgs) (eventsResult, error) {
		stage, err := cdpx.ParseStage(a.Stage)
		if err != nil {
			return eventsResult{}, err
		}
		page := env.Page
		state := page.Loading.State()
		result := eventsResult{
			Tab: env.Tab.ID, Navigations: state.Moves, Address: page.Info().URL, Reached: state.HasReached(stage),
			Dialog: page.Dialogs.Open(),
		}
		result.addLogs(page, a)
		result.addArrivals(ctx, env, a)
		return result, nil
	},
}

func (r *eventsResult) addLogs(page *cdpx.Page, a eventsArgs) {
	messages, dropped := page.Console.Messages()
	r.MessageCount, r.Messages = dropped+len(messages), unseen(messages, dropped, a.Messages, &r.Missed)

	requests, dropped := page.Network.Requests()
	r.RequestCount = dropped + len(requests)
	ids := a.Unfinished
	for _, request := range unseen(requests, dropped, a.Requests, &r.Missed) {
		ids = append(ids, request.ID)
	}
	for _, id := range ids {
		detail, err := page.Network.Get(id)
		if err != nil {
			r.Missed++
			continue
		}
		if detail.Type != network.WebSocket { // which Playwright does not count as a request
			r.Requests = append(r.Requests, debug.MaskHeaders(detail))
		}
	}
}

// unseen returns the entries of a log after the first seen, and adds to missed those that it no longer holds.
func unseen[T any](entries []T, dropped int, seen, missed *int) []T {
	if seen == nil {
		return nil
	}
	*missed += max(dropped-*seen, 0)
	return entries[min(max(*seen-dropped, 0), len(entries)):]
}

// addArrivals takes the popups and downloads that are there already.
func (r *eventsResult) addArrivals(ctx context.Context, env *call.Env, a eventsArgs) {
	ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	wanted := news.Wanted{PageID: env.Tab.ID}
	for a.Popups {
		p, err := env.Browser.News().WaitForPopup(ctx, wanted)
		if err != nil {
			break
		}
		r.Popups = append(r.Popups, arrivedPopup{p.PageID, p.CreatedAt.UnixMilli()})
	}
	for a.Downloads {
		d, err := env.Browser.News().WaitForDownload(ctx, wanted)
		if err != nil {
			break
		}
		r.Downloads = append(r.Downloads, arrivedDownload{d.ID, d.URL, d.SuggestedFilename, d.CreatedAt.UnixMilli()})
	}
}
