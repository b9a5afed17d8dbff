// Package passkey gives a browser context a virtual authenticator. Chrome's belong to one tab
// each, so every tab gets one, and what any of them makes or uses is copied to the rest.
package passkey

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webauthn"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Authenticator holds the passkeys of one context. The zero value is off, and sends no command.
type Authenticator struct {
	mu       sync.Mutex
	on       bool
	passkeys []storage.Passkey
	devices  map[*wire.Session]*device
}

// A device is the virtual authenticator of one tab.
type device struct {
	id    webauthn.AuthenticatorID // empty until the browser has made it
	ready chan struct{}
	err   error // set before ready is closed
	stops []func()

	removals map[string]int // that skiff has asked for and the browser has yet to report, by passkey
}

// On reports whether new tabs get the authenticator.
func (a *Authenticator) On() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.on
}

// Passkeys returns those made or restored so far. Turning the authenticator off keeps them.
func (a *Authenticator) Passkeys() []storage.Passkey {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.passkeys)
}

// Restore turns on an authenticator that has no tab yet, if there are passkeys for it.
//
// A site refuses a count of signatures that does not rise, as a file's would not at its second use. So it follows the clock.
func (a *Authenticator) Restore(passkeys []storage.Passkey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.on, a.passkeys = len(passkeys) > 0, slices.Clone(passkeys)
	seconds := uint32(max(time.Since(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds(), 0)) // Chrome takes 31 bits
	for i, passkey := range a.passkeys {
		a.passkeys[i].SignCount = max(passkey.SignCount, seconds)
	}
}

// TurnOn has Attach take effect from now on.
func (a *Authenticator) TurnOn() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.on = true
}

// TurnOff takes the authenticator from every tab. With prompts, the browser asks the user again.
func (a *Authenticator) TurnOff(prompts bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for tab, d := range a.devices {
		for _, stop := range d.stops {
			stop()
		}
		wire.Post(tab, webauthn.Disable, cdp.Empty{})
		if !prompts {
			wire.Post(tab, webauthn.Enable, webauthn.EnableParams{})
		}
	}
	a.on, a.devices = false, nil
}

// Attach gives a tab the authenticator, if that is on and the tab lacks it. It never waits.
func (a *Authenticator) Attach(tab *wire.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.on || a.devices[tab] != nil {
		return
	}
	if a.devices == nil {
		a.devices = map[*wire.Session]*device{}
	}
	maps.DeleteFunc(a.devices, func(other *wire.Session, _ *device) bool { return other.Err() != nil })
	d := &device{ready: make(chan struct{}), removals: map[string]int{}}
	d.stops = []func(){
		wire.On(tab, webauthn.CredentialAdded, func(e *webauthn.EventCredentialAdded) { a.onMade(d, e.Credential) }),
		wire.On(tab, webauthn.CredentialAsserted, func(e *webauthn.EventCredentialAsserted) { a.onUsed(d, e.Credential) }),
		wire.On(tab, webauthn.CredentialDeleted, func(e *webauthn.EventCredentialDeleted) { a.onDeleted(d, e.CredentialID) }),
	}
	a.devices[tab] = d
	wire.Post(tab, webauthn.Enable, webauthn.EnableParams{})
	// It is like a laptop's own, whose user always agrees.
	made := wire.Send(tab, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: webauthn.AuthenticatorProtocolCtap2, Ctap2version: webauthn.Ctap2versionCtap21,
			Transport:      webauthn.AuthenticatorTransportInternal,
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
		},
	})
	go func() {
		defer close(d.ready)
		d.err = a.fill(tab, d, made)
	}()
}

// fill puts the passkeys into a new device.
func (a *Authenticator) fill(tab *wire.Session, d *device, made wire.Reply[webauthn.AddVirtualAuthenticatorResult]) error {
	result, err := made.Wait(tab.Context())
	if err != nil {
		return err
	}
	var added []wire.Reply[cdp.Empty]
	a.mu.Lock()
	d.id = result.AuthenticatorID
	for _, passkey := range a.passkeys {
		added = append(added, wire.Send(tab, addCredential, d.adding(passkey)))
	}
	a.mu.Unlock()
	for _, reply := range added {
		_, failure := reply.Wait(tab.Context())
		err = errors.Join(err, failure)
	}
	return err
}

// Confirm waits until a tab that was attached has the authenticator and its passkeys.
func (a *Authenticator) Confirm(ctx context.Context, tab *wire.Session) error {
	a.mu.Lock()
	d := a.devices[tab]
	a.mu.Unlock()
	if d == nil {
		return nil
	}
	select {
	case <-d.ready:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if wire.Refused(d.err) {
		return fault.New(fault.Unsupported, "the browser would not give this tab an authenticator with its passkeys: %v", d.err).
			Then(`Call browser_passkey {"enable":false} (toolset auth) to go on without.`).Because(d.err)
	}
	return d.err
}

// onMade takes a tab's new passkey, which replaces that of the same site and user.
func (a *Authenticator) onMade(from *device, c *webauthn.Credential) {
	passkey := storage.Passkey{ID: c.CredentialID, Site: c.RpID, PrivateKey: c.PrivateKey, SignCount: signCount(c)}
	if c.IsResidentCredential {
		passkey.UserHandle = c.UserHandle
	}
	if passkey.Normalize() != nil {
		return // no other tab could take it
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.keep(from, passkey)
}

// onUsed passes on a passkey's count of signatures, which a site expects to rise.
func (a *Authenticator) onUsed(from *device, c *webauthn.Credential) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if at := slices.IndexFunc(a.passkeys, withID(c.CredentialID)); at >= 0 {
		passkey := a.passkeys[at]
		passkey.SignCount = signCount(c)
		a.keep(from, passkey)
	}
}

// onDeleted forgets a passkey that a site has withdrawn. The browser reports skiff's own removals in the same way.
func (a *Authenticator) onDeleted(from *device, id []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if from.removals[string(id)] > 0 {
		from.removals[string(id)]--
		return
	}
	a.remove(from, withID(id))
}

func signCount(c *webauthn.Credential) uint32 { return uint32(max(c.SignCount, 0)) }

func withID(id []byte) func(storage.Passkey) bool {
	return func(p storage.Passkey) bool { return bytes.Equal(p.ID, id) }
}

// The rest of this file runs under the lock.

func (a *Authenticator) keep(from *device, passkey storage.Passkey) {
	a.remove(from, passkey.Replaces)
	a.passkeys = append(a.passkeys, passkey)
	for tab, d := range a.others(from) {
		wire.Post(tab, addCredential, d.adding(passkey))
	}
}

func (a *Authenticator) remove(from *device, chosen func(storage.Passkey) bool) {
	for _, passkey := range a.passkeys {
		if !chosen(passkey) {
			continue
		}
		for tab, d := range a.others(from) {
			d.removals[string(passkey.ID)]++
			wire.Post(tab, webauthn.RemoveCredential, webauthn.RemoveCredentialParams{AuthenticatorID: d.id, CredentialID: passkey.ID})
		}
	}
	a.passkeys = slices.DeleteFunc(a.passkeys, chosen)
}

// others returns the devices to keep in step with a tab's. One that is still being made gets all the passkeys then.
func (a *Authenticator) others(from *device) map[*wire.Session]*device {
	others := maps.Clone(a.devices)
	maps.DeleteFunc(others, func(_ *wire.Session, d *device) bool { return d == from || d.id == "" })
	return others
}

// addCredential is cdproto's command with fewer members. Chrome refuses one for an extension that the authenticator lacks, even as false.
var addCredential = cdp.Command[addCredentialParams, cdp.Empty]{Method: webauthn.CommandAddCredential}

type addCredentialParams struct {
	AuthenticatorID webauthn.AuthenticatorID `json:"authenticatorId"`
	Credential      credential               `json:"credential"`
}

type credential struct {
	ID         []byte `json:"credentialId"`
	Site       string `json:"rpId"`
	UserHandle []byte `json:"userHandle,omitempty"`
	Resident   bool   `json:"isResidentCredential"`
	PrivateKey []byte `json:"privateKey"`
	SignCount  uint32 `json:"signCount"`
}

func (d *device) adding(p storage.Passkey) addCredentialParams {
	return addCredentialParams{d.id, credential{p.ID, p.Site, p.UserHandle, len(p.UserHandle) > 0, p.PrivateKey, p.SignCount}}
}
