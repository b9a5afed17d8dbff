// Package login signs in to a site in a browser of its own, proves that it worked, and saves the session.
package login

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/sessions"
)

const (
	// No event says that a sign-in has moved on, so the page is asked this often.
	pollEvery = 200 * time.Millisecond
	// A proof loads pages, so one that failed is repeated ever more rarely.
	firstRetry, slowestRetry = time.Second, 10 * time.Second
	// stepLimit is how long a site may take to show its next step.
	stepLimit = 15 * time.Second
	// refusalGrace is how long a form may stay after the page has gone quiet, before that counts as a no.
	refusalGrace = 3 * time.Second
)

const choosePage = "If the sign-in did work, pass as url a page that only a signed-in user can see."

// Service is what signing in works with. Pool checks pages. Browser lends its settings; its tabs are left alone.
type Service struct {
	Browser *browser.Client
	Pool    *pool.Pool
	Store   sessions.Store
}

// Request asks for one sign-in.
type Request struct {
	Name, URL         string
	Account, Password form.Secret // either may be nil
	Code              form.Secret // gives one-time codes; may be nil
	Keys              []string    // what names those three
	Headed            bool        // show a window, and let the person finish
}

func (r Request) asksSame(other Request) bool {
	return r.URL == other.URL && r.Headed == other.Headed && slices.Equal(r.Keys, other.Keys)
}

type attempt struct {
	Service
	Request
	status   *status
	own      *browser.Client
	reader   *read.Reader
	sentCode bool
}

// login signs in and saves the session. If it fails, a session of that name stays as it was.
func (s Service) login(ctx context.Context, request Request, status *status) (sessions.Saved, error) {
	if err := sessions.CheckName(request.Name); err != nil {
		return sessions.Saved{}, err
	}
	own, err := s.Browser.Apart(request.Headed)
	if err != nil {
		return sessions.Saved{}, err
	}
	defer own.Close()
	a := &attempt{Service: s, Request: request, status: status, own: own}
	session, err := a.run(ctx)
	if err == nil {
		session.State.Passkeys = s.passkeysFor(request)
		return session, s.Store.Save(session)
	}
	failure := *fault.From(err)
	if a.Headed && a.reader != nil && a.reader.Page.Session().Err() != nil {
		failure = *fault.New(fault.BrowserLost, "the window was closed before the sign-in was complete").
			Then("Repeat the call, and ask the user to leave the window open; it closes by itself.")
	}
	failure.Message += "; nothing was saved"
	return sessions.Saved{}, &failure
}

// passkeysFor returns the passkeys of the session that is being replaced, which
// may be the only copy, and those that the caller's context has for the site.
func (s Service) passkeysFor(request Request) []storage.Passkey {
	earlier, _ := s.Store.Load(request.Name) // there may be none
	passkeys := earlier.State.Passkeys
	site, _, _ := security.SplitURL(request.URL)
	for _, passkey := range s.Browser.Passkeys() {
		if passkey.Serves(site.Host) {
			passkeys = append(slices.DeleteFunc(passkeys, passkey.Replaces), passkey)
		}
	}
	return passkeys
}

func (a *attempt) run(ctx context.Context) (sessions.Saved, error) {
	tab, err := a.own.TabToNavigate(ctx, 0)
	if err != nil {
		return sessions.Saved{}, err
	}
	a.reader = tab.Reader
	options := action.NavigateOptions{Options: action.Options{Timeout: loadLimit}, Until: cdpx.Parsed}
	if _, err := action.Navigate(ctx, a.reader, a.URL, options); err != nil {
		return sessions.Saved{}, err
	}
	if a.Password != nil {
		a.status.set("entering the credentials", false)
		// With a window, the person can do what skiff could not. A refusal by policy is never passed over.
		if err := a.enterCredentials(ctx); err != nil && (!a.Headed || errors.Is(err, secrets.ErrUnbound)) {
			return sessions.Saved{}, err
		}
	}
	a.status.set("checking the sign-in", false)
	if a.Headed {
		return a.awaitProof(ctx, personLimit)
	}
	return a.awaitProof(ctx, stepLimit)
}

// awaitProof waits until the browser's state opens a page signed in.
func (a *attempt) awaitProof(ctx context.Context, patience time.Duration) (session sessions.Saved, err error) {
	var doubt, tried string
	var due time.Time
	retry := firstRetry
	step, proven, err := a.await(ctx, patience, func(step query.SignIn) (bool, error) {
		defer func() { a.tellOfWait(doubtAt(step, doubt)) }()
		at := a.reader.Page.Info().URL
		if !step.Code.IsZero() {
			return false, a.meetCode(ctx, step)
		}
		// Opening the site from elsewhere in mid-flow could void the flow.
		if !step.Password.IsZero() || health.IsSignInAddress(at) && !samePage(at, a.URL) || at == tried && time.Now().Before(due) {
			return false, nil
		}
		export, err := a.own.Export(ctx)
		if err != nil {
			return false, err
		}
		proof := ""
		if doubt = "the site has stored nothing"; len(export.State.Cookies)+len(export.State.Origins) > 0 {
			proof, doubt, err = a.prove(ctx, export.State, at)
		}
		if err != nil && ctx.Err() == nil {
			doubt = fault.From(err).Message
		}
		for _, omitted := range export.Omitted { // such as a key that cannot leave the browser
			doubt += "; the session lacks " + omitted.What
		}
		tried, due, retry = at, time.Now().Add(retry), min(2*retry, slowestRetry)
		login := sessions.Login{URL: a.URL, CheckURL: proof, SavedAt: time.Now().UTC().Truncate(time.Second)}
		session = sessions.Saved{Name: a.Name, State: export.State, Login: login}
		return proof != "", nil
	})
	if err != nil || proven {
		return session, err
	}
	doubt = doubtAt(step, doubt)
	if a.Headed {
		return session, fault.New(fault.Timeout, "no sign-in could be confirmed within %s: %s", patience, doubt).
			Then("Tell the user that a window will open, and repeat the call. %s", choosePage)
	}
	return session, fault.New(fault.Permission, "the sign-in could not be confirmed: %s", doubt).
		Then("Repeat the call with headed:true, so that the user can finish it. %s", choosePage)
}

// meetCode answers a step that asks for a one-time code, or leaves it to the person.
func (a *attempt) meetCode(ctx context.Context, step query.SignIn) error {
	switch {
	case a.Code != nil && !a.sentCode:
		a.sentCode = true
		err := a.enterCode(ctx, step)
		return fault.Unless(a.Headed && !errors.Is(err, secrets.ErrUnbound), err)
	case a.Code == nil && !a.Headed:
		return fault.New(fault.Permission, "the site asks for a verification code").
			Then("Repeat the call with headed:true, so that the user can finish in a window, or add to credKeys a key bound with --as totp.")
	}
	return nil
}

// doubtAt returns why no sign-in is confirmed at step, given what the last proof found.
func doubtAt(step query.SignIn, found string) string {
	if found == "" || !step.Password.IsZero() || !step.Code.IsZero() {
		return "the site is still at a step of signing in"
	}
	return found
}

func (a *attempt) tellOfWait(doubt string) {
	if a.Headed {
		a.status.set("waiting for the user to sign in, in the window that has opened; "+doubt, true)
	}
}

// await shows each state of the page to done, until it is satisfied or the time is up. It returns the last step seen.
func (a *attempt) await(
	ctx context.Context, patience time.Duration, done func(query.SignIn) (bool, error),
) (step query.SignIn, met bool, err error) {
	for deadline := time.Now().Add(patience); ; {
		late := time.Now().After(deadline)
		now, err := query.FindSignIn(ctx, a.reader)
		switch {
		case err == nil:
			step = now
			if met, err = done(step); met || err != nil {
				return step, met, err
			}
		case ctx.Err() != nil || a.reader.Page.Session().Err() != nil || a.reader.Page.Crashed():
			return step, false, cmp.Or(ctx.Err(), err)
		case fault.Is(err, fault.DialogOpen) && !a.Headed:
			return step, false, needsPerson("the site opened a dialog")
		}
		if late {
			return step, false, nil
		}
		if await.Sleep(ctx, pollEvery) != nil {
			return step, false, ctx.Err()
		}
	}
}

func needsPerson(reason string) error {
	return fault.New(fault.Permission, "%s", reason).Then("Repeat the call with headed:true, so that the user can finish in a window.")
}
