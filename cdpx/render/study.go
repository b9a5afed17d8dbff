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
	Options any  // for js/fetch/study.js; with nil, there is no Lesson
	Scripts bool // fill Study.Scripts
}

// Study is what a page's style sheets and scripts did to its source.
type Study struct {
	Lesson  jsonv2.Value // the result of js/fetch/study.js
	Asked   []string     // the addresses that may have brought content: the page's own scripts, and data
	Scripts []string     // the text of its scripts, and of that data
}

// study returns nil if the page would not be studied, which takes nothing from its reading.
func (t *Tab) study(ctx context.Context, page *Page, request StudyRequest) *Study {
	var study Study
	var foreignSheets, scripts []network.RequestID
	t.mu.Lock()
	for id, asset := range t.assets {
		own := strings.HasPrefix(asset.Request.URL, t.traces.origin+"/")
		if asset.Type != "Stylesheet" {
			scripts = append(scripts, id)
		} else if !own { // no script may read its rules
			foreignSheets = append(foreignSheets, id)
		}
		if mayBringContent(asset, own) {
			study.Asked = append(study.Asked, asset.Request.URL)
		}
	}
	t.mu.Unlock()
	if request.Scripts {
		study.Scripts = t.bodies(ctx, scripts)
	}
	if request.Options == nil {
		return &study
	}
	var err error
	study.Lesson, err = run[jsonv2.Value](ctx, page.world, studyFunction(), studyArguments{request.Options, t.bodies(ctx, foreignSheets)})
	if err != nil {
		return nil
	}
	return &study
}

// mayBringContent leaves out another site's scripts and what is posted to it, which is how analytics work.
func mayBringContent(asset *requestEvent, own bool) bool {
	return asset.Type != "Stylesheet" && (own || asset.Type != "Script" && asset.Request.Method == http.MethodGet)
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
