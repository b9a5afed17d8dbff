package traffic

import (
	"context"

	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// A Router sees each request that the policy allows, ahead of the rules, and reports whether it answered it.
// It may wait until ctx ends, which it does with the request's tab.
type Router func(ctx context.Context, request *Held) bool

// Held is a request that waits for a Router.
type Held struct {
	*intercept.Request

	shaper  *Shaper
	session *wire.Session
}

// SetRouter replaces the router. While there is one, every request is paused.
func (s *Shaper) SetRouter(router Router) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.router = router
}

// Routed reports whether there is a router.
func (s *Shaper) Routed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.router != nil
}

func (s *Shaper) route(session *wire.Session, r *intercept.Request) bool {
	s.mu.Lock()
	router := s.router
	s.mu.Unlock()
	return router != nil && router(session.Context(), &Held{r, s, session})
}

// Answer carries out a rule on this one request, under the checks that any rule gets. If they refuse it, the request fails.
func (h *Held) Answer(rule Rule) error {
	err := rule.check(h.shaper.policy)
	if err == nil {
		if reason := h.shaper.carryOut(h.session, h.Request, &installed{Rule: rule, status: RuleStatus{ID: "route"}}); reason != "" {
			err = fault.New(fault.Permission, "the request failed, since %s", reason).Then("Answer it another way, or ask the user for that flag.")
		}
	}
	if err != nil {
		h.Abort()
	}
	return err
}

// Abort fails the request.
func (h *Held) Abort() { h.Fail(h.session, network.ErrorReasonFailed) }
