package script

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/parser"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	maxHeapBytes   = 256 << 20
	maxStackBytes  = 128 << 20 // Go's own, which built-ins recurse on
	maxCallDepth   = 5000
	watchInterval  = 5 * time.Millisecond
	exitOverMemory = 3
)

// errStopped ends a script on the parent's order.
var errStopped = errors.New("stopped")

// A child is the interpreter, and what scripts leave in it.
type child struct {
	vm      *sobek.Runtime
	orders  chan order
	reports *json.Encoder
	modules modules
	api     *sobek.Object // the exports of js/main.js
	lastID  int           // of calls and timers
	loop                  // the current script's
}

// Serve is the child's whole life. It exits when stdin closes, whatever it is doing.
func Serve(stdin io.Reader, stdout io.Writer) error {
	debug.SetMaxStack(maxStackBytes)
	debug.SetMemoryLimit(maxHeapBytes * 3 / 4) // so that garbage is collected before it counts
	// orders has room for all that the parent can send while a script computes.
	c := &child{vm: sobek.New(), orders: make(chan order, 4*mostCalls), reports: json.NewEncoder(stdout)}
	c.reports.SetEscapeHTML(false)
	c.vm.SetMaxCallStackSize(maxCallDepth)
	c.vm.SetParserOptions(parser.WithDisableSourceMaps) // a source map comment would read a file
	if err := c.loadAPI(); err != nil {
		return err
	}
	go c.listen(json.NewDecoder(stdin))
	for o := range c.orders {
		if o.Run != nil {
			c.report(report{End: new(c.run(*o.Run))})
		}
	}
	return nil
}

func (c *child) listen(orders *json.Decoder) {
	for {
		var o order
		switch err := orders.Decode(&o); {
		case err != nil:
			os.Exit(0)
		case o.Run != nil:
			c.vm.ClearInterrupt() // a stop may have crossed the last script's end
		case o.Stop:
			c.vm.Interrupt(errStopped)
		}
		c.orders <- o
	}
}

// report ignores a parent that has gone, since listen then exits.
func (c *child) report(said report) { _ = c.reports.Encode(said) }

func (c *child) run(work job) ending {
	defer watchMemory()()
	c.loop = newLoop()
	err := c.enter(func() {
		c.invoke("begin", work.State, work.ActiveTab)
		c.start(work.Code)
	})
	if err == nil {
		err = c.spin()
	}
	c.vm.ClearInterrupt()

	var end ending
	if failed := c.enter(func() {
		_ = json.Unmarshal([]byte(c.invoke("finish", c.unhandled(), len(c.timers) > 0).String()), &end)
	}); failed != nil && err == nil {
		err = failed
	}
	if err != nil {
		end.Value = nil
		end.explain(err)
	}
	return end
}

// explain replaces a script's own account with that of an error which it could not catch.
func (end *ending) explain(err error) {
	if interrupted, ok := errors.AsType[*sobek.InterruptedError](err); ok {
		if where := whereIn(interrupted.Stack()); where != "" {
			end.Where, end.Awaited = where, ""
		}
	}
	overflow, tooDeep := errors.AsType[*sobek.StackOverflowError](err)
	switch {
	case errors.Is(err, errStopped):
		end.Stopped, end.Error = true, nil
	case tooDeep:
		end.Where = whereIn(overflow.Stack())
		end.Error = fault.New(fault.InvalidArgument, "calls are nested over %d deep", maxCallDepth).
			Then("Look for a function that calls itself without end.")
	default:
		end.Error = fault.New(fault.InvalidArgument, "%v", err).Then("Correct the script.")
	}
}

// enter runs task inside the interpreter, then the promise reactions that it caused. What is thrown becomes an error.
func (c *child) enter(task func()) error {
	entry, _ := sobek.AssertFunction(c.vm.ToValue(func(sobek.FunctionCall) sobek.Value {
		task()
		return sobek.Undefined()
	}))
	_, err := entry(sobek.Undefined())
	return err
}

// invoke calls an export of js/main.js, within enter.
func (c *child) invoke(name string, args ...any) sobek.Value {
	function, _ := sobek.AssertFunction(c.api.Get(name))
	return c.apply(function, args...)
}

// apply calls a function within enter. A panic is how a throw crosses Go code.
func (c *child) apply(function sobek.Callable, args ...any) sobek.Value {
	values := make([]sobek.Value, len(args))
	for i, arg := range args {
		values[i] = c.vm.ToValue(arg)
	}
	result, err := function(sobek.Undefined(), values...)
	if err != nil {
		panic(err)
	}
	return result
}

// watchMemory ends the process if it takes too much before stop is called. An
// interrupt would not do: one call of a built-in can allocate gigabytes.
func watchMemory() (stop func()) {
	ticker, done := time.NewTicker(watchInterval), make(chan struct{})
	check := func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeapBytes {
			os.Exit(exitOverMemory)
		}
	}
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				check()
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		check()
	}
}
