package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const (
	maxCodeBytes = 1 << 20
	// stopGrace is how long a script has to obey a stop. One inside a single built-in, such as a regular expression, cannot.
	stopGrace = 3 * time.Second
	// longestServing bounds the handlers of routes between scripts. It is more than js/route.js allows those that only wait.
	longestServing = 15 * time.Second
	stateNext      = "state is back to the plain data that it held before this script."
)

// Runner runs one client's scripts, one at a time, and keeps their state.
type Runner struct {
	turn    *semaphore.Weighted
	life    context.Context // ends the child
	close   context.CancelFunc
	serving sync.Once // starts serveRoutes

	// These belong to whoever holds the turn.
	child *process
	state string // JSON, as the last script to reach its end left it

	mu   sync.Mutex
	last printed
}

// NewRunner returns a runner that starts its child when first needed.
func NewRunner() *Runner {
	life, cancel := context.WithCancel(context.Background())
	return &Runner{turn: semaphore.NewWeighted(1), life: life, close: cancel}
}

// Close ends the child.
func (r *Runner) Close() { r.close() }

// Run runs code for at most limit, and puts its output in the reply.
func (r *Runner) Run(ctx context.Context, env *call.Env, code string, limit time.Duration) (Result, error) {
	if len(code) > maxCodeBytes {
		return Result{}, fault.New(fault.InvalidArgument, "the script is over %d MiB", maxCodeBytes>>20).
			Then("Put its data in a file, and read that with tools.files_read_text.")
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !r.turn.TryAcquire(1) && r.turn.Acquire(ctx, 1) != nil {
		return Result{}, fault.New(fault.Timeout, "an earlier script is still running, so this one did not start").
			Then("Wait for its reply, or cancel it.")
	}
	defer r.turn.Release(1)
	record := &transcript{env: env}
	end, err := r.perform(ctx, record, code)
	if err != nil {
		return Result{}, err
	}
	if len(end.Routed) > 0 {
		r.serving.Do(func() { go r.serveRoutes(env.Detached()) })
	}
	if end.Stopped {
		end.Error = stopped(ctx, limit, end)
	}
	output := printed{code, env.Mask(record.output(end.Value))}
	r.mu.Lock()
	r.last = output
	r.mu.Unlock()
	return record.reply(output, end)
}

// perform has the child run code. The caller holds the turn.
func (r *Runner) perform(ctx context.Context, record *transcript, code string) (ending, error) {
	env := record.env
	if err := r.ensureChild(record); err != nil {
		return ending{}, err
	}
	end := r.follow(ctx, record, job{Code: code, State: r.state, ActiveTab: env.Browser.ActiveID()})
	if end.State != nil {
		r.state = *end.State
	}
	if count := routesOf(env).failUnanswered(); count > 0 {
		record.warn(fmt.Sprintf("%d request(s) failed, since no route's handler answered them.", count))
	}
	routesOf(env).keepOnly(end.Routed)
	return end, nil
}

// serveRoutes runs an empty script whenever a request waits for the routes that earlier ones left.
func (r *Runner) serveRoutes(env *call.Env) {
	routes := routesOf(env)
	for routes.mu.Await(r.life, routes.hasUntold) == nil && r.turn.Acquire(r.life, 1) == nil {
		ctx, cancel := context.WithTimeout(r.life, longestServing)
		record := &transcript{env: env.Detached(), routesOnly: true}
		end, err := r.perform(ctx, record, "")
		cancel()
		r.turn.Release(1)
		if err != nil || end.Stopped {
			record.warn("A route's handler could not run to its end.")
		} else if end.Error != nil {
			record.warn("A route's handler failed: " + end.Error.Message)
		}
		for _, warning := range record.warnings {
			env.Browser.Warn("%s", warning)
		}
	}
}

// forgetChild notes that the child has ended, and the routes with it.
func (r *Runner) forgetChild(record *transcript) {
	r.child = nil
	if routesOf(record.env).keepOnly(nil) {
		record.warn("The routes ended with the script process.")
	}
}

func (r *Runner) ensureChild(record *transcript) (err error) {
	if r.child != nil && await.Closed(r.child.ended) {
		record.warn("The script process had ended, so state keeps only its plain data.")
		r.forgetChild(record)
	}
	if r.child == nil {
		r.child, err = startProcess(r.life)
	}
	return err
}

// follow hands the child a job, and serves it until the script or the child ends.
func (r *Runner) follow(ctx context.Context, record *transcript, work job) ending {
	child := r.child
	var calls sync.WaitGroup
	defer calls.Wait()
	// Calls outlive ctx until the child has stopped, or the script would take their failure for its own.
	calling, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()

	child.send(order{Run: &work})
	var overdue <-chan time.Time
	for expired := ctx.Done(); ; {
		select {
		case <-expired:
			expired, overdue = nil, time.After(stopGrace)
			calls.Go(func() { child.send(order{Stop: true}) })
		case <-overdue:
			child.kill()
		case said, alive := <-child.reports:
			switch {
			case !alive:
				r.forgetChild(record)
				return lost(child, overdue != nil)
			case said.End != nil:
				return *said.End
			case said.Call != nil && overdue == nil:
				calls.Go(func() { child.send(order{Answer: record.call(calling, *said.Call)}) })
			default:
				record.note(said)
			}
		}
	}
}

// lost explains a child that ended in mid-script.
func lost(child *process, overdue bool) ending {
	switch {
	case child.exitCode() == exitOverMemory:
		return ending{Error: fault.New(fault.InvalidArgument, "the script was stopped for taking over %d MiB of memory", maxHeapBytes>>20).
			Then("Work on less at a time. " + stateNext)}
	case overdue:
		return ending{Stopped: true, Error: &fault.Error{Next: " " + stateNext}}
	}
	return ending{Error: fault.New(fault.InvalidArgument, "the script's process ended, "+
		"as it does on data or code that is too large or nested too deeply").
		Then("Simplify the script. " + stateNext)}
}

func stopped(ctx context.Context, limit time.Duration, end ending) *fault.Error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fault.New(fault.Timeout, "the script was cancelled").Then("Take a snapshot to see how far it got.")
	}
	during := ""
	if end.Awaited != "" {
		during = ", during " + end.Awaited + ", which may have taken effect"
	}
	return fault.New(fault.Timeout, "the script was stopped after %v%s", limit, during).
		Then("Look for an endless loop or wait, or raise timeoutMs.%s", cmp.Or(end.Error, &fault.Error{}).Next)
}

// More continues the output of the last script, which must be code.
func (r *Runner) More(env *call.Env, code string, offset int) (Result, error) {
	r.mu.Lock()
	last := r.last
	r.mu.Unlock()
	if last.code != code || offset > len(last.text) {
		return Result{}, fault.New(fault.InvalidArgument,
			"offset continues the output of the last script, and this is not that; nothing was run").
			Then("Pass the same code with the nextOffset of its reply, or leave out offset to run it.")
	}
	return Result{Status: "continued", NextOffset: last.show(env, offset)}, nil
}
