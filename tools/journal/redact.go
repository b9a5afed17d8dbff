package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/security"
)

const (
	longestArgument = 500
	// mostRemembered bounds the hidden values that are looked for in later addresses.
	mostRemembered = 1000
)

// Redactor prepares one client's calls for the journal. A call does not show which field is a
// password's, so it hides all that is entered: only arguments that say where and how are kept.
type Redactor struct {
	mu     sync.Mutex
	hidden []string
}

// Arguments returns a call's arguments as JSON, and whether it hid any.
func (r *Redactor) Arguments(tool string, args []byte) (text string, hid bool) {
	decoder := json.NewDecoder(bytes.NewReader(args))
	decoder.UseNumber()
	var all map[string]any
	if decoder.Decode(&all) != nil || len(all) == 0 {
		return "", false
	}
	var visit func(name string, value any) any
	visit = func(name string, value any) any {
		switch value := value.(type) {
		case nil, bool:
			return value
		case []any:
			for i, item := range value {
				value[i] = visit(name, item)
			}
			return value
		case map[string]any:
			if name == "" || name == "fields" { // the names in any other object are the caller's own
				for key, item := range value {
					value[key] = visit(key, item)
				}
				return value
			}
		case json.Number:
			if isKept(tool, name, value.String()) {
				return value
			}
		case string:
			if isKept(tool, name, value) {
				return budget.Label(r.Text(value), longestArgument)
			}
		}
		hid = true
		r.remember(fmt.Sprint(value))
		return security.Masked
	}
	line, _ := encode(visit("", all)) // it came from JSON
	return string(bytes.TrimSpace(line)), hid
}

func isKept(tool, name, value string) bool {
	switch name {
	case "uid", "ref", "elementId", "selector", "rootSelector", "label", "secret", "url", "path", "paths", "name", "query",
		"pageId", "frameId", "fromUid", "toUid", "toText", "x", "y", "button", "direction", "format", "detail",
		"offset", "limit", "maxChars", "timeoutMs", "ms", "width", "height", "state", "action", "profile":
		return true
	case "text": // where it names something on the page
		return slices.Contains([]string{"browser_click", "browser_hover", "browser_drag", "browser_wait_for", "browser_set_input_files"}, tool)
	case "key": // a password can be pressed key by key
		return slices.Contains([]string{"Enter", "Tab", "Escape", "Backspace", "PageUp", "PageDown"}, value) || strings.HasPrefix(value, "Arrow")
	}
	return false
}

func (r *Redactor) remember(value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(value) <= longestArgument && !slices.Contains(r.hidden, value) {
		r.hidden = bounded.Append(r.hidden, value, mostRemembered)
	}
}

var queryValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`=[^&#\s"]+`) })

// Text hides the credentials in an address, and what a form put there of the values hidden before.
func (r *Redactor) Text(text string) string {
	text = security.MaskFields(text)
	r.mu.Lock()
	defer r.mu.Unlock()
	return queryValue().ReplaceAllStringFunc(text, func(match string) string {
		plain, _ := url.QueryUnescape(match[1:])
		if slices.Contains(r.hidden, match[1:]) || plain != "" && slices.Contains(r.hidden, plain) {
			return "=" + security.Masked
		}
		return match
	})
}
