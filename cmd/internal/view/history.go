package view

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/tools/call"
)

const (
	mostCalls    = 50
	longestLabel = 200
	// mostParsed keeps the summary cheap, since every call pays for it, watched or not.
	mostParsed = 8 << 10
)

// summary is a finished call as a viewer sees it.
type summary struct {
	Number  int       `json:"number"`
	Tool    string    `json:"tool"`
	Subject string    `json:"subject"`
	Change  string    `json:"change"`
	Failure string    `json:"failure"`
	Nested  bool      `json:"nested"`
	Began   time.Time `json:"began"`
	TookMs  int64     `json:"tookMs"`
}

// history holds a client's latest calls, oldest first.
type history struct {
	mu    sync.Mutex
	calls []summary
	count int
}

func (h *history) add(r call.Record) {
	s := summarize(r)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count++
	s.Number = h.count
	h.calls = bounded.Append(h.calls, s, mostCalls)
}

// after returns the calls that follow the one with that number.
func (h *history) after(number int) []summary {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls[max(len(h.calls)-(h.count-number), 0):])
}

func (h *history) lastEnded() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.calls) == 0 {
		return time.Time{}
	}
	last := h.calls[len(h.calls)-1]
	return last.Began.Add(time.Duration(last.TookMs) * time.Millisecond)
}

// summarize never says what a call entered. The page's answer to such a call may repeat the text, so that is left out too.
func summarize(r call.Record) summary {
	subject, entered := readArguments(r)
	s := summary{
		Tool: budget.Label(r.Tool, longestLabel), Subject: budget.Label(subject, longestLabel),
		Nested: r.Nested, Began: r.Began, TookMs: r.Took.Milliseconds(),
	}
	switch failure := r.Reply.Err; {
	case failure != nil && entered:
		s.Failure = string(failure.Code)
	case failure != nil:
		s.Failure = budget.Label(failure.Message, longestLabel)
	case !entered:
		s.Change = firstChange(r.Reply.Text)
	}
	return s
}

// readArguments returns what a call was about, and whether it may have entered text.
func readArguments(r call.Record) (subject string, entered bool) {
	if len(r.Args) > mostParsed {
		return actedOn(r.Env, ""), true
	}
	var args struct {
		URL, Query, Selector, UID, Path, Action string

		Text, Value, Values, Fields, Key, PromptText, Code, Expression json.RawMessage
	}
	_ = json.Unmarshal(r.Args, &args) // what has another type stays empty
	var named string
	if r.Tool == "browser_click" || r.Tool == "browser_hover" { // only to these is text an element's
		_ = json.Unmarshal(args.Text, &named)
		args.Text = nil
	}
	given := slices.Concat(args.Text, args.Value, args.Values, args.Fields, args.Key, args.PromptText, args.Code, args.Expression)
	subject = cmp.Or(args.URL, actedOn(r.Env, args.UID), args.Query, named, args.Selector, args.UID, args.Path, args.Action)
	return subject, len(given) > 0
}

// firstChange returns the line that a reply's report of changes opens with, if it has one, up to any field's value.
func firstChange(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	mark, change, _ := strings.Cut(line, " ")
	if mark != "+" && mark != "~" && mark != "-" {
		return ""
	}
	change, _, _ = strings.Cut(change, " value=")
	return mark + " " + budget.Label(withoutUID(change), longestLabel)
}
