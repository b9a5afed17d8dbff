package debugger

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpdebugger "github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	objectGroup = "debugger"
	// pageOfMembers is how many members of one object or scope a reply holds.
	pageOfMembers = 50
	// pageOfString is how many characters of one string.
	pageOfString = 4000
)

//go:embed js/members.js
var membersScript string

// reader reads the values of a paused process. It runs none of the page's getters or proxy traps.
type reader struct {
	session *wire.Session
	mask    Mask
}

func (p *Pause) reader(mask Mask) reader { return reader{p.target.session, mask} }

// member is a variable or a property. A getter has no value.
type member struct {
	name  string
	value *runtime.RemoteObject
}

// selection mirrors the argument of members.js.
type selection struct {
	From  int    `json:"from"`
	Count int    `json:"count"`
	Name  string `json:"name,omitempty"`
}

// Variables returns a frame's scopes or, with a path such as "order.items[0]", that
// value and its members from offset on. next is the offset of the rest, or 0.
func (p *Pause) Variables(ctx context.Context, index int, path string, offset int, mask Mask) (text string, next int, err error) {
	f, err := p.frame(index)
	if err != nil {
		return "", 0, err
	}
	r, names := p.reader(mask), splitPath(path)
	if len(names) == 0 {
		text, err := r.scopes(ctx, f, pageOfMembers, false)
		return text, 0, err
	}
	value, err := r.variable(ctx, f, names[0])
	for _, name := range names[1:] {
		if err == nil && value != nil {
			value, err = r.member(ctx, value, name)
		}
	}
	switch {
	case err != nil:
		return "", 0, err
	case value == nil:
		return "", 0, fault.New(fault.NotFound, "frame %d has no stored value at %.200q", index, path).
			Then("Pass a shorter path, or none, to see the names. A getter or an expression needs debugger_evaluate.")
	}
	return r.expand(ctx, value, max(offset, 0))
}

// Evaluate runs an expression in a frame's scope, if permit allows that frame's origin, and returns what it came to.
func (p *Pause) Evaluate(
	ctx context.Context, index int, expression string, limit time.Duration, permit func(origin string) error, mask Mask,
) (string, error) {
	f, err := p.frame(index)
	if err != nil {
		return "", err
	}
	if err := permit(f.source.Origin()); err != nil {
		return "", err
	}
	ran, err := wire.Send(p.target.session, cdpdebugger.EvaluateOnCallFrame, cdpdebugger.EvaluateOnCallFrameParams{
		CallFrameID: f.CallFrameID, Expression: expression, ObjectGroup: objectGroup, Silent: new(true), GeneratePreview: new(true),
		Timeout: runtime.TimeDelta(limit.Milliseconds()),
	}).Wait(ctx)
	switch {
	case wire.Refused(err) && !p.Over():
		return "", fault.New(fault.Timeout, "the expression was stopped after %v; what it had done by then stays done", limit).
			Then("Shorten it. The tab is still paused.").Because(err)
	case err != nil:
		return "", err
	case ran.ExceptionDetails != nil:
		return "", fault.New(fault.InvalidArgument, "the expression threw %s", describe(ran.Result, mask)).
			Then("Correct it. The tab is still paused.")
	}
	text, next, err := p.reader(mask).expand(ctx, ran.Result, 0)
	if next > 0 {
		text += "\n… cut; evaluate a part for the rest"
	}
	return text, err
}

// Over reports whether the page has moved on.
func (p *Pause) Over() bool { return await.Closed(p.ended) }

// scopes lists up to count variables of each scope but the global one. If nearest, it ends with the function's own.
func (r reader) scopes(ctx context.Context, f frame, count int, nearest bool) (string, error) {
	var lines []string
	if f.ReturnValue != nil {
		lines = append(lines, "returns: "+describe(f.ReturnValue, r.mask))
	}
	for i, scope := range f.ScopeChain {
		if scope.Type == "global" || scope.Object == nil {
			continue
		}
		members, total, err := r.members(ctx, scope.Object, selection{Count: count})
		if err != nil {
			return "", err
		}
		if total > 0 {
			lines = append(append(lines, string(scope.Type)+":"), r.list(members)...)
		}
		if total > count {
			lines = append(lines, fmt.Sprintf(` … %d more: debugger_get_variables with path "@%d"`, total-count, i))
		}
		if nearest && scope.Type == "local" {
			break
		}
	}
	if !nearest && f.This != nil && f.This.Type != "undefined" {
		lines = append(lines, "this = "+describe(f.This, r.mask))
	}
	return strings.Join(lines, "\n"), nil
}

// variable looks a name up as the code would. "@1" is the second scope itself.
func (r reader) variable(ctx context.Context, f frame, name string) (*runtime.RemoteObject, error) {
	if name == "this" {
		return f.This, nil
	}
	for i, scope := range f.ScopeChain {
		if scope.Object == nil {
			continue
		}
		if name == fmt.Sprintf("@%d", i) {
			return scope.Object, nil
		}
		if value, err := r.member(ctx, scope.Object, name); err != nil || value != nil {
			return value, err
		}
	}
	return nil, nil
}

func (r reader) member(ctx context.Context, of *runtime.RemoteObject, name string) (*runtime.RemoteObject, error) {
	members, _, err := r.members(ctx, of, selection{Name: name})
	if at := slices.IndexFunc(members, func(m member) bool { return m.name == name }); at >= 0 {
		return members[at].value, nil
	}
	return nil, err
}

// expand writes a string or an object's members from offset on.
func (r reader) expand(ctx context.Context, v *runtime.RemoteObject, offset int) (text string, next int, err error) {
	if v.Type == "string" {
		_ = jsonv2.Unmarshal(v.Value, &text, jsonv2.AllowInvalidUTF8(true)) // the browser wrote it
		runes := []rune(r.mask(text))
		if offset = min(offset, len(runes)); len(runes) > offset+pageOfString {
			next = offset + pageOfString
			runes = runes[:next]
		}
		return fmt.Sprintf("%q", string(runes[offset:])), next, nil
	}
	if v.Type != "object" || v.ObjectID == "" {
		return describe(v, r.mask), 0, nil
	}
	members, total, err := r.members(ctx, v, selection{From: offset, Count: pageOfMembers})
	if total > offset+pageOfMembers {
		next = offset + pageOfMembers
	}
	bare := *v
	bare.Preview = nil
	return strings.Join(append([]string{describe(&bare, r.mask)}, r.list(members)...), "\n"), next, err
}

func (r reader) list(members []member) []string {
	lines := make([]string, len(members))
	for i, m := range members {
		value := "(getter)"
		if m.value != nil {
			value = describe(m.value, r.mask)
		}
		lines[i] = " " + label(m.name, r.mask) + " = " + value
	}
	return lines
}

// members returns at least the selected members of an object, and how many it has.
func (r reader) members(ctx context.Context, of *runtime.RemoteObject, wanted selection) ([]member, int, error) {
	if of.ObjectID == "" || of.Type == "symbol" {
		return nil, 0, nil
	}
	if of.Subtype == "proxy" {
		inner, err := r.properties(ctx, of.ObjectID)
		at := slices.IndexFunc(inner, func(m member) bool { return m.name == "[[Target]]" })
		if at < 0 {
			return nil, 0, err
		}
		return r.members(ctx, inner[at].value, wanted)
	}
	counted, err := r.callMembers(ctx, of)
	if err != nil {
		return nil, 0, err
	}
	var total int
	_ = jsonv2.Unmarshal(counted.Value, &total) // without a count, the browser's own list serves
	small := wanted.From == 0 && total <= wanted.Count || wanted.Name != "" && total <= pageOfMembers
	if !small || of.Subtype == "map" || of.Subtype == "set" {
		argument, _ := jsonv2.Marshal(wanted, jsonv2.AllowInvalidUTF8(true)) // plain numbers and a string
		if of, err = r.callMembers(ctx, of, &runtime.CallArgument{Value: argument}); err != nil {
			return nil, 0, err
		}
	}
	members, err := r.properties(ctx, of.ObjectID)
	return members, total, err
}

func (r reader) callMembers(ctx context.Context, of *runtime.RemoteObject, args ...*runtime.CallArgument) (*runtime.RemoteObject, error) {
	called, err := ask(ctx, r.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: modules.Function(membersScript), ObjectID: of.ObjectID,
		Arguments: args, ObjectGroup: objectGroup, Silent: new(true),
	})
	if err == nil && called.ExceptionDetails != nil {
		err = fault.New(fault.Permission, "the object cannot be read: %s", describe(called.Result, r.mask)).Then("Read another value.")
	}
	return called.Result, err
}

// properties returns all that an object holds, with its private fields and what the engine keeps for it.
func (r reader) properties(ctx context.Context, object runtime.RemoteObjectID) ([]member, error) {
	params := runtime.GetPropertiesParams{ObjectID: object, OwnProperties: new(true), GeneratePreview: new(true)}
	found, err := ask(ctx, r.session, runtime.GetProperties, params)
	var members []member
	for _, p := range found.Result {
		members = append(members, member{p.Name, p.Value})
	}
	for _, p := range found.PrivateProperties {
		members = append(members, member{p.Name, p.Value})
	}
	for _, p := range found.InternalProperties {
		if p.Name != "[[Prototype]]" {
			members = append(members, member{p.Name, p.Value})
		}
	}
	return members, err
}
