package read

import (
	"cmp"
	"context"
	"fmt"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// listChoices holds the arguments that browser_list and browser_visual_snapshot share.
type listChoices struct {
	detailed
	MaxItems         int   `json:"maxItems" clamp:"1,500"`
	Limit            int   `json:"limit" clamp:"1,500"`
	Offset           int   `json:"offset" clamp:"0,1000000000"`
	MaxTextChars     int   `json:"maxTextChars" clamp:"20,500"`
	VisibleOnly      *bool `json:"visibleOnly"`
	InteractiveOnly  *bool `json:"interactiveOnly"`
	ViewportOnly     *bool `json:"viewportOnly"`
	IncludeSelectors *bool `json:"includeSelectors"`
	rooted
}

func (l listChoices) request(env *call.Env, in page.InFrame, defaults budget.List) query.ListRequest {
	return query.ListRequest{
		Root: l.root(env, in), Offset: l.Offset,
		Limit:           cmp.Or(l.MaxItems, l.Limit, defaults.MaxItems),
		MaxText:         cmp.Or(l.MaxTextChars, defaults.MaxTextChars),
		InteractiveOnly: budget.Or(l.InteractiveOnly, defaults.InteractiveOnly),
		VisibleOnly:     budget.Or(l.VisibleOnly, defaults.VisibleOnly),
		ViewportOnly:    budget.Or(l.ViewportOnly, defaults.ViewportOnly),
		Selectors:       budget.Or(l.IncludeSelectors, defaults.IncludeSelectors),
	}
}

// listPage holds the result fields that the two tools share.
type listPage struct {
	profileEcho
	RootSelector    *string    `json:"rootSelector"`
	VisibleOnly     bool       `json:"visibleOnly" reply:"echo"`
	InteractiveOnly bool       `json:"interactiveOnly" reply:"echo"`
	ViewportOnly    bool       `json:"viewportOnly" reply:"echo"`
	Count           int        `json:"count"`
	TotalCandidates int        `json:"totalCandidates"`
	Truncated       bool       `json:"truncated"`
	NextOffset      int        `json:"nextOffset,omitempty"`
	Items           []listItem `json:"items"`
}

type listItem struct {
	ID          int           `json:"id"`
	UID         string        `json:"uid"`
	Visible     *bool         `json:"visible,omitzero"`
	Selector    string        `json:"selector,omitempty"`
	Tag         string        `json:"tag"`
	Role        string        `json:"role"`
	Type        string        `json:"type"`
	Text        *string       `json:"text,omitzero"`
	AriaLabel   string        `json:"ariaLabel"`
	AriaChecked string        `json:"ariaChecked"`
	Checked     *bool         `json:"checked,omitzero"`
	Href        *string       `json:"href,omitzero"`
	Value       *string       `json:"value,omitzero"`
	ValueLength *int          `json:"valueLength,omitzero"`
	Bounds      *query.Bounds `json:"bbox,omitzero"`
}

func (l listChoices) page(env *call.Env, request query.ListRequest, found *query.Listing) listPage {
	env.SetFrame(found.Frame)
	listed := listPage{
		profileEcho: l.echo(env), RootSelector: l.used(found.RootSelector),
		VisibleOnly: request.VisibleOnly, InteractiveOnly: request.InteractiveOnly, ViewportOnly: request.ViewportOnly,
		Count: len(found.Items), TotalCandidates: found.Total, NextOffset: offsetAfter(l.Offset, len(found.Items), found.Accepted),
		Items: make([]listItem, len(found.Items)),
	}
	listed.Truncated = listed.NextOffset > 0
	for i, el := range found.Items {
		item := listItem{
			ID: l.Offset + i + 1, UID: el.UID.String(), Visible: new(el.Found.Visible), Selector: el.Selector,
			Tag: el.Tag, Role: el.Role, Type: el.Type, Text: new(budget.Label(el.Text, request.MaxText)),
			AriaLabel: budget.Label(el.AriaLabel, request.MaxText), AriaChecked: el.AriaChecked, Checked: el.Checked, Bounds: el.Bounds,
		}
		if l.Detail == budget.High {
			item.Href, item.ValueLength = new(el.Href), el.ValueLength
			item.Value = call.OnlyIf(el.ValueLength != nil, budget.Label(el.Value, request.MaxText))
		}
		listed.Items[i] = item
	}
	return listed
}

type listArgs struct {
	listChoices
	readFrame
}

type listResult struct {
	Limit                    int             `json:"limit" reply:"echo"`
	VisibleCandidates        int             `json:"visibleCandidates"`
	AcceptedCandidates       int             `json:"acceptedCandidates"`
	ViewportFilteredOut      int             `json:"viewportFilteredOut"`
	HasOffViewportCandidates bool            `json:"hasOffViewportCandidates"`
	NeedsScrollForMore       bool            `json:"needsScrollForMore"`
	ScrollState              listScrollState `json:"scrollState"`
	CoverageHint             *string         `json:"coverageHint"`
	listPage
}

// listScrollState opens with the document's metrics, and repeats them under their name.
type listScrollState struct {
	query.ScrollExtent
	Document      query.ScrollExtent  `json:"document"`
	Container     *query.ScrollExtent `json:"container"`
	PrimaryTarget string              `json:"primaryScrollTarget"`
}

var listElements = call.Tool[listArgs, listResult]{
	Name:    "browser.list",
	Summary: "List a frame's controls as JSON.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "items",
	Example: `{"rootSelector":"form","viewportOnly":false}`,
	Run: func(ctx context.Context, env *call.Env, a listArgs) (listResult, error) {
		request := a.request(env, a.InFrame, env.Defaults(a.Detail).List)
		found, err := a.pageOfList(ctx, env, request)
		if err != nil {
			return listResult{}, err
		}
		state := listScrollState{ScrollExtent: found.Document, Document: found.Document, Container: found.Container, PrimaryTarget: "document"}
		box := found.Container
		if box != nil && (box.Kind == "root" || found.Document.AtBottom && (!box.AtBottom || found.Document.AtTop)) {
			state.PrimaryTarget = "container"
		}
		needsScroll := found.OutOfView > 0 && (!found.Document.AtBottom || box != nil && !box.AtBottom)
		hint := fmt.Sprintf("%d more are out of view. Pass viewportOnly:false, or scroll the %s.", found.OutOfView, state.PrimaryTarget)
		return listResult{
			Limit: request.Limit, VisibleCandidates: found.Visible, AcceptedCandidates: found.Accepted,
			ViewportFilteredOut: found.OutOfView, HasOffViewportCandidates: found.OutOfView > 0, NeedsScrollForMore: needsScroll,
			ScrollState: state, CoverageHint: call.OnlyIf(needsScroll, hint), listPage: a.page(env, request, found),
		}, nil
	},
}

// pageOfList cuts the page that request asks for from a longer reading.
func (a listArgs) pageOfList(ctx context.Context, env *call.Env, request query.ListRequest) (*query.Listing, error) {
	whole := request
	whole.Offset, whole.Limit = 0, readAhead
	ahead, err := call.Continue(env, env.Tab, whole, a.Offset, func() (stretch[*query.Listing], error) {
		whole.Offset = a.Offset
		found, err := query.List(ctx, env.Reader, whole, a.options(env).Timeout)
		if err != nil {
			return stretch[*query.Listing]{}, err
		}
		return stretchOf(found, a.Offset, len(found.Items)), nil
	})
	if err != nil {
		return nil, err
	}
	from, to := ahead.bounds(a.Offset, request.Limit)
	return ahead.found.Part(ctx, env.Reader, from, to)
}
