package read

import (
	"cmp"
	"context"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
)

const mostAttributes = 25

type queryArgs struct {
	Selector     string   `json:"selector" arg:"required"`
	Attrs        []string `json:"attrs"`
	PierceShadow bool     `json:"pierceShadow"`
	detailed
	Limit             int   `json:"limit" clamp:"1,500"`
	Offset            int   `json:"offset" clamp:"0,1000000000"`
	MaxChars          int   `json:"maxChars" clamp:"20,20000"`
	MaxPayloadBytes   int   `json:"maxPayloadBytes" clamp:"2048,2000000"`
	IncludeText       *bool `json:"includeText"`
	IncludeValue      *bool `json:"includeValue"`
	IncludeBBox       *bool `json:"includeBBox"`
	IncludeVisibility *bool `json:"includeVisibility"`
	IncludeState      *bool `json:"includeState"`
	IncludeTagName    *bool `json:"includeTagName"`
	rooted
	readFrame
}

type queryResult struct {
	Selector     string  `json:"selector" reply:"echo"`
	RootSelector *string `json:"rootSelector" reply:"echo"`
	profileEcho
	TotalMatches    int             `json:"totalMatches"`
	Returned        int             `json:"returned"`
	Limit           int             `json:"limit" reply:"echo"`
	NextOffset      int             `json:"nextOffset,omitempty"`
	Nodes           []budget.Object `json:"nodes"`
	PayloadBytes    int             `json:"payloadBytes"`
	MaxPayloadBytes int             `json:"maxPayloadBytes" reply:"echo"`
}

var queryDOM = call.Tool[queryArgs, queryResult]{
	Name:    "browser.query_dom",
	Summary: "Read text, attributes and state of CSS matches.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "nodes",
	Example: `{"selector":"a.result","attrs":["href"]}`,
	Run:     runQuery,
}

func runQuery(ctx context.Context, env *call.Env, a queryArgs) (queryResult, error) {
	if len(a.Attrs) > mostAttributes {
		a.Attrs = a.Attrs[:mostAttributes]
		env.Warn("only the first %d attrs were read", mostAttributes)
	}
	defaults := env.Defaults(a.Detail).QueryDOM
	a.Limit, a.MaxChars = cmp.Or(a.Limit, defaults.Limit), cmp.Or(a.MaxChars, defaults.MaxChars)
	request := query.Request{
		Root: a.root(env, a.InFrame), Selector: a.Selector, Pierce: a.PierceShadow, MaxText: a.MaxChars, Attributes: a.Attrs,
	}
	ahead, err := call.Continue(env, env.Tab, request, a.Offset, func() (stretch[query.Result[query.Queried]], error) {
		request.Offset, request.Limit = a.Offset, readAhead
		matches, err := query.Elements(ctx, env.Reader, request, a.options(env).Timeout)
		return stretchOf(matches, a.Offset, len(matches.Value.Elements)), err
	})
	if err != nil {
		return queryResult{}, err
	}
	matches := ahead.found
	env.SetFrame(matches.Frame)
	if hidden := matches.Value.InShadow; hidden > 0 {
		env.Warn("shadow roots hold %d matches; pass pierceShadow:true to read them", hidden)
	}
	from, to := ahead.bounds(a.Offset, a.Limit)
	elements := matches.Value.Elements[from:to]
	result := queryResult{
		Selector: a.Selector, RootSelector: a.used(matches.Value.RootSelector), profileEcho: a.echo(env),
		TotalMatches: matches.Total, Returned: len(elements), Limit: a.Limit, NextOffset: offsetAfter(a.Offset, len(elements), matches.Total),
		Nodes: make([]budget.Object, len(elements)), MaxPayloadBytes: cmp.Or(a.MaxPayloadBytes, defaults.MaxPayloadBytes),
	}
	for i, el := range elements {
		result.Nodes[i] = a.node(el, defaults)
		if result.PayloadBytes += len(result.Nodes[i].JSON()) + len(","); result.PayloadBytes > result.MaxPayloadBytes {
			return queryResult{}, fault.New(fault.InvalidArgument, "only %d of the %d nodes fit in maxPayloadBytes (%d)",
				i, len(elements), result.MaxPayloadBytes).
				Then("Lower limit or maxChars and page with offset, or raise maxPayloadBytes.")
		}
	}
	return result, nil
}

// node holds the fields that were asked for. One that does not apply is null, which a struct could not tell from absent.
func (a queryArgs) node(el query.ElementFacts, defaults budget.QueryDOM) budget.Object {
	var node, attributes budget.Object
	add := func(asked *bool, usually bool, name string, value any) {
		if budget.Or(asked, usually) {
			node.Set(name, value)
		}
	}
	shortened := func(text *string) *string {
		if text == nil {
			return nil
		}
		return new(budget.Label(*text, a.MaxChars))
	}
	for i, name := range a.Attrs {
		attributes.Set(name, shortened(el.Attributes[i]))
	}
	node.Set("uid", el.UID.String())
	add(a.IncludeTagName, defaults.IncludeTagName, "tagName", el.Tag)
	add(a.IncludeText, defaults.IncludeText, "text", shortened(&el.Text))
	add(a.IncludeValue, defaults.IncludeValue, "value", shortened(el.Value))
	add(nil, len(attributes) > 0, "attrs", attributes)
	add(a.IncludeBBox, defaults.IncludeBBox, "bbox", el.Bounds)
	add(a.IncludeVisibility, defaults.IncludeVisibility, "visible", el.Found.Visible && el.Opaque)
	add(a.IncludeState, defaults.IncludeState, "enabled", !el.Found.Disabled)
	add(a.IncludeState, defaults.IncludeState, "checked", el.Checked)
	add(a.IncludeState, defaults.IncludeState, "selected", el.Selected)
	return node
}
