package console

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/bounded"
)

// The event types below hold only what is shown, as they are decoded on the
// connection's reader.

type call struct {
	Type      string   `json:"type"`
	Args      []object `json:"args"`
	Timestamp float64  `json:"timestamp"`
	Stack     stack    `json:"stackTrace"`
}

type exception struct {
	Timestamp float64 `json:"timestamp"`
	Details   struct {
		ID     int     `json:"exceptionId"`
		Text   string  `json:"text"` // only "Uncaught" or "Uncaught (in promise)" when Thrown is set
		URL    string  `json:"url"`
		Line   int     `json:"lineNumber"`
		Column int     `json:"columnNumber"`
		Stack  stack   `json:"stackTrace"`
		Thrown *object `json:"exception"`
	} `json:"exceptionDetails"`
}

type stack struct {
	Frames []position `json:"callFrames"`
}

type position struct {
	URL    string `json:"url"`
	Line   int    `json:"lineNumber"`
	Column int    `json:"columnNumber"`
}

type object struct {
	Type        string   `json:"type"`
	Subtype     string   `json:"subtype"`
	Value       any      `json:"value"`
	Description string   `json:"description"`
	Preview     *preview `json:"preview"`
}

type preview struct {
	Overflow   bool `json:"overflow"`
	Properties []struct {
		Name  string `json:"name"`
		Type  string `json:"type"`
		Value string `json:"value"`
	} `json:"properties"`
}

func (e *call) message() Message {
	m := Message{Time: int64(e.Timestamp), Type: e.Type, Level: e.Type, Text: bounded.Text(format(e.Args), maxLineChars)}
	if at := e.Stack.top(); at.URL != "" {
		m.URL, m.Line = bounded.Text(at.URL, maxURLChars), at.Line+1
	}
	return m
}

func (e *exception) message() Message {
	d := e.Details
	text := cmp.Or(d.Text, "Uncaught")
	// A cross-origin script's error has its whole message in Text already.
	if d.Thrown != nil && !strings.Contains(text, ":") {
		text += " " + d.Thrown.String()
	}
	return Message{
		Time: int64(e.Timestamp), Type: TypeException, Level: "error", Text: bounded.Text(text, maxErrorChars),
		URL: bounded.Text(cmp.Or(d.URL, d.Stack.top().URL), maxURLChars), Line: d.Line + 1, Column: d.Column + 1,
	}
}

func (s stack) top() position {
	if len(s.Frames) == 0 {
		return position{}
	}
	return s.Frames[0]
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
		part := cmp.Or(property.Value, property.Type)
		if property.Type == "string" {
			part = strconv.Quote(property.Value)
		}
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
