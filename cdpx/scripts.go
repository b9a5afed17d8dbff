package cdpx

import (
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
)

// worldName names the isolated world. The page can neither see nor alter what runs there.
const worldName = "skiff"

// hooks is the script that runs in the page's own world.
type hooks string

func newHooks(channel string, attended bool) hooks {
	return hooks(modules.Scoped(channel, "const ATTENDED = "+strconv.FormatBool(attended)+";\n"+hooksScript()))
}

// earlyScripts returns what must run in every document before the page's own scripts.
// The tab's own process also keeps the installer, since sending it to each document takes 15 ms. Many a frame is never read.
func (p *Page) earlyScripts(isFrame bool) []page.AddScriptToEvaluateOnNewDocumentParams {
	isolated := modules.Scoped(p.channel, js.Script("early/listen.js"))
	if !isFrame {
		isolated += ";globalThis.installSkiff = " + installer(p.channel)
	}
	return []page.AddScriptToEvaluateOnNewDocumentParams{
		{Source: string(p.hooks), RunImmediately: new(true)},
		{Source: isolated, RunImmediately: new(true), WorldName: worldName},
	}
}

// installer is a function that loads the modules into its world, and returns the document.
func installer(channel string) string {
	return "() => {" + modules.Scoped(channel, bundle().Source) + "; return document; }"
}

// keptInstaller calls the installer that earlyScripts left, if any.
const keptInstaller = "() => globalThis.installSkiff?.()"

var hooksScript = sync.OnceValue(func() string { return modules.Join(js.Files, "early/*hooks.js").Source })

// callsOn reports whether a frame with no address is where a hook calls on. An address would give the hooks away to pages.
func (h hooks) callsOn(line, column int) bool {
	lines := strings.Split(string(h), "\n")
	if line > len(lines) || column > len(lines[line-1]) {
		return false
	}
	code := lines[line-1][column-1:]
	return strings.HasPrefix(code, "apply(") || strings.HasPrefix(code, unrelatedCaller+"(")
}

// bundle is the modules as one script, which sets `skiff` to their exported functions.
var bundle = sync.OnceValue(func() modules.Script {
	joined := modules.Join(js.Files, js.World)
	// The recorder has installed them already, and its ids must stay.
	joined.Source = "if (globalThis.skiff?.isRecording()) return;\n" + joined.Source +
		"globalThis.skiff = {" + strings.Join(joined.Functions, ",") + "};"
	return joined
})

// addition is a folder of modules as a script that adds their exported functions to `skiff`.
// Of the bundle, they can import only functions.
func addition(folder string) string {
	joined := modules.JoinBeside(js.Files, folder+"/*.js", js.World)
	return "const {" + strings.Join(bundle().Functions, ",") + "} = skiff;\n{\n" + joined.Source +
		"Object.assign(skiff, {" + strings.Join(joined.Functions, ",") + "});\n}"
}

// ResultFunction is the source of the function that writes a script's result as JSON, in the main world.
func ResultFunction() string { return modules.Function(js.Script("own/result.js")) }
