package script

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/grafana/sobek"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/tools/call"
)

// host is all that JavaScript can reach outside the interpreter. It mirrors Host in js/types.d.ts.
type host struct{ c *child }

func (h host) Call(tool, args string, deliver sobek.Callable) {
	h.c.ask(tool, args, func(a answer) { h.c.apply(deliver, a.JSON, a.Text) })
}

func (h host) CallNow(tool, args string) (string, error) {
	got, err := h.c.askNow(tool, args)
	return got.JSON, err
}

func (h host) SetTimer(ms int64, fire sobek.Callable) int {
	return h.c.addTimer(time.Duration(ms)*time.Millisecond, func() { h.c.apply(fire) })
}

func (h host) ClearTimer(id int) { h.c.clearTimer(id) }

func (h host) Log(line string) { h.c.report(report{Log: new(h.Cut(line))}) }

func (h host) Step(step string) { h.c.report(report{Step: h.Cut(step)}) }

func (h host) Warn(warning string) { h.c.report(report{Warning: h.Cut(warning)}) }

// Cut bounds a text that goes to the parent.
func (host) Cut(text string) string {
	kept, next := budget.PageText(text, 0, maxTextBytes)
	if next > 0 {
		kept += fmt.Sprintf("[%d more bytes were not kept]", len(text)-next)
	}
	return kept
}

func (h host) Settle(failed bool) { h.c.settled, h.c.failed = true, h.c.failed || failed }

// Caller returns the place in the script that called the API, or "" if the API called itself.
func (h host) Caller() string {
	const own = 2 // this function, and the one that asks
	frames := h.c.vm.CaptureCallStack(own+1, nil)
	return whereIn(frames[min(own, len(frames)):])
}

func (host) Nearest(name string, known []string) string { return call.Nearest(name, known) }

// Unwrap returns what was thrown. sobek rejects a module that fails to link with its own Go error.
func (host) Unwrap(thrown sobek.Value) sobek.Value {
	if thrown.ExportType() == reflect.TypeFor[*sobek.Exception]() {
		if exception, ok := thrown.Export().(*sobek.Exception); ok {
			return exception.Value()
		}
	}
	return thrown
}

// urlParts are the properties of JavaScript's URL.
type urlParts struct {
	Href, Protocol, Username, Password, Host, Hostname, Port, Pathname, Search, Hash string
}

// ParseURL resolves an address as a browser does, and sets one part of it unless part is empty. It returns nil for a bad one.
func (host) ParseURL(address, base, part, value string) *urlParts {
	u, err := whatwg.ParseRef(base, address)
	if err != nil {
		return nil
	}
	if set := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost, "hostname": u.SetHostname,
		"port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[part]; set != nil {
		set(value)
	}
	return &urlParts{
		u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Host(), u.Hostname(), u.Port(), u.Pathname(), u.Search(), u.Hash(),
	}
}

// whereIn returns the innermost place on a stack that is the caller's own code.
func whereIn(stack []sobek.StackFrame) string {
	for _, frame := range stack {
		if at := frame.Position(); at.Filename != "" && !strings.HasPrefix(at.Filename, apiScheme) {
			return place(at.Filename, at.Line)
		}
	}
	return ""
}

func place(file string, line int) string {
	if file == scriptName {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("%s line %d", file, line)
}
