package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// The event types below hold only what is shown, as they are decoded on the
// connection's reader.

type call struct {
	Type      string          `json:"type"`
	Args      []object        `json:"args"`
	Timestamp float64         `json:"timestamp"`
	Stack     sourcemap.Trace `json:"stackTrace"`
}

type exception struct {
	Timestamp float64 `json:"timestamp"`
	Details   struct {
		ID     int             `json:"exceptionId"`
		Text   string          `json:"text"` // only "Uncaught" or "Uncaught (in promise)" when Thrown is set
		Script cdp.ScriptID    `json:"scriptId"`
		URL    string          `json:"url"`
		Line   int             `json:"lineNumber"`
		Column int             `json:"columnNumber"`
		Stack  sourcemap.Trace `json:"stackTrace"`
		Thrown *object         `json:"exception"`
	} `json:"exceptionDetails"`
}

type object struct {
	ID          runtime.RemoteObjectID `json:"objectId"`
	Type        string                 `json:"type"`
	Subtype     string                 `json:"subtype"`
	Value       any                    `json:"value"`
	Description string                 `json:"description"`
	Preview     *preview               `json:"preview"`
}

type preview struct {
	Overflow   bool       `json:"overflow"`
	Properties []property `json:"properties"`
}

type property struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Value   string `json:"value"`
}

func (l *Log) line(s *wire.Session, e *call) Message {
	for i, arg := range e.Args {
		e.Args[i] = l.trimmed(arg)
	}
	m := Message{Time: int64(e.Timestamp), Type: e.Type, Level: e.Type, lead: &lead{session: s, callers: e.Stack.Sites()}}
	text := format(e.Args)
	if e.Type == "trace" {
		text += m.lead.trace()
	}
	m.Text = bounded.Text(text, maxLineChars)
	if len(m.lead.callers) > 0 {
		m.URL, m.Line = bounded.Text(m.lead.callers[0].URL, maxURLChars), m.lead.callers[0].Line
	}
	if len(e.Args) <= mostKeptArgs && e.Type != "trace" && slices.ContainsFunc(e.Args, object.holdsMore) {
		m.lead.args = e.Args
	}
	return m
}

func (l *Log) failure(s *wire.Session, e *exception) Message {
	d := e.Details
	text := cmp.Or(d.Text, "Uncaught")
	parts := []object{{Description: text}}
	// A cross-origin script's error has its whole message in Text already.
	if d.Thrown != nil && !strings.Contains(text, ":") {
		parts = append(parts, l.trimmed(*d.Thrown))
	}
	if len(d.Stack.Frames) == 0 { // as for a syntax error
		d.Stack.Frames = []sourcemap.Frame{{Script: d.Script, URL: d.URL, Line: d.Line, Column: d.Column}}
	}
	m := Message{
		Time: int64(e.Timestamp), Type: TypeException, Level: "error", Text: bounded.Text(format(parts), maxErrorChars),
		URL: bounded.Text(d.URL, maxURLChars), Line: d.Line + 1, Column: d.Column + 1, lead: &lead{session: s, callers: d.Stack.Sites()},
	}
	if slices.ContainsFunc(parts, object.holdsMore) {
		m.lead.args = parts
	}
	if m.URL == "" && len(m.lead.callers) > 0 {
		nearest := m.lead.callers[0]
		m.URL, m.Line, m.Column = bounded.Text(nearest.URL, maxURLChars), nearest.Line, nearest.Column
	}
	return m
}

// trimmed returns o without skiff's own frames, and no longer than a message can show.
func (l *Log) trimmed(o object) object {
	if text, ok := o.Value.(string); ok {
		o.Value = withoutHooks(bounded.Text(text, maxErrorChars), l.isHook)
	}
	o.Description = withoutHooks(bounded.Text(o.Description, maxErrorChars), l.isHook)
	return o
}

// trace writes the callers as an error's stack would.
func (l *lead) trace() string {
	var text strings.Builder
	for _, c := range l.callers {
		fmt.Fprintf(&text, "\n%s%s:%d:%d", framePrefix, c.URL, c.Line, c.Column)
	}
	return text.String()
}

// format joins console arguments as DevTools does. V8 has already converted
// the arguments of %d, %i, %f and %s, but leaves the template unfilled.
func format(args []object) string {
	if len(args) == 0 {
		return ""
	}
	var out strings.Builder
	template, rest := args[0].String(), args[1:]
	for args[0].Type == "string" && len(args) > 1 {
		at := strings.IndexByte(template, '%')
		if at < 0 || at == len(template)-1 {
			break
		}
		out.WriteString(template[:at])
		switch verb := template[at+1]; {
		case verb == '%':
			out.WriteByte('%')
		case len(rest) == 0 || !strings.ContainsRune("sdifoOc", rune(verb)):
			out.WriteString(template[at : at+2])
		case verb == 'c': // a style
			rest = rest[1:]
		default:
			out.WriteString(rest[0].String())
			rest = rest[1:]
		}
		template = template[at+2:]
	}
	out.WriteString(template)
	for _, arg := range rest {
		out.WriteString(" " + arg.String())
	}
	return out.String()
}

func (o object) String() string {
	switch value := o.Value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	}
	switch {
	case o.Preview != nil && o.Subtype == "":
		return "{" + o.Preview.list(true) + "}"
	case o.Preview != nil && o.Subtype == "array":
		return "[" + o.Preview.list(false) + "]"
	}
	return cmp.Or(o.Description, o.Subtype, o.Type) // the last two spell null and undefined
}

func (p *preview) list(named bool) string {
	parts := make([]string, 0, len(p.Properties)+1)
	for _, property := range p.Properties {
		part := property.String()
		if named {
			part = property.Name + ": " + part
		}
		parts = append(parts, part)
	}
	if p.Overflow {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}

func (p property) String() string {
	if p.Type == "string" {
		return strconv.Quote(p.Value)
	}
	return cmp.Or(p.Value, p.Type)
}

// holdsMore reports whether o is plain data of which the preview leaves something out.
func (o object) holdsMore() bool {
	if o.Preview == nil || o.ID == "" {
		return false
	}
	switch o.Subtype {
	case "map", "set", "proxy":
		return true
	case "", "array":
		return o.Preview.Overflow || slices.ContainsFunc(o.Preview.Properties, property.holdsMore)
	}
	return false
}

// holdsMore reports whether p is an object, or a text that V8 has shortened.
func (p property) holdsMore() bool {
	return p.Type == "object" && p.Subtype != "null" || p.Type == "string" && strings.Contains(p.Value, "…")
}
