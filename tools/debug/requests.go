package debug

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"unicode/utf8"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// RequestsArgs are for ListNetworkRequests.
type RequestsArgs struct {
	Limit       int    `json:"limit" default:"50" clamp:"1,300"`
	URLContains string `json:"urlContains"`
	Status      string `json:"status" desc:"404, 4xx or failed"`
	Method      string `json:"method"`
	Type        string `json:"type" alias:"resourceType"`
	SinceLast   bool   `json:"sinceLast"`
	Offset      int    `json:"offset" arg:"rare"`
	Regex       string `json:"regex" arg:"unlisted" desc:"For the URL"`
	SkipStatic  bool   `json:"skipStatic" arg:"unlisted" desc:"Leaves out the pictures, scripts, styles and fonts that loaded"`
	pageFilter
	call.OnTab
}

func (a RequestsArgs) filter(env *call.Env) (network.Filter, error) {
	pattern, err := call.Regexp(a.Regex)
	filter := network.Filter{
		URLPart: a.URLContains, Status: a.Status, Method: a.Method, Type: a.Type, Pattern: pattern, Since: a.since(env), SkipStatic: a.SkipStatic,
	}
	return filter, cmp.Or(err, filter.Check())
}

type requestsResult struct {
	logPage
	Requests []network.Request `json:"requests"`
}

// ListNetworkRequests is browser_list_network_requests.
var ListNetworkRequests = call.Tool[RequestsArgs, requestsResult]{
	Name:    "browser.list_network_requests",
	Summary: "List requests and WebSockets.",
	Effect:  call.Reads,
	Tab:     call.UnqueuedTab,
	Example: `{"urlContains":"/api/"}`,
	Run: func(ctx context.Context, env *call.Env, a RequestsArgs) (requestsResult, error) {
		filter, err := a.filter(env)
		if err != nil {
			return requestsResult{}, err
		}
		var result requestsResult
		if a.SinceLast {
			requests, more, dropped := env.Page.Network.TakeUnlisted(filter, a.Limit)
			result = requestsResult{logPage{Count: len(requests), Dropped: dropped, More: more}, requests}
		} else {
			requests, dropped := env.Page.Network.List(filter)
			result.Requests, result.logPage = newest(requests, dropped, a.Offset, a.Limit)
		}
		if a.Status != "" {
			nameCallers(ctx, env, result.Requests)
		}
		return result, nil
	},
}

// nameCallers gives each request that failed the place in the source that made it.
func nameCallers(ctx context.Context, env *call.Env, requests []network.Request) {
	if env.Page.Blockers().Dialog != nil { // the page would answer nothing
		return
	}
	mapper := env.Page.Mapper()
	for i, request := range requests {
		if detail, err := env.Page.Network.Get(request.ID); err == nil && detail.WentWrong() {
			requests[i].Source = detail.Caller(ctx, mapper)
		}
	}
	page.WarnOfMaps(env, mapper)
}

type requestArgs struct {
	RequestID    string             `json:"requestId" arg:"required"`
	IncludeBody  bool               `json:"includeBody"`
	MaxBodyChars int                `json:"maxBodyChars" default:"5000" clamp:"0,200000"`
	SaveBodyPath *security.Writable `json:"saveBodyPath"`
	ShowSecrets  bool               `json:"showSecrets"`
	Offset       int                `json:"offset" arg:"rare"`
	call.OnTab
}

type requestResult struct {
	network.Detail
	Body          *string `json:"body"`
	BodyTruncated bool    `json:"bodyTruncated,omitempty"`
	BodyBase64    bool    `json:"bodyBase64,omitempty"`
	BodyError     string  `json:"bodyError,omitempty"`
	BodySavedTo   string  `json:"bodySavedTo,omitempty"`
	NextOffset    int     `json:"nextOffset,omitempty"`
}

var getNetworkRequest = call.Tool[requestArgs, requestResult]{
	Name:    "browser.get_network_request",
	Summary: "Show a request's headers, timing and body or messages.",
	Effect:  call.Reads,
	Tab:     call.UnqueuedTab,
	Paged:   "body",
	Example: `{"requestId":"net-1","includeBody":true}`,
	Run: func(ctx context.Context, env *call.Env, a requestArgs) (requestResult, error) {
		detail, err := env.Page.Network.Get(a.RequestID)
		result := requestResult{Detail: detail}
		if !a.ShowSecrets {
			result.Detail = MaskHeaders(detail)
		}
		a.IncludeBody = a.IncludeBody || detail.HasMessages() && a.SaveBodyPath == nil
		if err != nil || !a.IncludeBody && a.SaveBodyPath == nil {
			return result, err
		}
		body, err := a.body(ctx, env, detail)
		switch {
		case fault.Is(err, fault.NotFound) && a.IncludeBody:
			missing := fault.From(err)
			result.BodyError = missing.Message + ". " + missing.Next
			return result, nil
		case err != nil:
			return result, err
		case a.IncludeBody:
			result.showBody([]byte(env.Mask(string(body))), a.Offset, a.MaxBodyChars)
		}
		if a.SaveBodyPath != nil {
			result.BodySavedTo, err = a.SaveBodyPath.Path(), a.SaveBodyPath.WriteFile(body, security.Ordinary)
		}
		return result, err
	},
}

// body returns a response's body, or the messages that take its place.
func (a requestArgs) body(ctx context.Context, env *call.Env, detail network.Detail) ([]byte, error) {
	switch {
	case !detail.HasMessages():
		return detail.Body(ctx)
	case a.ShowSecrets:
		return []byte(detail.Transcript(env.Mask)), nil
	}
	// A socket signs in through its messages, as a request does through its headers.
	return []byte(detail.Transcript(func(text string) string { return security.MaskFields(env.Mask(text)) })), nil
}

// MaskHeaders hides the credentials among a request's headers and its response's.
func MaskHeaders(r network.Detail) network.Detail {
	r.Headers = security.MaskHeaders(r.Headers)
	if r.Response != nil {
		response := *r.Response // the log keeps the original
		response.Headers = security.MaskHeaders(response.Headers)
		r.Response = &response
	}
	return r
}

// showBody sets one page of the body, as text if it is text. A limit of 0 means all of it.
func (r *requestResult) showBody(body []byte, offset, limit int) {
	text := string(body)
	if r.BodyBase64 = !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0; r.BodyBase64 {
		text = base64.StdEncoding.EncodeToString(body)
	}
	if limit == 0 {
		limit = len(text)
	}
	text, r.NextOffset = budget.PageText(text, offset, limit)
	r.Body, r.BodyTruncated = &text, r.NextOffset > 0
}
