package debug

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// consoleLogsAlias is the name under which callers expect only what is new.
const consoleLogsAlias = "browser.get_console_logs"

// ConsoleArgs are for ListConsoleMessages.
type ConsoleArgs struct {
	Limit     int    `json:"limit" default:"50" clamp:"1,200"`
	SinceLast *bool  `json:"sinceLast"`
	Offset    int    `json:"offset" arg:"rare"`
	Level     string `json:"level" enum:"error,warning,info,debug"`
	Query     string `json:"query"`
	pageFilter
	call.OnTab
}

type consoleResult struct {
	logPage
	Messages []console.Message `json:"messages"`
}

// ListConsoleMessages is browser_list_console_messages.
var ListConsoleMessages = call.Tool[ConsoleArgs, consoleResult]{
	Name:    "browser.list_console_messages",
	Aliases: []string{consoleLogsAlias},
	Summary: "List console lines and page errors.",
	Effect:  call.Reads,
	Tab:     call.UnqueuedTab,
	Example: `{"level":"error"}`,
	Run: func(ctx context.Context, env *call.Env, a ConsoleArgs) (consoleResult, error) {
		if *cmp.Or(a.SinceLast, new(a.Offset == 0 && env.CalledAs(consoleLogsAlias))) {
			messages, more, dropped := env.Page.Console.TakeUnlisted(a.Limit)
			messages = a.search(env, explain(ctx, env, a.filter(env, messages)))
			return consoleResult{logPage{Count: len(messages), Dropped: dropped, More: more}, messages}, nil
		}
		messages, dropped := env.Page.Console.List()
		messages = a.filter(env, messages)
		if a.Query == "" { // then only those on show need the page's help
			messages, listed := newest(messages, dropped, a.Offset, a.Limit)
			return consoleResult{listed, explain(ctx, env, messages)}, nil
		}
		messages, listed := newest(a.search(env, explain(ctx, env, messages)), dropped, a.Offset, a.Limit)
		return consoleResult{listed, messages}, nil
	},
}

// filter keeps the messages of the time and the level that the call asks for.
func (a ConsoleArgs) filter(env *call.Env, messages []console.Message) []console.Message {
	since, least := a.since(env), severity(cmp.Or(a.Level, "debug"))
	return slices.DeleteFunc(messages, func(m console.Message) bool { return m.Time < since || severity(m.Level) < least })
}

// severity ranks a console method. The many that it does not name, such as log and table, count as info.
func severity(level string) int {
	return map[string]int{"error": 2, "assert": 2, "warning": 1, "debug": -1}[level]
}

// search keeps the messages that hold the query. Only what a caller can see may match, or a secret could be guessed piece by piece.
func (a ConsoleArgs) search(env *call.Env, messages []console.Message) []console.Message {
	query := strings.ToLower(a.Query)
	return slices.DeleteFunc(messages, func(m console.Message) bool {
		return !strings.Contains(strings.ToLower(env.Mask(m.Text+"\n"+m.URL)), query)
	})
}

func explain(ctx context.Context, env *call.Env, messages []console.Message) []console.Message {
	if env.Page.Blockers().Dialog != nil { // the page would answer nothing
		return messages
	}
	mapper := env.Page.Mapper()
	console.Explain(ctx, messages, mapper, env.Mask)
	page.WarnOfMaps(env, mapper)
	return messages
}
