package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/records"
)

// Options are the flags that decide what a record holds.
type Options struct {
	Format   string `json:"format,omitempty"` // only for text
	FullPage bool   `json:"fullPage,omitempty"`
	Selector string `json:"selector,omitempty"`
	Fields   string `json:"fields,omitempty"`
	Session  string `json:"session,omitempty"`
	Media    bool   `json:"media,omitempty"`
	Render   string `json:"render,omitempty"` // only if never, since the others read alike
}

// String returns the options as flags.
func (o Options) String() string {
	var flags []string
	add := func(flag, value string) {
		if value != "" {
			flags = append(flags, fmt.Sprintf("--%s %q", flag, value))
		}
	}
	add("format", o.Format)
	add("selector", o.Selector)
	add("fields", o.Fields)
	add("session", o.Session)
	add("render", o.Render)
	if o.FullPage {
		flags = append(flags, "--full-page")
	}
	if o.Media {
		flags = append(flags, "--media")
	}
	return strings.Join(flags, " ")
}

// Made reports whether r came of these options. A record that states none is judged by what it holds.
func (o Options) Made(r Record) bool {
	if r.Options != (Options{}) {
		return r.Options == o
	}
	if wantsText := o.Format != ""; wantsText || r.Records == nil {
		return wantsText == (r.Records == nil)
	}
	names := o.fieldNames()
	var cards []map[string]json.RawMessage
	if json.Unmarshal(r.Records, &cards) != nil || len(cards) == 0 || len(names) == 0 {
		return true
	}
	return len(cards[0]) == len(names) && !slices.ContainsFunc(names, func(name string) bool { return cards[0][name] == nil })
}

func (o Options) fieldNames() (names []string) {
	fields, _ := records.ParseFields(o.Fields) // checked with the flags
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}
