package read

import (
	"context"
	"fmt"
	"slices"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// mostLinks is the upper bound of maxLinks. That many are read, since a later page may ask for more than the first.
const mostLinks = 100

type snapshotArgs struct {
	detailed
	MaxChars            *int  `json:"maxChars" clamp:"0,20000"`
	Offset              int   `json:"offset" clamp:"0,1000000000"`
	MaxLinks            *int  `json:"maxLinks" clamp:"0,100"`
	IncludeHeadings     *bool `json:"includeHeadings"`
	IncludeFormsSummary *bool `json:"includeFormsSummary"`
	Layout              bool  `json:"layout"`
	IncludeHTML         bool  `json:"includeHtml" arg:"unlisted"`
	HTMLMaxChars        int   `json:"htmlMaxChars" default:"2000" clamp:"1,20000" arg:"unlisted"`
	readFrame
}

type snapshotResult struct {
	profileEcho
	Title          string              `json:"title"`
	URL            string              `json:"url"`
	Text           string              `json:"text"`
	Links          []query.Link        `json:"links"`
	TextTruncated  bool                `json:"textTruncated"`
	LinksTruncated bool                `json:"linksTruncated"`
	TotalLinks     int                 `json:"totalLinks"`
	Truncated      bool                `json:"truncated"`
	NextOffset     int                 `json:"nextOffset,omitempty"`
	Omitted        []fault.Omission    `json:"omitted,omitempty"`
	Headings       *[]string           `json:"headings,omitempty"`
	FormsSummary   *query.FormsSummary `json:"formsSummary,omitempty"`
	HTML           string              `json:"html,omitempty"`
	HTMLTruncated  bool                `json:"htmlTruncated,omitempty"` // browser_extract_html has the rest
	pageLayout
	page.HandOver
}

var snapshot = call.Tool[snapshotArgs, snapshotResult]{
	Name:    "browser.snapshot",
	Summary: "Read a frame's text, links and controls; layout adds positions.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "text",
	Example: `{"maxLinks":10}`,
	Run: func(ctx context.Context, env *call.Env, a snapshotArgs) (snapshotResult, error) {
		defaults := env.Defaults(a.Detail).Snapshot
		digest, err := call.Continue(env, env.Tab, a.Frame(), a.Offset, func() (query.Digest, error) {
			return query.ReadDigest(ctx, env.Reader, a.Frame(), mostLinks, a.options(env).Timeout)
		})
		if err != nil {
			return snapshotResult{}, err
		}
		env.SetFrame(digest.Frame)
		links := digest.Links[:min(len(digest.Links), budget.Or(a.MaxLinks, defaults.MaxLinks))]
		result := snapshotResult{
			profileEcho: a.echo(env), Title: digest.Title, URL: digest.URL, Omitted: digest.Omitted,
			Links: links, TotalLinks: digest.TotalLinks, LinksTruncated: len(links) < digest.TotalLinks,
		}
		if limit := budget.Or(a.MaxChars, defaults.MaxChars); limit > 0 {
			result.Text, result.NextOffset = budget.PageChars(digest.Text, a.Offset, limit)
		}
		result.TextTruncated = a.Offset+len(result.Text) < len(digest.Text)
		result.Truncated = result.TextTruncated || result.LinksTruncated
		if budget.Or(a.IncludeHeadings, defaults.IncludeHeadings) {
			result.Headings = &digest.Headings
		}
		if budget.Or(a.IncludeFormsSummary, defaults.IncludeFormsSummary) {
			result.FormsSummary = &digest.Forms
		}
		result.HandOver = page.HandOverFor(env.Reader.ContentIfShort(ctx))
		err = a.addExtras(ctx, env, locate.Frame{ID: digest.Frame}, &result)
		if err == nil && a.Offset == 0 {
			err = a.addControls(ctx, env, &result)
		}
		return result, err
	},
}

// addControls makes the lines of the outline that have uids the reply's text.
func (a snapshotArgs) addControls(ctx context.Context, env *call.Env, result *snapshotResult) error {
	request := query.OutlineRequest{Scope: locate.Locator{Frame: a.Frame()}, MaxBytes: page.OutlineBudget(env, a.Detail, 0)}
	request.ControlsOnly = true
	controls, err := query.Outline(ctx, env.Reader, request)
	env.Text(controls.Text)
	if controls.NextOffset > 0 {
		result.Omitted = append(slices.Clip(result.Omitted), fault.Omission{
			What: "more controls",
			Next: fmt.Sprintf("Call browser_take_snapshot with a query, or with interactiveOnly:true and offset:%d.", controls.NextOffset),
		})
	}
	return fault.Unless(fault.Is(err, fault.NotFound), err) // a hidden frame has text, but nothing to act on
}

func (a snapshotArgs) addExtras(ctx context.Context, env *call.Env, in locate.Frame, result *snapshotResult) (err error) {
	if a.IncludeHTML {
		// The body, since a head would fill the preview. An SVG or XML document has none.
		body, err := query.HTMLOf(ctx, env.Reader, in, ":root > body, :root:not(:has(> body))", a.options(env).Timeout)
		if err != nil {
			return err
		}
		result.HTML, _ = budget.PageChars(body.Value, 0, a.HTMLMaxChars)
		result.HTMLTruncated = len(result.HTML) < len(body.Value)
	}
	if a.Layout {
		result.pageLayout, err = readLayout(ctx, env, in, env.Defaults(a.Detail).VisualSnapshot)
	}
	return err
}

// pageLayout is what layout:true adds to browser_snapshot.
type pageLayout struct {
	PageSummary *query.LayoutSummary `json:"pageSummary,omitzero"`
	Regions     []placedPart         `json:"regions,omitzero"`
	Elements    []placedPart         `json:"elements,omitzero"`
	TextBlocks  []query.TextBlock    `json:"textBlocks,omitzero"`
	VisualHints *query.VisualHints   `json:"visualHints,omitzero"`
}

type placedPart struct {
	UID    string       `json:"uid"`
	Role   string       `json:"role"`
	Name   string       `json:"name,omitempty"`
	Bounds query.Bounds `json:"bbox"`
}

func readLayout(ctx context.Context, env *call.Env, in locate.Frame, sizes budget.VisualSnapshot) (pageLayout, error) {
	layout, err := query.ReadLayout(ctx, env.Reader, in, sizes.MaxItems, sizes.MaxTextChars)
	if err != nil {
		return pageLayout{}, err
	}
	parts := func(placed []query.Placed) []placedPart {
		listed := make([]placedPart, len(placed))
		for i, part := range placed {
			listed[i] = placedPart{part.UID.String(), part.Found.Role, budget.Label(part.Name, sizes.MaxTextChars), part.Bounds}
		}
		return listed
	}
	for i, block := range layout.TextBlocks {
		layout.TextBlocks[i].Text = budget.Label(block.Text, sizes.MaxTextChars)
	}
	if all := layout.Summary; max(all.Regions, all.Elements, all.TextBlocks) > sizes.MaxItems {
		env.Warn("the layout lists %d parts of each kind, those in view first; scroll for others", sizes.MaxItems)
	}
	return pageLayout{&layout.Summary, parts(layout.Regions), parts(layout.Elements), layout.TextBlocks, &layout.Hints}, nil
}
