// Package traffic blocks, mocks, delays, changes and throttles one client's
// requests. The policy comes first: no rule sees a request that it refuses, or
// sends one where it forbids.
package traffic

import (
	"slices"
	"strconv"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

const maxRules = 100

// Shaper holds one client's rules and network conditions. Changes reach its
// sessions with Apply. It is safe for concurrent use.
type Shaper struct {
	policy *security.Policy

	mu         sync.Mutex
	rules      []*installed      // oldest first
	patches    []*installedPatch // oldest first
	added      int
	router     Router
	conditions Conditions
	links      map[*wire.Session]*link
}

// NewShaper returns a shaper that leaves traffic as the policy has it.
func NewShaper(policy *security.Policy) *Shaper {
	return &Shaper{policy: policy, links: map[*wire.Session]*link{}}
}

// Add puts a rule ahead of the earlier ones, and returns its id.
func (s *Shaper) Add(rule Rule) (string, error) {
	if err := rule.check(s.policy); err != nil {
		return "", err
	}
	matcher, err := compile(rule.Pattern)
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "the pattern is too intricate").Then("Use fewer wildcards.").Because(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.rules) == maxRules {
		return "", fault.New(fault.InvalidArgument, "there are already %d rules", maxRules).Then("Call browser_remove_network_rule first.")
	}
	s.added++
	id := "rule-" + strconv.Itoa(s.added)
	s.rules = append(s.rules, &installed{
		Rule: rule, matcher: matcher, removed: make(chan struct{}),
		status: RuleStatus{ID: id, Action: rule.Action, Pattern: rule.Pattern, Method: rule.Method, Times: rule.Times},
	})
	return id, nil
}

// Remove takes out the chosen rules, and lets go of the requests that they are delaying.
func (s *Shaper) Remove(chosen func(id string) bool) (removed []RuleStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = slices.DeleteFunc(s.rules, func(r *installed) bool {
		if !chosen(r.status.ID) {
			return false
		}
		close(r.removed)
		removed = append(removed, r.status)
		return true
	})
	return removed
}

// Rules returns the rules, oldest first.
func (s *Shaper) Rules() []RuleStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	rules := make([]RuleStatus, len(s.rules))
	for i, r := range s.rules {
		rules[i] = r.status
	}
	return rules
}

// Patterns implements intercept.Rule.
func (s *Shaper) Patterns() (patterns []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.router != nil {
		return []string{"*"}
	}
	for _, r := range s.rules {
		patterns = append(patterns, wildcard(r.Pattern))
	}
	return patterns
}

// Conditions returns the state of the network.
func (s *Shaper) Conditions() Conditions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conditions
}

// SetConditions replaces the state of the network.
func (s *Shaper) SetConditions(conditions Conditions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conditions = conditions
}

// find returns the newest rule that matches, or nil, and adds hits to its count.
func (s *Shaper) find(method, address string, hits int) *installed {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range slices.Backward(s.rules) {
		if r.matches(method, address) {
			r.status.Hits += hits
			return r
		}
	}
	return nil
}

func (s *Shaper) noteFailure(r *installed, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.status.Failed++
	r.status.Reason = reason
}
