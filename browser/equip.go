package browser

import (
	"context"
	"math/rand/v2"
	"net/url"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/internal/stealth"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// maxSlowMo keeps a slowed call well within a client's patience.
const maxSlowMo = 30 * time.Second

// Manner is how skiff behaves in a browser, however it came by it.
type Manner struct {
	Stealth bool
	SlowMo  time.Duration // the pause before each action
	Pacing  Pacing
}

// Pacing is a pause of varying length before each action. Unlike SlowMo, a model cannot shorten it.
type Pacing struct{ Min, Max time.Duration }

func (m Manner) pause() time.Duration {
	paced := m.Pacing.Min + rand.N(m.Pacing.Max-m.Pacing.Min+1) //nolint:gosec // it need only vary
	return min(max(m.SlowMo, paced), maxSlowMo)
}

// MannerRequest is a Manner as a model asks for it. What it leaves out is as configured.
type MannerRequest struct {
	Stealth  *bool
	SlowMoMs *int
}

func (m Manner) with(request MannerRequest) Manner {
	if request.Stealth != nil {
		m.Stealth = *request.Stealth
	}
	if request.SlowMoMs != nil {
		m.SlowMo = time.Duration(min(int64(*request.SlowMoMs), maxSlowMo.Milliseconds())) * time.Millisecond
	}
	return m
}

// equipment is what a browser's sessions are given. It is set before the first of them attaches.
type equipment struct {
	manner   Manner
	policy   *security.Policy
	proxy    *url.URL
	disguise *stealth.Disguise        // nil without stealth
	contexts atomic.Pointer[contexts] // nil until its tabs are watched
}

// equip puts a new browser under the policy, before any of its tabs is driven.
func (b *Browser) equip(ctx context.Context, policy *security.Policy) error {
	b.policy = policy
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := b.guardBrowser(ctx); err != nil {
		return err
	}
	if b.manner.Stealth {
		var err error
		if b.disguise, err = b.newDisguise(ctx); err != nil {
			return err
		}
	}
	if b.Attached() || b.disguise == nil && len(policy.SocketRules()) == 0 {
		return nil
	}
	return b.equipSharedWorkers(ctx)
}

// equipSession applies the policy, the shaper and the manner to a tab, frame or worker.
func (b *Browser) equipSession(s *wire.Session, shaper *traffic.Shaper, more ...intercept.Rule) {
	b.guardSession(s, shaper, more...)
	if b.disguise != nil {
		b.disguise.Apply(s)
	}
}

// newDisguise returns what makes any chosen sessions of b stealthy.
func (b *Browser) newDisguise(ctx context.Context) (*stealth.Disguise, error) {
	version, err := cdp.Call(ctx, b.Session(), cdpbrowser.GetVersion, cdp.Empty{})
	return stealth.New(version.Product, version.UserAgent), err
}

// equipSharedWorkers reaches the workers that belong to no one tab. A session has
// one auto-attach filter and the browser's is for tabs, so this takes a second.
func (b *Browser) equipSharedWorkers(ctx context.Context) error {
	attached, err := cdp.Call(ctx, b.Session(), target.AttachToBrowserTarget, cdp.Empty{})
	if err != nil {
		return err
	}
	second := b.Session().Child(attached.SessionID)
	wire.On(second, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		worker := second.Child(e.SessionID)
		wire.Post(worker, network.Enable, network.EnableParams{})
		b.equipSession(worker, traffic.NewShaper(b.policy)) // it belongs to no one client
		wire.Post(worker, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	_, err = cdp.Call(ctx, second, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "shared_worker"}},
	})
	return err
}

// Pace waits out the pause that was asked for before each action, if any.
func (t *Tab) Pace(ctx context.Context) error {
	pause := t.manner.pause()
	if pause <= 0 {
		return nil
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
