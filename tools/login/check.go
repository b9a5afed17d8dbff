package login

import (
	"context"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/sessions"
)

const loadLimit = 30 * time.Second

// A view is how an address looks to one visitor.
type view struct {
	url string // after redirects
	health.Verdict
	health.SignInControls
}

// look opens an address out of sight, in a new context that holds only state.
func (s Service) look(ctx context.Context, address string, state storage.State) (view, error) {
	address, err := s.Store.Policy.URL(address)
	if err != nil {
		return view{}, err
	}
	page, err := s.Pool.Render(ctx, pool.Request{
		Request: render.Request{URL: address, Limit: loadLimit}, State: state, Setup: pool.Setup{Lean: true},
	})
	if err != nil {
		return view{}, err
	}
	var doc *html.Node
	if page.HTML != "" {
		doc, _ = html.Parse(strings.NewReader(page.HTML)) // nil if it cannot be parsed, which leaves the status to judge by
	}
	verdict := health.Classify(health.Page{URL: page.URL, RequestedURL: address, Status: page.Status, Header: page.Header, Doc: doc})
	return view{page.URL, verdict, health.SignInControlsOf(doc)}, nil
}

// signedOut returns the evidence that the visitor is not signed in, if there is any.
func (v view) signedOut() string {
	switch {
	case v.Health == health.LoginWall:
		return "asks to sign in (" + strings.Join(v.Reasons, "; ") + ")"
	case v.Out || v.Health != health.OK:
		return ""
	case health.IsSignInAddress(v.url):
		return "leads to a step of signing in"
	case v.In:
		return "offers to sign in"
	}
	return ""
}

// trouble returns why the page says nothing of the visitor, if it does not.
func (v view) trouble() string {
	if v.Health == health.OK {
		return ""
	}
	return "is " + string(v.Health) + " (" + strings.Join(v.Reasons, "; ") + ")"
}

// Check returns nil if a session still opens its page signed in. If that cannot
// be told, doubt says why; otherwise the error says how to renew the session.
func (s Service) Check(ctx context.Context, session sessions.Saved) (doubt string, expired *fault.Error) {
	address := session.Login.CheckURL
	if session.Lapsed() {
		return "", session.Expired("all its cookies are past their date")
	}
	if address == "" {
		return "it was not saved by session_login, so it names no page to check", nil
	}
	v, err := s.look(ctx, address, session.State)
	switch {
	case err != nil:
		return fault.From(err).Message, nil
	case v.signedOut() != "":
		return "", session.Expired(address + " " + v.signedOut())
	case v.trouble() != "":
		return address + " " + v.trouble(), nil
	}
	return "", nil
}

// Working loads a session, and fails if it has expired. doubt is as for Check.
func (s Service) Working(ctx context.Context, name string) (session sessions.Saved, doubt string, err error) {
	if session, err = s.Store.Load(name); err != nil {
		return session, "", err
	}
	doubt, expired := s.Check(ctx, session)
	if expired != nil && len(session.State.Passkeys) > 0 {
		return session, "its sign-in has lapsed, but it holds a passkey to sign in with", nil
	}
	if expired != nil {
		return session, "", expired
	}
	return session, doubt, nil
}

// prove returns an address that state opens signed in, and a stranger does not. If there is none, doubt says why.
func (a *attempt) prove(ctx context.Context, state storage.State, landing string) (proof, doubt string, err error) {
	for _, address := range []string{a.URL, landing} {
		owner, err := a.look(ctx, address, state)
		if err != nil {
			return "", "", err
		}
		stranger, err := a.look(ctx, address, storage.State{})
		switch {
		case err != nil:
			return "", "", err
		case owner.signedOut() != "":
			doubt = address + " still " + owner.signedOut()
		case owner.trouble() != "":
			doubt = address + " " + owner.trouble()
		case stranger.signedOut() != "" || stranger.trouble() != "" && stranger.Health != health.Blocked || owner.Out && !stranger.Out:
			return address, "", nil
		default:
			doubt = address + " looks the same without signing in"
		}
		// A guarded page has the last word: the landing may be a halfway step that only a stranger cannot see.
		guarded := !health.IsSignInAddress(a.URL) && !samePage(stranger.url, a.URL)
		if guarded && stranger.signedOut() != "" || samePage(landing, a.URL) {
			break
		}
	}
	return "", doubt, nil
}

func samePage(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Host == second.Host && first.Fragment == second.Fragment &&
		strings.TrimSuffix(first.Path, "/") == strings.TrimSuffix(second.Path, "/")
}
