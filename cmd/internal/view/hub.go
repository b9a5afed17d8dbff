// Package view shows a client's tabs live in a person's own browser, and passes their input back.
//
// Each skiff has one Hub, with a Feed for each of its clients. The hub opens nothing
// at first: a private socket once a client has a browser, through which skiff view
// finds it, and a loopback port once someone asks for a link.
package view

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/call"
)

const keyBytes = 16

// Hub holds the views of one process.
type Hub struct {
	home   string
	policy *security.Policy
	log    *slog.Logger

	announce sync.Once

	mu      sync.Mutex
	feeds   []*Feed
	address string // of the web server; empty until the first link
	servers []io.Closer
	closed  bool
}

// NewHub returns a hub that skiff view finds under home. The policy keeps pages from its port.
func NewHub(home string, policy *security.Policy, log *slog.Logger) *Hub {
	return &Hub{home: home, policy: policy, log: log}
}

// Close ends every view, and closes the socket and the port.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.feeds {
		f.withdraw(errEnded)
	}
	for _, server := range h.servers {
		_ = server.Close()
	}
	h.feeds, h.servers, h.closed = nil, nil, true
}

// Feed is the view of one client.
type Feed struct {
	hub     *Hub
	name    string
	tabs    *browser.Client
	secrets *secrets.Vault
	calls   history
	waiting atomic.Value // a string, as SetWaiting gave it

	grant *grant // nil while there is no link; guarded by hub.mu
}

// A grant is one link, from its making until it is withdrawn.
type grant struct {
	key     string
	life    context.Context
	end     context.CancelCauseFunc
	viewers int // guarded by hub.mu
}

// Add gives a view to the client that is about to be made of parts, which must have its browser.
func (h *Hub) Add(name string, parts *call.Config) {
	f := &Feed{hub: h, name: name, tabs: parts.Browser, secrets: secrets.NewVault(h.policy.Workspace(), parts.Settings.Secrets)}
	parts.View, parts.Observers = f, append(slices.Clip(parts.Observers), f.observe)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.feeds = append(h.feeds, f)
}

func (f *Feed) observe(record call.Record) {
	f.calls.add(record)
	if f.tabs.Running() == nil {
		return
	}
	f.hub.announce.Do(func() {
		if err := f.hub.listen(); err != nil {
			f.hub.log.Warn("skiff view will not find this skiff", "error", err)
		}
	})
}

// Link returns the view's address. The key is in its fragment, which a browser sends to no server.
func (f *Feed) Link(ctx context.Context) (string, error) {
	h := f.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.feeds, f) {
		return "", fault.New(fault.NotFound, "%s has ended", f.name).Then("Run skiff view --list for what there is to watch.")
	}
	if h.address == "" {
		if err := h.openPort(ctx); err != nil {
			return "", err
		}
	}
	if f.grant == nil {
		key := make([]byte, keyBytes)
		_, _ = rand.Read(key) // it never fails
		f.grant = &grant{key: hex.EncodeToString(key)}
		f.grant.life, f.grant.end = context.WithCancelCause(context.WithoutCancel(ctx))
	}
	return "http://" + h.address + "/#" + f.grant.key, nil
}

// Watched reports whether someone has the view open.
func (f *Feed) Watched() bool {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	return f.grant != nil && f.grant.viewers > 0
}

// SetWaiting says why the client is waiting for a person or, with "", that it no longer is.
func (f *Feed) SetWaiting(why string) { f.waiting.Store(why) }

// Close ends the view.
func (f *Feed) Close() {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.withdraw(errEnded)
	f.hub.feeds = slices.DeleteFunc(f.hub.feeds, func(other *Feed) bool { return other == f })
}

// withdraw voids the link and drops its viewers. The caller holds the hub's lock.
func (f *Feed) withdraw(why error) {
	if f.grant != nil {
		f.grant.end(why)
		f.grant = nil
	}
}

// admit seats a viewer at the feed that key opens. The viewer must leave.
func (h *Hub) admit(key []byte) (*Feed, *grant, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.feeds {
		if f.grant == nil || subtle.ConstantTimeCompare(key, []byte(f.grant.key)) != 1 {
			continue
		}
		if f.grant.viewers >= mostViewers {
			return nil, nil, errCrowded
		}
		f.grant.viewers++
		return f, f.grant, nil
	}
	return nil, nil, errUnknownKey
}

func (h *Hub) leave(g *grant) {
	h.mu.Lock()
	defer h.mu.Unlock()
	g.viewers--
}
