package tools

import (
	"context"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/call"
)

var handOverTools = newFamily("Handing over to a person", authCheck, challengeCheck, waitForHuman)

// glanceInterval is how often a wall is looked at while a person deals with it.
const glanceInterval = 500 * time.Millisecond

// handOver is embedded in the results that show a page. It is empty unless a wall is up.
type handOver struct {
	RequiresHumanAction bool   `json:"requiresHumanAction,omitempty"`
	Reason              string `json:"humanActionReason,omitempty"`
}

func judge(front cdpx.Front) health.Verdict {
	page := health.Page{URL: front.URL, RequestedURL: front.RequestedURL, Status: front.Status, Header: front.Header, Text: front.Text}
	if front.HTML != "" {
		page.Doc, _ = html.Parse(strings.NewReader(front.HTML)) // without it, the text is judged alone
	}
	return health.Classify(page)
}

func handOverFor(front *cdpx.Front) handOver {
	if front == nil {
		return handOver{}
	}
	return handOverOn(judge(*front))
}

func handOverOn(verdict health.Verdict) handOver {
	kind := map[health.Health]string{health.LoginWall: "A sign-in wall", health.Blocked: "A bot challenge or block"}[verdict.Health]
	if kind == "" {
		return handOver{}
	}
	return handOver{true, kind + " (" + strings.Join(verdict.Reasons, "; ") + ")."}
}

type wallCheckResult struct {
	Detected            bool          `json:"detected"`
	Health              health.Health `json:"health"`
	RequiresHumanAction bool          `json:"requiresHumanAction"`
	Reason              string        `json:"humanActionReason,omitempty"`
}

var (
	authCheck      = wallCheck("browser.auth_check", "Tell whether the page is a sign-in wall.", health.LoginWall)
	challengeCheck = wallCheck("browser.challenge_check", "Tell whether the page is a bot challenge. Never solve one yourself.", health.Blocked)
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
			front, err := env.Page.Front(ctx)
			verdict := judge(front)
			needed := handOverOn(verdict)
			return wallCheckResult{verdict.Health == wall, verdict.Health, needed.RequiresHumanAction, needed.Reason}, err
		},
	}
}

type waitForHumanArgs struct {
	TimeoutMs int `json:"timeoutMs" default:"50000" clamp:"1000,1800000"`
	call.OnTab
}

var waitForHuman = call.Tool[waitForHumanArgs, actionResult]{
	Name:     "browser.wait_for_human",
	Summary:  "When a reply has requiresHumanAction, show the tab to the user and wait until they have passed the wall.",
	Effect:   call.Steers,
	Toolsets: []string{call.DefaultSet, "auth"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, a waitForHumanArgs) (actionResult, error) {
		front, err := env.Page.Front(ctx)
		if err != nil {
			return actionResult{}, err
		}
		status := "no-wall"
		if wall := handOverFor(&front); wall.RequiresHumanAction {
			if err := env.Browser.Present(ctx, env.Tab.ID); err != nil {
				return actionResult{}, err
			}
			if err := awaitPassage(ctx, env, wall, milliseconds(a.TimeoutMs)); err != nil {
				return actionResult{}, err
			}
			status = "cleared"
		}
		shown, err := showTab(ctx, env, env.Page)
		return actionResult{status, shown}, err
	},
}

// awaitPassage returns once the tab shows something other than a wall on two
// glances in a row: a sign-in passes through blank pages on its way to the next step.
func awaitPassage(ctx context.Context, env *call.Env, wall handOver, limit time.Duration) error {
	in, err := wayIn(ctx, env)
	if err != nil {
		return err
	}
	waiting := "Waiting for a person. "
	if in.link != "" {
		waiting = "Waiting for a person to open " + in.link + " in a browser. "
	}
	ticker := time.NewTicker(glanceInterval)
	defer ticker.Stop()
	for began, open := time.Now(), 0; open < 2; {
		if allowed := in.patience(env, limit); open == 0 && time.Since(began) > allowed {
			return fault.New(fault.Timeout, "nobody passed the wall within %v: %s", allowed, wall.Reason).Then("%s", in.next)
		}
		env.Progress(call.Progress{Done: time.Since(began).Seconds(), Total: limit.Seconds(), Message: waiting + wall.Reason})
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		front, err := env.Page.Front(ctx)
		// The person's own navigations and dialogs are no failure.
		if env.Page.Session().Err() != nil || fault.Is(err, fault.BrowserLost) {
			return err
		}
		now := handOverFor(&front)
		if open++; err != nil || now.RequiresHumanAction || front.Text == "" {
			open = 0
		}
		if err == nil && now.RequiresHumanAction {
			wall = now
		}
	}
	lastViewOffer(env).Store(nil) // the next wall may come in another conversation
	return nil
}
