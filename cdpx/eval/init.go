package eval

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// AddInitScript has source run at the start of each later document of the tab. If origins is not nil, only in documents of those.
func AddInitScript(ctx context.Context, tab *cdpx.Page, source string, origins []string) error {
	return tab.Use(ctx, func(ctx context.Context) error {
		// Source that compiles by itself cannot close the function around it, and so get past the test of the origin.
		compiled, err := cdpx.Ask(ctx, tab.Session(), runtime.CompileScript, runtime.CompileScriptParams{Expression: source})
		if err != nil {
			return err
		}
		if problem := compiled.ExceptionDetails; problem != nil {
			return fault.New(fault.InvalidArgument, "the script is not valid, and was not added: %s", describeThrow(problem)).
				Then("Pass a function, or statements.")
		}
		source = "(() => {\n" + source + "\n})();"
		if origins != nil {
			list, _ := json.Marshal(origins) // strings always encode
			source = "if (" + string(list) + ".includes(origin)) " + source
		}
		return tab.Extras.AddScript(ctx, source)
	})
}
