package script

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/debug"
)

// longestPoll bounds a wait for requests, since a script cannot end while a call of its own is under way.
const longestPoll = 50 * time.Millisecond

// routes holds the requests of the tabs on which a script has called page.route, until a handler answers them.
type routes struct {
	shaper *traffic.Shaper

	mu      await.Monitor
	tabs    map[int]*browser.Tab
	lastID  int
	waiting map[int]*heldRequest
	untold  []heldFacts
}

type heldRequest struct {
	*traffic.Held

	tab      int
	told     bool        // a script has heard of it
	answered chan<- bool // whether it was, or else goes its way
}

// heldFacts mirrors HeldFacts in js/types.d.ts.
type heldFacts struct {
	ID       int               `json:"id"`
	PageID   int               `json:"pageId"`
	URL      string            `json:"url"`
	Method   string            `json:"method"`
	Type     string            `json:"type"`
	Headers  map[string]string `json:"requestHeaders"`
	PostData *string           `json:"postData"`
}

func routesOf(env *call.Env) *routes {
	return call.Kept(env, func() *routes {
		return &routes{shaper: env.Browser.Traffic(), tabs: map[int]*browser.Tab{}, waiting: map[int]*heldRequest{}}
	})
}

// hold is a traffic.Router.
func (r *routes) hold(ctx context.Context, held *traffic.Held) bool {
	answered := make(chan bool, 1)
	r.mu.Change(func() {
		tab := r.tabOf(held)
		if tab == nil {
			answered <- false
			return
		}
		r.lastID++
		r.waiting[r.lastID] = &heldRequest{Held: held, tab: tab.ID, answered: answered}
		request := held.Request.Request
		r.untold = append(r.untold, heldFacts{
			ID: r.lastID, PageID: tab.ID, URL: request.URL, Method: request.Method, Type: string(held.Type),
			Headers: security.MaskHeaders(request.Headers), PostData: call.NullIfZero(request.PostData),
		})
	})
	select {
	case done := <-answered:
		return done
	case <-ctx.Done():
		return true
	}
}

func (r *routes) tabOf(held *traffic.Held) *browser.Tab {
	for _, tab := range r.tabs {
		if tab.Page.Frames.ByID(held.Frame) != nil {
			return tab
		}
	}
	return nil
}

func (r *routes) hasUntold() bool { return len(r.untold) > 0 }

// add routes a tab until it closes.
func (r *routes) add(tab *browser.Tab) {
	r.mu.Change(func() {
		if r.tabs[tab.ID] == nil {
			context.AfterFunc(tab.Page.Session().Context(), func() { r.drop(func(id int) bool { return id == tab.ID }) })
		}
		r.tabs[tab.ID] = tab
		r.shaper.SetRouter(r.hold)
	})
}

// keepOnly drops all other tabs, and reports whether there were any.
func (r *routes) keepOnly(tabs []int) bool {
	return r.drop(func(id int) bool { return !slices.Contains(tabs, id) })
}

// drop lets the requests of some tabs go their way again, and reports whether any of them had routes.
func (r *routes) drop(picks func(tab int) bool) (dropped bool) {
	r.mu.Change(func() {
		before := len(r.tabs)
		maps.DeleteFunc(r.tabs, func(id int, _ *browser.Tab) bool { return picks(id) })
		r.untold = slices.DeleteFunc(r.untold, func(facts heldFacts) bool { return picks(facts.PageID) })
		for id, request := range r.waiting {
			if picks(request.tab) {
				request.answered <- false
				delete(r.waiting, id)
			}
		}
		if dropped = len(r.tabs) < before; dropped && len(r.tabs) == 0 {
			r.shaper.SetRouter(nil)
		}
	})
	if dropped {
		ctx, cancel := context.WithTimeout(context.Background(), longestPoll) // the change is sent, whether or not a tab confirms it
		defer cancel()
		_, _ = r.shaper.Apply(ctx) // it fails only for conditions, which stay as they are
	}
	return dropped
}

// failUnanswered fails the requests that a script heard of and left. One that was to be mocked must not reach its server.
func (r *routes) failUnanswered() int {
	var left []*heldRequest
	r.mu.Change(func() {
		for id, request := range r.waiting {
			if request.told {
				left = append(left, request)
				delete(r.waiting, id)
			}
		}
	})
	for _, request := range left {
		request.answered <- true
		request.Abort()
	}
	return len(left)
}

var route = call.Tool[struct{}, struct{}]{
	Name:     "script.route",
	Summary:  "Hold a tab's requests for the handlers of routes.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.NavigatedTab,
	Run: func(ctx context.Context, env *call.Env, _ struct{}) (struct{}, error) {
		routesOf(env).add(env.Tab)
		return struct{}{}, debug.ApplyTraffic(ctx, env)
	},
}

type heldResult struct {
	Requests []heldFacts `json:"requests"`
}

var takeHeld = call.Tool[struct{}, heldResult]{
	Name:     "script.held",
	Summary:  "Wait briefly for requests that the script has yet to hear of.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Run: func(ctx context.Context, env *call.Env, _ struct{}) (result heldResult, err error) {
		ctx, cancel := context.WithTimeout(ctx, longestPoll)
		defer cancel()
		r := routesOf(env)
		_ = r.mu.Await(ctx, r.hasUntold) // none is an answer too
		r.mu.Change(func() {
			result.Requests, r.untold = r.untold, nil
			for _, facts := range result.Requests {
				r.waiting[facts.ID].told = true
			}
		})
		return result, nil
	},
}

type answerArgs struct {
	ID   int             `json:"id" arg:"required"`
	Rule *debug.RuleArgs `json:"rule"` // without one, the request goes on as it is
}

// answerHeld counts as reading, since a script that may change nothing gets no request to answer.
var answerHeld = call.Tool[answerArgs, struct{}]{
	Name:     "script.answer",
	Summary:  "Answer a held request as a network rule would.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Run: func(_ context.Context, env *call.Env, a answerArgs) (_ struct{}, err error) {
		var rule traffic.Rule
		if a.Rule != nil {
			if rule, err = a.Rule.Rule(env.Settings.Evaluate.ScriptGate); err != nil {
				return struct{}{}, err
			}
		}
		r := routesOf(env)
		var request *heldRequest
		r.mu.Change(func() {
			if known := r.waiting[a.ID]; known != nil && known.told {
				request = known
				delete(r.waiting, a.ID)
			}
		})
		if request == nil {
			return struct{}{}, fault.New(fault.InvalidArgument, "the request was answered already, or its tab has closed").
				Then("Call one of fulfill, abort, continue and fallback, once.")
		}
		if request.answered <- a.Rule != nil; a.Rule != nil {
			err = request.Answer(rule)
		}
		return struct{}{}, err
	},
}
