package render

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// keptAssetBytes is how much of its scripts and style sheets a tab that studies pages keeps.
const keptAssetBytes = 32 << 20

var studyFunction = functionOf("study")

// StudyRequest asks what a page's style sheets and scripts did to its source.
type StudyRequest struct {
	Options any  // for js/fetch/study.js; with nil, there is no Observation
	Scripts bool // the Observation is to say what they look for and read
	// Wants says whether an asset's Body is needed.
	Wants func(Asset) bool
}

// Study is what a page's style sheets and scripts did to its source.
type Study struct {
	Observation jsonv2.Value // the result of js/fetch/study.js
	Assets      []Asset
	Framed      bool // a frame has loaded more
}

// An Asset is a style sheet, a script or data that a page has asked for.
type Asset struct {
	URL, FinalURL string // before and after redirects
	IsSheet       bool
	IsScript      bool
	IsForeign     bool
	IsSent        bool   // by another method than GET
	Body          string // empty if it did not come, or was not wanted
}

// isUnreadable reports whether it is a sheet whose rules no script may read.
func (a Asset) isUnreadable() bool { return a.IsSheet && a.IsForeign }

// watchScripts has js/fetch/queries.js run in the next documents. That slows them, so it lasts only until stop.
func (t *Tab) watchScripts(ctx context.Context) (stop func(), _ error) {
	wire.Post(t.session, debugger.Enable, debugger.EnableParams{})
	wire.Post(t.session, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	added, err := cdp.Call(ctx, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: modules.Scoped(t.channel, js.Script("fetch/queries.js")), IncludeCommandLineAPI: new(true),
	})
	return func() {
		wire.Post(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
		wire.Post(t.session, debugger.Disable, cdp.Empty{})
	}, err
}

// noteAsset takes in a request of the document, or a redirect of one.
func (t *Tab) noteAsset(e *requestEvent) {
	asset, known := t.assets[e.ID]
	if !known {
		asset = Asset{URL: e.Request.URL, IsSheet: e.Type == "Stylesheet", IsScript: e.Type == "Script"}
		asset.IsSent = e.Request.Method != http.MethodGet
	}
	asset.FinalURL, asset.IsForeign = e.Request.URL, !strings.HasPrefix(e.Request.URL, t.traces.origin+"/")
	t.assets[e.ID] = asset
}

// study returns nil if the page would not be studied, which takes nothing from its reading.
func (t *Tab) study(ctx context.Context, page *Page, request StudyRequest) *Study {
	t.mu.Lock()
	assets, framed := maps.Clone(t.assets), t.framed
	t.mu.Unlock()
	wants := func(asset Asset) bool {
		return request.Options != nil && (asset.isUnreadable() || request.Wants(asset))
	}
	study := Study{Assets: t.withBodies(ctx, assets, wants), Framed: framed}
	if request.Options == nil {
		return &study
	}
	arguments := studyArguments{Options: request.Options, Watched: request.Scripts}
	for _, asset := range study.Assets {
		if asset.isUnreadable() {
			arguments.ForeignSheets = append(arguments.ForeignSheets, asset.Body)
		}
	}
	var err error
	if study.Observation, err = run[jsonv2.Value](ctx, page.world, studyFunction(), arguments); err != nil {
		return nil
	}
	return &study
}

// studyArguments mirrors the parameter of js/fetch/study.js.
type studyArguments struct {
	Options       any      `json:"options"`
	ForeignSheets []string `json:"foreignSheets"`
	Watched       bool     `json:"watched"`
}

func (t *Tab) withBodies(ctx context.Context, assets map[network.RequestID]Asset, wants func(Asset) bool) (all []Asset) {
	type body struct {
		Text     string `json:"body"`
		IsBase64 bool   `json:"base64Encoded"`
	}
	getBody := cdp.Command[network.GetResponseBodyParams, body]{Method: network.GetResponseBody.Method}
	replies := map[int]wire.Reply[body]{}
	for id, asset := range assets {
		if wants(asset) {
			replies[len(all)] = wire.Send(t.session, getBody, network.GetResponseBodyParams{RequestID: id})
		}
		all = append(all, asset)
	}
	for i, reply := range replies {
		got, _ := reply.Wait(ctx) // a request that failed has none
		if all[i].Body = got.Text; got.IsBase64 {
			decoded, _ := base64.StdEncoding.DecodeString(got.Text)
			all[i].Body = string(decoded)
		}
	}
	return all
}
