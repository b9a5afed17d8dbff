package read

import (
	"cmp"
	"context"
	"strconv"
	"unicode/utf8"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
)

type extractTextArgs struct {
	Selector string `json:"selector" arg:"required"`
	All      bool   `json:"all"`
	MaxChars int    `json:"maxChars" default:"2000" clamp:"0,5000"`
	Limit    int    `json:"limit" default:"50" clamp:"1,200"`
	Offset   int    `json:"offset" clamp:"0,1000000000"`
	readFrame
}

// selection is the request for a first match's text, and markupSelection that for its HTML.
type (
	selection struct {
		frame    locate.Frame
		selector string
	}
	markupSelection selection
)

type extractTextResult struct {
	Selector     string    `json:"selector" reply:"echo"`
	MaxChars     int       `json:"maxChars" reply:"echo"`
	Text         *string   `json:"text,omitzero"`
	TotalMatches *int      `json:"totalMatches,omitzero"`
	Returned     *int      `json:"returned,omitzero"`
	Limit        int       `json:"limit,omitzero" reply:"echo"`
	Texts        *[]string `json:"texts,omitzero"`
	NextOffset   int       `json:"nextOffset,omitempty"`
}

var extractText = call.Tool[extractTextArgs, extractTextResult]{
	Name:    "browser.extract_text",
	Summary: "Read the first match's text, or all.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "text",
	Example: `{"selector":".price","all":true}`,
	Run: func(ctx context.Context, env *call.Env, a extractTextArgs) (extractTextResult, error) {
		if a.Frame() == (locate.Frame{}) && env.Page.Frames.Main().ShowsPDF() {
			return extractTextResult{}, fault.New(fault.Unsupported, "the tab shows a PDF, which has no elements to select").
				Then("Call browser_take_snapshot for its text.")
		}
		if a.All {
			return extractTexts(ctx, env, a)
		}
		first, err := call.Continue(env, env.Tab, selection{a.Frame(), a.Selector}, a.Offset, func() (query.Result[string], error) {
			return query.TextOf(ctx, env.Reader, a.Frame(), a.Selector, a.options(env).Timeout)
		})
		if err != nil {
			return extractTextResult{}, err
		}
		env.SetFrame(first.Frame)
		text, next := budget.PageChars(first.Value, a.Offset, cmp.Or(a.MaxChars, len(first.Value)))
		return extractTextResult{
			Selector: a.Selector, MaxChars: a.MaxChars, Text: &text, TotalMatches: call.OnlyIf(first.Total > 1, first.Total), NextOffset: next,
		}, nil
	},
}

type textsRequest query.Request

// extractTexts pages by item, so it keeps within the ceiling by itself.
func extractTexts(ctx context.Context, env *call.Env, a extractTextArgs) (extractTextResult, error) {
	room := env.Room()
	longest := cmp.Or(a.MaxChars, room)
	request := query.Request{Root: locate.Locator{Frame: a.Frame()}, Selector: a.Selector, MaxText: longest}
	all, err := call.Continue(env, env.Tab, textsRequest(request), a.Offset, func() (stretch[query.Result[[]string]], error) {
		request.Offset, request.Limit = a.Offset, readAhead+1 // one more tells that the list goes on
		all, err := query.TextsOf(ctx, env.Reader, request, a.options(env).Timeout)
		return stretchOf(all, a.Offset, min(len(all.Value), readAhead)), err
	})
	if err != nil {
		return extractTextResult{}, err
	}
	env.SetFrame(all.found.Frame)
	from, to := all.bounds(a.Offset, a.Limit)
	texts, shortened := []string{}, 0
	for _, whole := range all.found.Value[from:to] {
		text, next := budget.PageChars(whole, 0, longest)
		if room -= len(strconv.Quote(text)) + len(","); room < 0 && len(texts) > 0 {
			break
		}
		if texts = append(texts, text); next > 0 {
			shortened++
		}
	}
	if shortened > 0 {
		env.Warn("%d of the texts were cut at maxChars; raise it, or read one alone and page with offset", shortened)
	}
	return extractTextResult{
		Selector: a.Selector, MaxChars: a.MaxChars, TotalMatches: &all.found.Total, Returned: new(len(texts)), Limit: a.Limit,
		Texts: &texts, NextOffset: offsetAfter(a.Offset, len(texts), all.start+len(all.found.Value)),
	}, nil
}

type extractHTMLArgs struct {
	Selector string `json:"selector" arg:"required"`
	MaxChars int    `json:"maxChars" default:"5000" clamp:"0,20000"`
	Offset   int    `json:"offset" clamp:"0,1000000000"`
	readFrame
}

type extractHTMLResult struct {
	Selector     string `json:"selector" reply:"echo"`
	TotalMatches *int   `json:"totalMatches,omitzero"`
	Length       int    `json:"length"`
	Truncated    bool   `json:"truncated"`
	HTML         string `json:"html"`
	NextOffset   int    `json:"nextOffset,omitempty"`
}

var extractHTML = call.Tool[extractHTMLArgs, extractHTMLResult]{
	Name:    "browser.extract_html",
	Summary: "Read the first match's HTML.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "html",
	Example: `{"selector":"main"}`,
	Run: func(ctx context.Context, env *call.Env, a extractHTMLArgs) (extractHTMLResult, error) {
		first, err := call.Continue(env, env.Tab, markupSelection{a.Frame(), a.Selector}, a.Offset, func() (query.Result[string], error) {
			return query.HTMLOf(ctx, env.Reader, a.Frame(), a.Selector, a.options(env).Timeout)
		})
		if err != nil {
			return extractHTMLResult{}, err
		}
		env.SetFrame(first.Frame)
		result := extractHTMLResult{
			Selector: a.Selector, TotalMatches: call.OnlyIf(first.Total > 1, first.Total), Length: utf8.RuneCountInString(first.Value),
		}
		if a.MaxChars > 0 {
			result.HTML, result.NextOffset = budget.PageChars(first.Value, a.Offset, a.MaxChars)
		}
		result.Truncated = a.MaxChars == 0 || result.NextOffset > 0
		return result, nil
	},
}
