package traffic

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// applyLimit is how long a session may take to confirm a change. One that shows a dialog never does.
const applyLimit = 10 * time.Second

// A link keeps one tab, frame or worker in step with its shaper and the policy.
type link struct {
	shaper  *Shaper
	session *wire.Session
	guards  []intercept.Rule

	confirmed chan struct{} // closed once the browser has answered the first update
	failure   error         // of the part of it that enforces the policy; set before confirmed is closed

	mu          sync.Mutex             // keeps updates in order
	interceptor *intercept.Interceptor // nil until something is to be paused
	uncached    bool
	patched     bool
	conditions  Conditions // as last sent
}

// A confirmation is the answer to a command, still to come.
type confirmation struct {
	wait     func(context.Context) error
	required bool // for the conditions; a dedicated worker lacks the other commands, since its page answers for it
	enforces bool // the policy depends on it
}

// Govern applies the shaper to a session until it ends. The guards see each request first. It never waits.
func (s *Shaper) Govern(session *wire.Session, guards ...intercept.Rule) {
	l := &link{shaper: s, session: session, guards: guards, confirmed: make(chan struct{})}
	s.mu.Lock()
	s.links[session] = l
	s.mu.Unlock()
	stop := s.policy.OnChange(func() { l.update() })
	context.AfterFunc(session.Context(), func() {
		stop()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.links, session)
	})
	go l.confirm(l.update())
}

func (l *link) confirm(pending []confirmation) {
	defer close(l.confirmed)
	for _, answer := range pending {
		if answer.enforces && l.failure == nil {
			l.failure = answer.wait(l.session.Context())
		}
	}
}

// Confirm waits until the browser has put a governed tab under the policy, and fails if it would not.
func (s *Shaper) Confirm(ctx context.Context, session *wire.Session) error {
	s.mu.Lock()
	l := s.links[session]
	s.mu.Unlock()
	if l == nil {
		return session.Err()
	}
	select {
	case <-l.confirmed:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if wire.Refused(l.failure) {
		return fault.New(fault.Unsupported,
			"the browser would not filter this tab's requests, so skiff does not use it: %v", errors.Unwrap(l.failure)).
			Then("Call browser_new_page. If that fails too, call browser_launch for a browser of skiff's own.").Because(l.failure)
	}
	return l.failure
}

// Apply sends the rules and conditions to every session, and reports whether all of
// them answered in time. The rest take them up once they run again.
func (s *Shaper) Apply(ctx context.Context) (confirmed bool, err error) {
	s.mu.Lock()
	links := slices.Collect(maps.Values(s.links))
	s.mu.Unlock()
	var pending []confirmation
	for _, l := range links {
		pending = append(pending, l.update()...)
	}
	limited, cancel := context.WithTimeout(ctx, applyLimit)
	defer cancel()
	for _, answer := range pending {
		if failure := answer.wait(limited); answer.required && isTooNew(failure) {
			err = fault.New(fault.Unsupported, "this browser is too old to change the network's conditions").
				Then("Ask the user for Chrome %d or later.", OldestChrome).Because(failure)
		}
	}
	return limited.Err() == nil, err
}

// update sends what the session lacks. A client without rules or conditions costs it no command.
func (l *link) update() (pending []confirmation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	conditions, sockets, ruled := l.shaper.Conditions(), l.shaper.policy.SocketRules(), len(l.shaper.Patterns()) > 0
	if len(sockets) > 0 || conditions != l.conditions {
		emulated := expect(wire.Send(l.session, network.EmulateNetworkConditionsByRule, conditions.byRule(sockets)))
		emulated.required, emulated.enforces = conditions != l.conditions, l.shaper.policy.HasOriginLists()
		pending = append(pending, emulated)
		if conditions != l.conditions {
			pending = append(pending, expect(wire.Send(l.session, network.OverrideNetworkState, conditions.asNavigator())))
		}
		l.conditions = conditions
	}
	if patched := len(l.shaper.Patches()) > 0; patched != l.patched { // what a service worker answers is never requested
		l.patched = patched
		bypass := network.SetBypassServiceWorkerParams{Bypass: patched}
		pending = append(pending, expect(wire.Send(l.session, network.SetBypassServiceWorker, bypass)))
	}
	ruled = ruled || l.patched
	if ruled != l.uncached { // what the renderer has cached is never requested
		l.uncached = ruled
		pending = append(pending, expect(wire.Send(l.session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: ruled})))
	}
	if l.interceptor == nil && (ruled || len(l.guards) > 0) {
		l.interceptor = intercept.New(l.session, append(slices.Clip(l.guards), l.shaper)...)
	}
	if l.interceptor != nil {
		intercepted := expect(l.interceptor.Update())
		intercepted.enforces = len(l.guards) > 0
		pending = append(pending, intercepted)
	}
	return pending
}

func expect[R any](reply wire.Reply[R]) confirmation {
	return confirmation{wait: func(ctx context.Context) error {
		_, err := reply.Wait(ctx)
		return err
	}}
}

// isTooNew reports whether the browser lacks a command, or knows it with other parameters.
func isTooNew(err error) bool {
	const invalidParams = -32602
	answer, refused := errors.AsType[*cdproto.Error](err)
	return fault.Is(err, fault.Unsupported) || refused && answer.Code == invalidParams
}
