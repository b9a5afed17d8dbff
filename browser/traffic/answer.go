package traffic

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// inertPolicy lets a mocked document show, but neither run nor post what is typed into it elsewhere.
const inertPolicy = "script-src 'none'; object-src 'none'; form-action 'self'"

// Answer implements intercept.Rule.
func (s *Shaper) Answer(session *wire.Session, r *intercept.Request) bool {
	if s.policy.Request(r.Request.URL) != nil {
		return false // a mock must not stand in for a forbidden origin
	}
	if s.route(session, r) {
		return true
	}
	if method := header(r.Request.Headers, "Access-Control-Request-Method"); r.Request.Method == http.MethodOptions && method != "" {
		return s.answerPreflight(session, r, method)
	}
	rule := s.find(r.Request.Method, r.Request.URL, 1)
	if rule == nil {
		return false
	}
	if rule.Delay > 0 {
		select {
		case <-time.After(rule.Delay):
		case <-rule.removed:
			return false
		case <-session.Done():
			return true
		}
	}
	if rule.Action == Delay {
		return false
	}
	if reason := s.carryOut(session, r, rule); reason != "" {
		s.noteFailure(rule, reason)
		r.Fail(session, network.ErrorReasonFailed)
	}
	return true
}

// answerPreflight stands in for the server of a mocked request, which may not exist.
func (s *Shaper) answerPreflight(session *wire.Session, r *intercept.Request, method string) bool {
	if rule := s.find(method, r.Request.URL, 0); rule == nil || rule.Action != Mock {
		return false
	}
	wire.Post(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: r.ID, ResponseCode: http.StatusNoContent,
		ResponseHeaders: entries(crossOrigin(r), map[string]string{
			"Access-Control-Allow-Methods": method,
			"Access-Control-Allow-Headers": header(r.Request.Headers, "Access-Control-Request-Headers"),
			"Access-Control-Max-Age":       "0",
		}),
	})
	return true
}

// carryOut answers r as the rule says, or returns why it cannot.
func (s *Shaper) carryOut(session *wire.Session, r *intercept.Request, rule *installed) (reason string) {
	if reason := s.objection(r, rule.Rule); reason != "" {
		return reason
	}
	var err error
	switch ctx := session.Context(); rule.Action {
	case Mock:
		_, err = cdp.Call(ctx, session, fetch.FulfillRequest, rule.response(r))
	case Change:
		params := fetch.ContinueRequestParams{URL: rule.URL, Method: rule.NewMethod, PostData: rule.Body}
		if len(rule.Headers) > 0 {
			params.Headers = entries(r.Request.Headers, rule.Headers)
		}
		_, err = cdp.Call(ctx, session, fetch.ContinueRequest, r.Onward(params))
	default:
		r.Fail(session, cmp.Or(rule.Failure, network.ErrorReasonFailed))
	}
	// Any other failure means that the request, or its tab, is gone.
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok && refusal.Message != "Invalid InterceptionId." {
		return "the browser refused: " + refusal.Message
	}
	return ""
}

// objection returns why the rule may not be carried out on r, if it may not.
func (s *Shaper) objection(r *intercept.Request, rule Rule) string {
	diverted, leaves := rule.destination() != "", false
	if diverted {
		from, err := url.Parse(r.Request.URL)
		var to *url.URL
		if err == nil {
			to, err = from.Parse(rule.destination())
		}
		if err != nil {
			return "the address to send it to is not a URL"
		}
		if err := checkDestination(s.policy, to.String()); err != nil {
			return fault.From(err).Message
		}
		leaves = to.Scheme != from.Scheme || to.Host != from.Host
	}
	switch {
	case mayScript(rule.Scripts, r):
		return ""
	case r.Type == network.ResourceTypeDocument && rule.URL != "", rule.mocksScript(),
		isCode(r.Type) && (diverted || rule.Action == Mock && len(rule.Body) > 0):
		return "it would put code into the page, which needs --allow-evaluate for that origin"
	case leaves && r.Request.HasPostData && (rule.URL != "" || rule.Status >= http.StatusTemporaryRedirect):
		return "it would send what the page posted to another origin, which needs --allow-evaluate for the page's"
	}
	return ""
}

// mayScript asks the gate about the origin that would run the response.
func mayScript(gate security.ScriptGate, r *intercept.Request) bool {
	return gate.Check(r.Request.URL) == nil &&
		(r.Type == network.ResourceTypeDocument || gate.Check(header(r.Request.Headers, "Referer")) == nil)
}

// isCode reports whether a response of that type may be run as a script. A worker's is of type Other.
func isCode(kind network.ResourceType) bool {
	return kind == network.ResourceTypeScript || kind == network.ResourceTypeOther
}

func (r *installed) response(request *intercept.Request) fetch.FulfillRequestParams {
	fixed := map[string]string{"X-Skiff-Rule": r.status.ID}
	if !mayScript(r.Scripts, request) {
		fixed["Content-Security-Policy"], fixed["X-Content-Type-Options"] = inertPolicy, "nosniff"
	}
	// With no-store, Chrome would count the request as unfinished until the page had read the body.
	return fetch.FulfillRequestParams{
		RequestID: request.ID, ResponseCode: int64(r.Status), ResponsePhrase: cmp.Or(http.StatusText(r.Status), "Mocked"), Body: r.Body,
		ResponseHeaders: entries(map[string]string{"Cache-Control": "no-cache"}, crossOrigin(request), r.Headers, fixed),
	}
}

// crossOrigin returns the headers that let the asking page read a response.
func crossOrigin(r *intercept.Request) map[string]string {
	origin := header(r.Request.Headers, "Origin")
	if origin == "" {
		return nil
	}
	return map[string]string{"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
}

// entries lays sets of headers over one another. An empty value removes a header.
func entries(layers ...map[string]string) (list []*fetch.HeaderEntry) {
	merged := http.Header{}
	for _, layer := range layers {
		for name, value := range layer {
			merged.Set(name, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		if value := merged.Get(name); value != "" {
			list = append(list, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return list
}
