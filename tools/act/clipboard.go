package act

import (
	"context"
	"strings"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
)

// clipboardPage is how many bytes of the clipboard one reply holds.
const clipboardPage = 8000

// ClipboardArgs are for Clipboard.
type ClipboardArgs struct {
	Text   *string `json:"text" arg:"operand"`
	Offset int     `json:"offset" clamp:"0,1000000000"`
}

type clipboardResult struct {
	Status     string `json:"status"`
	NextOffset int    `json:"nextOffset,omitempty"`
}

// Clipboard is browser_clipboard.
var Clipboard = call.Tool[ClipboardArgs, clipboardResult]{
	Name:    "browser.clipboard",
	Summary: "Read the clipboard, or set its text.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Paged:   budget.TextBlock,
	Example: `{"text":"Two cups"}`,
	Run: func(ctx context.Context, env *call.Env, a ClipboardArgs) (clipboardResult, error) {
		held, err := env.Browser.Clipboard(ctx, env.Tab, a.Text)
		switch {
		case err != nil:
			return clipboardResult{}, err
		case a.Text == nil:
			return showClipboard(env, held, a.Offset), nil
		case strings.ReplaceAll(held, "\r\n", "\n") != strings.ReplaceAll(*a.Text, "\r\n", "\n"): // Windows changes line ends
			return clipboardResult{}, fault.New(fault.NotActionable, "the clipboard did not take the text").Then("Enter it with browser_fill.")
		}
		return clipboardResult{Status: "copied"}, nil
	},
	Note: func(n notebook.Call, a ClipboardArgs, _ clipboardResult) {
		if a.Text != nil {
			n.Step(flowfile.Step{Action: flowfile.Copy, Value: a.Text})
		}
	},
}

func showClipboard(env *call.Env, text string, offset int) clipboardResult {
	if text == "" {
		return clipboardResult{Status: "no-text"}
	}
	shown, next := budget.PageText(env.Mask(text), offset, min(env.Room(), clipboardPage))
	env.Text(shown)
	return clipboardResult{Status: "read", NextOffset: next}
}
