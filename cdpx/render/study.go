package render

import (
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/wire"
)

// keptAssetBytes is how much of its scripts and style sheets a tab that studies pages keeps.
const keptAssetBytes = 32 << 20

var studyFunction = functionOf("study")

// StudyRequest asks what a page's style sheets and scripts did to its source.
type StudyRequest struct {
	Options any  // for js/fetch/study.js
	Scripts bool // fill Study.Scripts
}

// Study is what a page's style sheets and scripts did to its source.
type Study struct {
	Lesson  jsonv2.Value // the result of js/fetch/study.js
	Asked   []string     // the addresses that may have brought content: the page's own scripts, and data
	Scripts []string     // the text of the page's own scripts
}

// study returns nil if the page would not be studied, which takes nothing from its reading.
func (t *Tab) study(ctx context.Context, page *Page, request StudyRequest) *Study {
	var study Study
	var sheets, scripts []network.RequestID
	t.mu.Lock()
	origin := t.traces.origin
	for id, asset := range t.assets {
		own := strings.HasPrefix(asset.Request.URL, origin+"/")
		switch {
		case asset.Type == "Stylesheet" && !own: // no script may read its rules
			sheets = append(sheets, id)
		case asset.Type == "Stylesheet":
		case asset.Type == "Script" && own:
			scripts = append(scripts, id)
			study.Asked = append(study.Asked, asset.Request.URL)
		case asset.Type != "Script" && (own || asset.Request.Method == http.MethodGet): // what is posted elsewhere is analytics
			study.Asked = append(study.Asked, asset.Request.URL)
		}
	}
	t.mu.Unlock()
	if request.Scripts {
		study.Scripts = t.bodies(ctx, scripts)
	}
	var err error
	study.Lesson, err = run[jsonv2.Value](ctx, page.world, studyFunction(), studyArguments{request.Options, t.bodies(ctx, sheets)})
	if err != nil {
		return nil
	}
	return &study
}

// studyArguments mirrors the parameter of js/fetch/study.js.
type studyArguments struct {
	Options       any      `json:"options"`
	ForeignSheets []string `json:"foreignSheets"`
}

// bodies returns the text of those requests that had any.
func (t *Tab) bodies(ctx context.Context, ids []network.RequestID) (texts []string) {
	type body struct {
		Text string `json:"body"`
	}
	getBody := cdp.Command[network.GetResponseBodyParams, body]{Method: network.GetResponseBody.Method}
	var replies []wire.Reply[body]
	for _, id := range ids {
		replies = append(replies, wire.Send(t.session, getBody, network.GetResponseBodyParams{RequestID: id}))
	}
	for _, reply := range replies {
		if got, err := reply.Wait(ctx); err == nil {
			texts = append(texts, got.Text)
		}
	}
	return texts
}
