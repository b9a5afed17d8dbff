package call

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// defaultDeadline bounds a call without timeoutMs, and the start of a browser.
	// With the slack it stays within 55 s, since clients give up at 60.
	defaultDeadline = 45 * time.Second
	// deadlineSlack lets a tool's own timeout, which knows the cause, fire first.
	deadlineSlack = 10 * time.Second
	// stopGrace is how long a cancelled tool has to give its own account.
	stopGrace = 500 * time.Millisecond

	maxCallsInFlight = 256
)

// Request is one call of a tool.
type Request struct {
	Tool     string
	Args     []byte         // a JSON object, or nothing
	Progress func(Progress) // optional
	// Dir is set only if the owner typed the call, in that directory. Its paths then start there, and are allowed.
	Dir string
	// ByTool marks a call that skiff itself makes, which reaches what Env.Call does.
	ByTool bool
	// Admitted, if set, runs once the call has its place in the queue. A transport
	// that waits for it before starting the next call keeps calls in arrival order.
	Admitted func()
}

// Call runs a tool. Whatever goes wrong comes back as a failed Reply.
func (c *Client) Call(ctx context.Context, request Request) Reply {
	return c.call(ctx, request, nil)
}

func (c *Client) call(ctx context.Context, request Request, parent *Env) Reply {
	began := time.Now()
	c.inFlight.Add(1)
	defer c.inFlight.Add(-1)

	if parent == nil && request.Progress != nil {
		pulse := startHeartbeat(c.maskedProgress(request.Progress))
		defer pulse.stop()
		request.Progress = pulse.report
	}
	env := c.newEnv(request.Progress, parent)
	env.calledAs = request.Tool
	c.learnAddress(request.Args)
	spec, args, err := c.admit(request, env)
	var place *ticket
	if err == nil && !env.hasTurn && (spec.tab >= QueuedTab || spec.switches) {
		place, env.hasTurn = c.queue.join(spec.tabFor(args), spec.switches), true
		defer place.leave() // after the reply is built, so that it shows the tab as this call left it
	}
	if request.Admitted != nil {
		request.Admitted()
	}

	var result any
	if err == nil {
		env.Browser.Keyring().Refresh()
		err = env.takeTab(ctx, spec.tab, spec.tabFor(args), place)
	}
	if err == nil {
		result, err = env.guarded(ctx, spec, func() (any, error) { return c.run(ctx, spec, env, args) })
	}
	err = c.config.Catalog.selection.Public.explain(err)
	err = env.explainLogin(err)
	env.recallTraffic(err)
	if err == nil && !spec.delegates {
		env.note(spec, args.value, result)
	}
	reply := env.reply(spec, args, result, err)
	c.observe(request, spec, Record{Reply: reply, Nested: env.nested, Env: env, Began: began})
	return reply
}

// admit finds the tool and decodes its arguments under the policy.
func (c *Client) admit(request Request, env *Env) (*Spec, arguments, error) {
	spec, raw, err := c.config.Catalog.resolve(request, env.nested || request.ByTool, c.config.Policy)
	switch {
	case err != nil:
	case len(request.Args) > maxArgumentBytes:
		err = fault.New(fault.InvalidArgument, "the arguments are over %d MiB", maxArgumentBytes>>20).
			Then("Send less in one call.")
	case c.inFlight.Load() > maxCallsInFlight:
		err = fault.New(fault.Permission, "%d calls are already in flight", maxCallsInFlight).
			Then("Wait for their replies, or cancel some.")
	default:
		args, err := spec.decode(raw, request.Dir, c.config.Policy, c.config.Catalog.selection.ReadOnly)
		if err == nil && spec.tab != NoTab && args.numbers[pageIDParam] < 0 {
			err = fault.New(fault.NotFound, "tab ids start at 1").Then("Call browser_list_pages for the open tabs.")
		}
		return spec, args, err
	}
	return spec, arguments{}, err
}

func (s *Spec) tabFor(args arguments) int {
	if s.tab == NoTab {
		return noTab
	}
	return int(args.numbers[pageIDParam])
}

// takeTab resolves the call's tab and, if it has a place in the queue, waits for
// its turn. That wait has no deadline of its own, since each call ahead has one.
func (e *Env) takeTab(ctx context.Context, use TabUse, id int, place *ticket) error {
	if place != nil {
		if err := place.awaitChoice(ctx); err != nil {
			return err
		}
	}
	if id == noTab {
		return nil
	}
	if id == activeTab || place == nil {
		if err := e.resolve(ctx, use, id); err != nil || place == nil {
			return err
		}
		id = e.Tab.ID
	}
	if err := place.awaitTurn(ctx, id); err != nil {
		return err
	}
	return e.resolve(ctx, use, id) // the tab may have closed meanwhile
}

func (e *Env) resolve(ctx context.Context, use TabUse, id int) error {
	ctx, cancel := context.WithTimeout(ctx, defaultDeadline)
	defer cancel()
	find := e.Browser.Tab
	if use == NavigatedTab {
		find = e.Browser.TabToNavigate
	}
	tab, err := find(ctx, id)
	if err != nil {
		return err
	}
	e.Tab, e.Page, e.Reader = tab, tab.Page, tab.Reader
	return nil
}

// run calls the tool under its deadline. A tool that panics or ignores its
// context costs one call, and neither the tab nor the server.
func (c *Client) run(ctx context.Context, spec *Spec, env *Env, args arguments) (any, error) {
	limit := spec.limit(args)
	ctx, cancel := context.WithTimeout(cdpx.DueAt(c.masking(ctx), time.Now().Add(limit)), limit+deadlineSlack)
	defer cancel()

	type outcome struct {
		result any
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.config.Log.Error("tool panicked", "tool", spec.Name, "cause", env.Mask(fmt.Sprint(cause)), "stack", string(debug.Stack()))
				done <- outcome{err: fault.New(fault.Internal, "%s panicked: %v", spec.PlainName(), cause).
					Then("This is a bug in skiff. Take a snapshot to see how far the call got, and report it.")}
			}
		}()
		result, err := spec.run(ctx, env, args.value)
		done <- outcome{result, err}
	}()

	select {
	case ended := <-done:
		return ended.result, ended.err
	case <-ctx.Done():
	}
	select {
	case ended := <-done:
		return ended.result, ended.err
	case <-time.After(stopGrace):
		return nil, ctx.Err()
	}
}

// limit returns how long the call may rightly take.
func (s *Spec) limit(args arguments) time.Duration {
	if s.deadline != nil {
		return s.deadline(args.value)
	}
	var limit time.Duration
	if args.numbers[timeoutParam] <= 0 {
		limit = defaultDeadline
	}
	for name, ms := range args.numbers {
		if ms > 0 && (name == "ms" || strings.HasSuffix(name, "Ms")) {
			limit += time.Duration(min(ms, 1<<31)) * time.Millisecond
		}
	}
	return limit
}
