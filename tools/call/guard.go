package call

import (
	"context"
	"errors"
	"slices"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
)

// guarded runs a tool only on a tab at an address that the policy allows, and
// withholds what it read if the tab has left for one that it does not.
func (e *Env) guarded(ctx context.Context, spec *Spec, run func() (any, error)) (any, error) {
	// A tool that steers shows only where it ends up, and is the way out of a forbidden page.
	if e.Tab != nil && spec.Effect != Steers {
		if err := e.Tab.CheckAddress(); err != nil {
			return nil, err
		}
	}
	if e.Tab != nil && spec.tab >= QueuedTab && spec.Effect != Reads {
		if err := e.Tab.Pace(ctx); err != nil {
			return nil, err
		}
	}
	result, err := run()

	shown := e.Tab
	if shown == nil && spec.switches && e.output().text != "" {
		shown = e.Browser.Active()
	}
	if shown == nil {
		return result, err
	}
	if refusal := shown.CheckAddress(); refusal != nil {
		e.add(func(out *output) { *out = output{} })
		return nil, refusal
	}
	return result, err
}

// recallTraffic keeps a site from taking the blame for what the caller asked for, perhaps long ago.
func (e *Env) recallTraffic(err error) {
	if e.Tab == nil || !fault.Is(err, fault.Navigation) && !fault.Is(err, fault.Timeout) {
		return
	}
	shaper := e.Browser.Traffic()
	hit := slices.ContainsFunc(shaper.Rules(), func(r traffic.RuleStatus) bool { return r.Hits > 0 })
	if shaper.Conditions() != (traffic.Conditions{}) || hit {
		e.Warn("Your network rules or conditions may be the cause; see browser_list_network_rules.")
	}
	if shaper.Routed() && !e.nested {
		e.Warn("A script's page.route may be the cause; page.unrouteAll() ends that.")
	}
}

// explainLogin says why a login that is bound did not help. A whole browser shows an error in place of the site's page of 401.
func (e *Env) explainLogin(err error) error {
	if e.Tab == nil || !errors.Is(err, fault.NetError(fault.LoginRequired)) {
		return err
	}
	keyring, address := e.Browser.Keyring(), e.Page.Info().URL
	if !keyring.HasLogin(address) {
		return err
	}
	return fault.Prefixed("", err).Then("%s", keyring.LoginAdvice(address))
}
