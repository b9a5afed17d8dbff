// Package intercept pauses the requests that some rule wants to see. A CDP
// session has one list of patterns and a request takes one answer, so all rules
// for a session share one Interceptor.
package intercept

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/wire"
)

// Request is a paused request. Each hop of a redirect is one.
type Request struct {
	ID      fetch.RequestID      `json:"requestId"`
	Type    network.ResourceType `json:"resourceType"`
	Frame   cdp.FrameID          `json:"frameId"`
	Request struct {
		URL         string            `json:"url"`
		Method      string            `json:"method"`
		Headers     map[string]string `json:"headers"`
		HasPostData bool              `json:"hasPostData"`
		PostData    string            `json:"postData"`
	} `json:"request"`
	Response

	senders []Sender
}

// Rule is one party's interest in requests.
type Rule interface {
	// Patterns returns the wildcard patterns of the URLs to pause. It must not block.
	Patterns() []string
	// Answer fails or fulfils the request on s, or reports false to pass it on. It may wait.
	// It also sees the requests that other rules had paused.
	Answer(s *wire.Session, r *Request) bool
}

// Authenticator is a Rule that can answer a paused request's demand for credentials.
type Authenticator interface {
	// Authenticate returns nil to leave the challenge to the next rule, and then to the browser. It may wait.
	Authenticate(context.Context, *fetch.EventAuthRequired) *fetch.AuthChallengeResponse
}

// Interceptor applies rules to a tab, frame or worker, or to a whole browser.
type Interceptor struct {
	session *wire.Session
	rules   []Rule
	logins  []Authenticator
	senders []Sender
	mu      sync.Mutex // keeps updates in order
}

// New applies the rules, earlier ones first, from its first Update until s ends.
func New(s *wire.Session, rules ...Rule) *Interceptor {
	in := &Interceptor{session: s, rules: rules}
	for _, rule := range rules {
		if login, ok := rule.(Authenticator); ok {
			in.logins = append(in.logins, login)
		}
		if sender, ok := rule.(Sender); ok {
			in.senders = append(in.senders, sender)
		}
	}
	wire.On(s, cdp.Event[Request]{Method: fetch.RequestPaused.Method}, func(r *Request) { go in.answer(r) })
	wire.On(s, fetch.AuthRequired, func(e *fetch.EventAuthRequired) { go in.authenticate(e) })
	return in
}

// Update asks the rules for their patterns again. It never waits, and its reply may be ignored.
func (in *Interceptor) Update() wire.Reply[cdp.Empty] {
	in.mu.Lock()
	defer in.mu.Unlock()
	var patterns []*fetch.RequestPattern
	for _, rule := range in.rules {
		for _, pattern := range rule.Patterns() {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: pattern})
		}
		if rewriter, ok := rule.(Rewriter); ok {
			patterns = append(patterns, rewriter.ResponsePatterns()...)
		}
	}
	if len(patterns) == 0 {
		return wire.Send(in.session, fetch.Disable, cdp.Empty{}) // enabled with none, it would pause everything
	}
	return wire.Send(in.session, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(len(in.logins) > 0)})
}

func (in *Interceptor) authenticate(e *fetch.EventAuthRequired) {
	response := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault}
	for _, login := range in.logins {
		if given := login.Authenticate(in.session.Context(), e); given != nil {
			response = given
			break
		}
	}
	wire.Post(in.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
}

func (in *Interceptor) answer(r *Request) {
	r.senders = in.senders
	for _, rule := range in.rules {
		if offer(rule, in.session, r) {
			return
		}
	}
	wire.Post(in.session, fetch.ContinueRequest, r.Onward(fetch.ContinueRequestParams{}))
}

// Fail ends the request on s with a network error.
func (r *Request) Fail(s *wire.Session, reason network.ErrorReason) {
	wire.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.ID, ErrorReason: reason})
}
