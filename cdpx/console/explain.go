package console

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// spellLimit bounds the wait for all nested objects, since a log must still be listed while the page is stuck.
const spellLimit = 2 * time.Second

//go:embed js/spell.js
var spellSource string

// lead is what Explain needs to learn more of a message. Only explained ever changes.
type lead struct {
	session *wire.Session
	callers []sourcemap.Site // the innermost first
	args    []object         // only if one of them holds more than its preview shows

	explained atomic.Pointer[Message]
}

// Explain completes messages, in place, with what only the page can tell: the inside of nested objects, and the
// places in the source. Those of an earlier page stay as they were last listed.
func Explain(ctx context.Context, messages []Message, mapper *sourcemap.Mapper, mask func(string) string) {
	var fresh []*Message
	for i := range messages {
		m := &messages[i]
		if known := m.lead.explained.Load(); known != nil {
			earlier := m.Earlier
			*m = *known
			m.Earlier = earlier
		} else if !m.Earlier {
			fresh = append(fresh, m)
		}
	}
	inTime := spellOut(ctx, fresh, mask)
	for _, m := range fresh {
		m.mapPlaces(ctx, mapper)
		if inTime && len(mapper.Problems()) == 0 && ctx.Err() == nil {
			m.lead.explained.Store(new(*m))
		}
	}
}

// spellOut writes the messages again with their objects in full. One that the page has let go keeps its preview.
func spellOut(ctx context.Context, messages []*Message, mask func(string) string) (inTime bool) {
	ctx, cancel := context.WithTimeout(ctx, spellLimit)
	defer cancel()
	replies := map[*object]wire.Reply[runtime.CallFunctionOnResult]{}
	for _, m := range messages {
		for i := range m.lead.args {
			if arg := &m.lead.args[i]; arg.holdsMore() {
				replies[arg] = wire.Send(m.lead.session, runtime.CallFunctionOn, arg.spelling())
			}
		}
	}
	for _, m := range messages {
		args := slices.Clone(m.lead.args)
		for i := range args {
			reply, asked := replies[&m.lead.args[i]]
			if !asked {
				continue
			}
			var text string
			if got, err := reply.Wait(ctx); err == nil && got.ExceptionDetails == nil && json.Unmarshal(got.Result.Value, &text) == nil {
				args[i], m.ReadLater = object{Description: text}, true
			}
		}
		if args != nil {
			m.Text = bounded.Text(mask(format(args)), maxLineChars)
		}
	}
	return ctx.Err() == nil
}

// spelling returns the call that writes o in full. The plain values of its preview go with it, as they are from the moment of logging.
func (o object) spelling() runtime.CallFunctionOnParams {
	type member struct {
		Name string `json:"name"`
		Text string `json:"text,omitempty"`
	}
	logged := []member{}
	for _, p := range o.Preview.Properties {
		switch {
		case o.Subtype == "proxy": // whose preview is of its target
		case p.holdsMore():
			logged = append(logged, member{Name: p.Name})
		default:
			logged = append(logged, member{p.Name, p.String()})
		}
	}
	members, _ := json.Marshal(logged) // strings always have a JSON form
	more, _ := json.Marshal(o.Preview.Overflow)
	return runtime.CallFunctionOnParams{
		ObjectID: o.ID, FunctionDeclaration: modules.Function(spellSource), ReturnByValue: new(true), Silent: new(true),
		Arguments: []*runtime.CallArgument{{Value: members}, {Value: more}},
	}
}

// mapPlaces maps the stack in m's text, and points m at the nearest caller that is not in an installed package.
func (m *Message) mapPlaces(ctx context.Context, mapper *sourcemap.Mapper) {
	m.Text = mapStack(m.Text, func(site sourcemap.Site) sourcemap.Position {
		// A stack's text has only addresses, and hot reloading gives several scripts the same one.
		if i := slices.IndexFunc(m.lead.callers, func(c sourcemap.Site) bool { return c.URL == site.URL }); i >= 0 {
			site.Script = m.lead.callers[i].Script
		}
		return mapper.Script(ctx, m.lead.session, site)
	})
	if at := mapper.Nearest(ctx, m.lead.session, m.lead.callers); at.Mapped {
		m.URL, m.Line, m.Column, m.Mapped = bounded.Text(at.File, maxURLChars), at.Line, at.Column, true
	}
}

// Headline returns m without its stack, and the place that it points at.
func (m Message) Headline() (text string, at sourcemap.Position) {
	text, _, _ = strings.Cut(m.Text, "\n"+framePrefix)
	return text, sourcemap.Position{File: m.URL, Line: m.Line, Mapped: m.Mapped}
}
