package script

import (
	"context"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/eval"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/call"
)

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type headersArgs struct {
	Headers []header `json:"headers"`
}

var setHeaders = call.Tool[headersArgs, struct{}]{
	Name:     "script.headers",
	Summary:  "Replace the extra headers of a tab's requests.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.NavigatedTab,
	Run: func(ctx context.Context, env *call.Env, a headersArgs) (struct{}, error) {
		headers := map[string]string{}
		for _, h := range a.Headers {
			headers[h.Name] = h.Value
		}
		if err := traffic.CheckHeaders(headers); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, env.Page.Extras.SetHeaders(ctx, headers)
	},
}

type initScriptArgs struct {
	Source string             `json:"source"`
	Path   *security.Readable `json:"path"`
}

var addInitScript = call.Tool[initScriptArgs, struct{}]{
	Name:     "script.init_script",
	Summary:  "Run code at the start of each later document of a tab, if the user switched that on.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.NavigatedTab,
	Run: func(ctx context.Context, env *call.Env, a initScriptArgs) (struct{}, error) {
		gate := env.Settings.Evaluate.ScriptGate
		err := gate.CheckEnabled()
		if err == nil && a.Path != nil {
			a.Source, err = ReadCode(*a.Path)
		}
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, eval.AddInitScript(ctx, env.Page, a.Source, gate.Listed())
	},
}

// ReadCode returns the text of a file of JavaScript.
func ReadCode(file security.Readable) (string, error) {
	data, err := file.ReadFile(maxCodeBytes)
	if err != nil {
		return "", err
	}
	return plaintext.Whole(data)
}
