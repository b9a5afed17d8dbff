package cdpx

import (
	"embed"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/modules"
)

// worldName names the isolated world. The page can neither see nor alter what runs there.
const worldName = "skiff"

//go:embed js/*.js js/early/typed.js
var moduleFiles embed.FS

var (
	//go:embed js/own/result.js
	resultScript string
	//go:embed js/early/hooks.js
	hooksScript string
	//go:embed js/early/listen.js
	listenScript string
)

// earlyScripts returns what must run in every document before the page's own scripts.
func earlyScripts(channel string) []page.AddScriptToEvaluateOnNewDocumentParams {
	return []page.AddScriptToEvaluateOnNewDocumentParams{
		{Source: modules.Scoped(channel, hooksScript), RunImmediately: new(true)},
		{Source: modules.Scoped(channel, listenScript), RunImmediately: new(true), WorldName: worldName},
	}
}

// bundle is the modules as one script, which sets `skiff` to their exported functions and returns the document.
var bundle = sync.OnceValue(func() string {
	joined := modules.Join(moduleFiles, "js/*.js")
	// The recorder has installed them already, and its ids must stay.
	return "if (globalThis.skiff?.isRecording()) return document;\n" + joined.Source +
		"globalThis.skiff = {" + strings.Join(joined.Functions, ",") + "};\nreturn document;"
})

// ResultFunction is the source of the function that writes a script's result as JSON, in the main world.
func ResultFunction() string { return strings.Replace(resultScript, "export ", "", 1) }
