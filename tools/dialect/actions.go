package dialect

import (
	"context"
	"fmt"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

type dropArgs struct {
	page.Target
	Paths []security.Readable `json:"paths"`
	Data  map[string]any      `json:"data"` // text by MIME type
	page.Timeout
}

var drop = call.Tool[dropArgs, page.Result]{
	Name:    "browser.drop",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"target":"ax-9","data":{"text/plain":"hello"}}`,
	Run: func(ctx context.Context, env *call.Env, a dropArgs) (page.Result, error) {
		if len(a.Paths)+len(a.Data) == 0 {
			return page.Result{}, fault.New(fault.InvalidArgument, "there is nothing to drop").Then("Pass paths, data or both.")
		}
		files, _, err := act.Offer(ctx, env, a.Paths)
		if err != nil {
			return page.Result{}, err
		}
		data := map[string]string{}
		for mimeType, value := range a.Data {
			data[mimeType] = fmt.Sprint(value)
		}
		outcome, err := form.Drop(ctx, env.Reader, a.Locator(env), files, data, a.Options(env))
		return page.Result{Status: "dropped", Effects: page.Report(env, outcome)}, err
	},
}

type eitherArgs struct {
	Text      string `json:"text"`
	TextGone  string `json:"textGone"`
	TimeoutMs int    `json:"timeoutMs" default:"15000" clamp:"1000,300000"`
}

var waitForEither = call.Tool[eitherArgs, page.Result]{
	Name:    "browser.wait_for",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"text":"Saved","textGone":"Saving"}`,
	Run: func(ctx context.Context, env *call.Env, a eitherArgs) (page.Result, error) {
		coming, going := locate.Locator{Text: a.Text}, locate.Locator{Text: a.TextGone}
		outcome, came, err := action.WaitForEither(ctx, env.Reader, coming, going, page.Options(env, a.TimeoutMs))
		result := page.Result{Status: "text-gone", Effects: page.Report(env, outcome)}
		if came {
			result.Status = "text-shown"
		}
		return result, err
	},
}
