package tabs

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// HandOver is a family of tools.
var HandOver = call.NewFamily("Handing over to a person", authCheck, challengeCheck, waitForHuman)

// pollInterval is how often a wall is looked at while a person deals with it.
const pollInterval = 500 * time.Millisecond

type wallCheckResult struct {
	Detected            bool          `json:"detected"`
	Health              health.Health `json:"health"`
	RequiresHumanAction bool          `json:"requiresHumanAction"`
	Reason              string        `json:"humanActionReason,omitempty"`
}

var (
	authCheck      = wallCheck("browser.auth_check", "Tell whether the page is a sign-in wall.", health.LoginWall)
	challengeCheck = wallCheck("browser.challenge_check",
		"Tell whether the page is a bot challenge. Never solve one yourself.", health.Blocked)
)

func wallCheck(name, summary string, wall health.Health) call.Tool[call.OnTab, wallCheckResult] {
	return call.Tool[call.OnTab, wallCheckResult]{
		Name:     name,
		Summary:  summary,
		Effect:   call.Reads,
		Toolsets: []string{call.DefaultSet, "auth"},
		Tab:      call.QueuedTab,
		Example:  `{}`,
		Run: func(ctx context.Context, env *call.Env, _ call.OnTab) (wallCheckResult, error) {
			content, err := env.Reader.Content(ctx)
			verdict := page.Classify(content)
			needed := page.HandOverOn(verdict)
			return wallCheckResult{verdict.Health == wall, verdict.Health, needed.RequiresHumanAction, needed.Reason}, err
		},
	}
}

type waitForHumanArgs struct {
	TimeoutMs int `json:"timeoutMs" default:"50000" clamp:"1000,1800000"`
	call.OnTab
}

var waitForHuman = call.Tool[waitForHumanArgs, page.Result]{
	Name:     "browser.wait_for_human",
	Summary:  "When a reply has requiresHumanAction, show the tab to the user and wait until they have passed the wall.",
	Effect:   call.Steers,
	Toolsets: []string{call.DefaultSet, "auth"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, a waitForHumanArgs) (page.Result, error) {
		content, err := env.Reader.Content(ctx)
		if err != nil {
			return page.Result{}, err
		}
		status, tab := "no-wall", env.Tab
		if wall := page.HandOverFor(&content); wall.RequiresHumanAction {
			if err := env.Browser.Present(ctx, env.Tab.ID); err != nil {
				return page.Result{}, err
			}
			err := awaitPassage(ctx, env, wall, call.Milliseconds(a.TimeoutMs))
			if tab.Opener != 0 && tab.Page.Session().Err() != nil && env.Browser.Running() != nil {
				tab, err = returnToOpener(ctx, env)
			}
			if err != nil {
				return page.Result{}, err
			}
			status = "cleared"
		}
		shown, err := page.ShowTab(ctx, env, tab)
		return page.Result{Status: status, Effects: shown}, err
	},
}

// returnToOpener selects the tab that opened the call's, which has closed, as a sign-in's popup does when it is done.
func returnToOpener(ctx context.Context, env *call.Env) (*browser.Tab, error) {
	opener, err := env.Browser.Select(ctx, env.Tab.Opener)
	if err == nil {
		env.Warn("The popup has closed, so this is its opener, tab %d. Check that it shows what you waited for.", opener.ID)
	}
	return opener, err
}

// awaitPassage returns once the tab shows something other than a wall on two
// readings in a row: a sign-in passes through blank pages on its way to the next step.
func awaitPassage(ctx context.Context, env *call.Env, wall page.HandOver, limit time.Duration) error {
	in, err := wayIn(ctx, env)
	if err != nil {
		return err
	}
	waiting := "Waiting for a person. "
	if in.link != "" {
		waiting = "Waiting for a person to open " + in.link + " in a browser. "
	}
	defer tellViewers(env, "")
	for began, open := time.Now(), 0; open < 2; {
		if allowed := in.patience(env, limit); open == 0 && time.Since(began) > allowed {
			return fault.New(fault.Timeout, "nobody passed the wall within %v: %s", allowed, wall.Reason).Then("%s", in.next)
		}
		tellViewers(env, wall.Reason)
		env.Progress(call.Progress{Done: time.Since(began).Seconds(), Total: limit.Seconds(), Message: waiting + wall.Reason})
		if err := await.Sleep(ctx, pollInterval); err != nil {
			return err
		}
		content, err := env.Reader.Content(ctx)
		// The person's own navigations and dialogs are no failure.
		if env.Page.Session().Err() != nil || fault.Is(err, fault.BrowserLost) {
			return err
		}
		now := page.HandOverFor(&content)
		if open++; err != nil || now.RequiresHumanAction || content.Text == "" {
			open = 0
		}
		if err == nil && now.RequiresHumanAction {
			wall = now
		}
	}
	lastViewOffer(env).Store(nil) // the next wall may come in another conversation
	return nil
}

func tellViewers(env *call.Env, why string) {
	if view := env.LiveView(); view != nil {
		view.SetWaiting(why)
	}
}

// unseenLimit ends the first wait at a wall that nobody can see. Many clients show nothing
// of a call until it ends, so only its reply gets the link to the person.
const unseenLimit = 15 * time.Second

// viewOffer is a link that the caller has been asked to pass on, for the wall in one tab.
type viewOffer struct {
	link string
	tab  int
}

func lastViewOffer(env *call.Env) *atomic.Pointer[viewOffer] {
	return call.Kept(env, func() *atomic.Pointer[viewOffer] { return new(atomic.Pointer[viewOffer]) })
}

// A way is how a person gets at a tab.
type way struct {
	next   string // the step after a wait in vain
	link   string // of the live view, if there is no window
	untold bool   // no reply has held the link yet
}

func wayIn(ctx context.Context, env *call.Env) (way, error) {
	view := env.LiveView()
	switch running := env.Browser.Running(); {
	case running == nil || !running.Options().Headless:
		return way{next: "Ask the user to deal with it in the browser's window, then wait again."}, nil
	case view == nil:
		return way{next: "This browser has no window for a person to use. " +
			"Start one with browser_launch and visible:true, or use a saved session."}, nil
	}
	link, err := view.Link(ctx)
	if err != nil {
		return way{}, err
	}
	offer := viewOffer{link, env.Tab.ID}
	last := lastViewOffer(env).Swap(&offer)
	return way{
		next: "This browser has no window. Show the user this private link, " +
			"where they can click and type in the tab from a browser on skiff's machine: " + link +
			" Then call browser_wait_for_human again.",
		link: link, untold: last == nil || *last != offer,
	}, nil
}

// patience returns how long the wait may last, of the limit that the caller set.
func (w way) patience(env *call.Env, limit time.Duration) time.Duration {
	if w.untold && !env.LiveView().Watched() {
		return min(limit, unseenLimit)
	}
	return limit
}
