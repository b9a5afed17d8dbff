package oauth

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/go-oauth2/oauth2/v4/server"
)

const (
	// signInLimit is how long a person has from the consent page to the return from GitHub.
	signInLimit = 15 * time.Minute
	// maxAttemptBytes keeps a sealed attempt within what a browser stores in a cookie.
	maxAttemptBytes = 3800

	browserCookie = "skiff-browser"
	signInCookie  = "skiff-sign-in"

	startAgain = "Start again from your chat client."
)

// An attempt is an authorization request that passed its checks.
type attempt struct {
	Client    string `json:"c"`
	Redirect  string `json:"r"`
	State     string `json:"s"`
	Challenge string `json:"p"`
	Expires   int64  `json:"e"`
	// Proof is the digest of what must come with the attempt: at consent the
	// browser's cookie, and at the callback the state that GitHub returns.
	Proof string `json:"b"`
}

// authorize shows the consent page. A bad request is explained here and not by
// redirect: anyone can register an address, so that would send people anywhere.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	asked, err := s.library.ValidationAuthorizeRequest(r)
	var from client
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, "The request needs a client_id, response_type=code and a code_challenge with method S256.")
		return
	case !s.sealer.open(forClient, asked.ClientID, &from):
		refuse(w, http.StatusBadRequest, "This client is not registered here. Remove the connector in your chat client, and add it again.")
		return
	case !from.mayReturnTo(asked.RedirectURI):
		refuse(w, http.StatusBadRequest, "The redirect_uri is not one that this client registered.")
		return
	case !s.isAudience(r.Form["resource"]):
		refuse(w, http.StatusBadRequest, "The request is for another server. This one is "+s.resource()+".")
		return
	}
	browser := s.cookie(r, browserCookie)
	if browser == "" {
		browser = rand.Text()
	}
	sealed := s.sealer.seal(forConsent, attempt{
		Client: asked.ClientID, Redirect: asked.RedirectURI, State: asked.State, Challenge: asked.CodeChallenge,
		Expires: time.Now().Add(signInLimit).Unix(), Proof: digest(browser),
	})
	if len(sealed) > maxAttemptBytes {
		refuse(w, http.StatusBadRequest, "The request's state is too long.")
		return
	}
	s.setCookie(w, browserCookie, browser, signInLimit)
	returnTo, _ := url.Parse(asked.RedirectURI) // mayReturnTo parsed it
	form := consentForm{Client: from.Name, Destination: destination(returnTo), Action: consentPath, Attempt: sealed}
	show(w, http.StatusOK, page{Consent: &form})
}

// consent takes the person's answer. Every sign-in asks, because GitHub does so only the first time, whoever the client is.
func (s *Server) consent(w http.ResponseWriter, r *http.Request) {
	pending, ok := s.resume(forConsent, r.PostFormValue("attempt"), s.cookie(r, browserCookie))
	if !ok || http.NewCrossOriginProtection().Check(r) != nil {
		refuse(w, http.StatusForbidden, "This form has expired, or was not opened in this browser. "+startAgain)
		return
	}
	if r.PostFormValue("answer") != "allow" {
		s.sendBack(w, r, pending, "error", "access_denied")
		return
	}
	state := rand.Text()
	pending.Proof = digest(state)
	s.setCookie(w, signInCookie, s.sealer.seal(forSignIn, pending), signInLimit)
	http.Redirect(w, r, s.signInURL(state), http.StatusSeeOther)
}

// callback is where GitHub sends the person back. Only the browser that consented has the cookie.
func (s *Server) callback(w http.ResponseWriter, r *http.Request) {
	state := r.FormValue("state")
	pending, ok := s.resume(forSignIn, s.cookie(r, signInCookie), state)
	if !ok {
		refuse(w, http.StatusForbidden, "This sign-in has expired, or began in another browser. "+startAgain)
		return
	}
	s.setCookie(w, signInCookie, "", -time.Second)
	if r.FormValue("error") == "access_denied" {
		s.sendBack(w, r, pending, "error", "access_denied")
		return
	}
	who, err := s.identify(r.Context(), r.FormValue("code"), state)
	if err != nil {
		s.config.Log.Warn("GitHub did not confirm a sign-in", "cause", err)
		refuse(w, http.StatusBadGateway, "GitHub did not confirm the sign-in. "+startAgain+
			" If it fails again, the owner should check the OAuth app's id, secret and callback URL.")
		return
	}
	code, err := s.issueCode(r, pending, who)
	switch {
	case errors.Is(err, errUnlisted), errors.Is(err, errOtherAccount):
		s.config.Log.Warn("sign-in refused", "login", who.Login, "cause", err)
		refuse(w, http.StatusForbidden, "The GitHub account "+who.Login+" may not use this server. "+
			"Sign in to GitHub with another, or ask the owner to list it.")
	case err != nil:
		s.config.Log.Error("sign-in failed", "cause", err)
		refuse(w, http.StatusInternalServerError, "The sign-in could not be saved. Ask the owner to look at skiff's log.")
	default:
		s.config.Log.Info("signed in", "login", who.Login)
		s.sendBack(w, r, pending, "code", code)
	}
}

var errUnlisted = errors.New("the login is not listed")

func (s *Server) issueCode(r *http.Request, pending attempt, who account) (string, error) {
	if !s.listed(who.Login) {
		return "", errUnlisted
	}
	if err := s.store.recognize(who); err != nil {
		return "", err
	}
	issued, err := s.library.GetAuthorizeToken(r.Context(), &server.AuthorizeRequest{
		ResponseType: oauth2.Code, ClientID: pending.Client, RedirectURI: pending.Redirect, UserID: who.Login,
		CodeChallenge: pending.Challenge, CodeChallengeMethod: oauth2.CodeChallengeS256, Request: r,
	})
	if err != nil {
		return "", err
	}
	return issued.GetCode(), nil
}

func (s *Server) resume(use purpose, sealed, proof string) (pending attempt, ok bool) {
	ok = s.sealer.open(use, sealed, &pending) && pending.Proof == digest(proof) && time.Now().Unix() < pending.Expires
	return pending, ok
}

// sendBack returns the person to the client with one parameter, beside the state and the issuer (RFC 9207).
func (s *Server) sendBack(w http.ResponseWriter, r *http.Request, pending attempt, name, value string) {
	request := &server.AuthorizeRequest{ResponseType: oauth2.Code, RedirectURI: pending.Redirect, State: pending.State}
	address, _ := s.library.GetRedirectURI(request, map[string]any{name: value, "iss": s.config.Origin}) // it parsed before it was sealed
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, address, http.StatusSeeOther)
}

func (s *Server) isHTTPS() bool { return strings.HasPrefix(s.config.Origin, "https:") }

// cookieName adds the prefix that keeps a sibling host from setting the cookie.
func (s *Server) cookieName(name string) string {
	if s.isHTTPS() {
		return "__Host-" + name
	}
	return name
}

func (s *Server) cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(s.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (s *Server) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		Secure: s.isHTTPS(), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}
