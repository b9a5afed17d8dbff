// Package oauthtest plays GitHub's side of a sign-in.
package oauthtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/oauth2"
)

// The one OAuth app that the mock knows.
const (
	ClientID     = "mock-app"
	ClientSecret = "mock-secret"
)

// GitHub serves both the site and the API. It approves every sign-in at once, as the real one does after the first.
type GitHub struct {
	mu         sync.Mutex
	login      string
	id         int
	challenges map[string]string // by code
}

// SignIn sets the account that is signed in to GitHub.
func (g *GitHub) SignIn(login string, id int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.login, g.id, g.challenges = login, id, map[string]string{}
}

func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch r.URL.Path {
	case "/login/oauth/authorize":
		code := rand.Text()
		g.challenges[code] = r.FormValue("code_challenge")
		query := url.Values{"code": {code}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+query.Encode(), http.StatusFound)
	case "/login/oauth/access_token":
		// GitHub answers with a form, and with status 200 even for an error.
		w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
		code := r.PostFormValue("code")
		if r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret ||
			g.challenges[code] != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
			fmt.Fprint(w, "error=bad_verification_code")
			return
		}
		delete(g.challenges, code)
		fmt.Fprint(w, "access_token=mock-token&scope=&token_type=bearer")
	case "/user":
		if r.Header.Get("Authorization") != "Bearer mock-token" {
			http.Error(w, "{}", http.StatusUnauthorized)
			return
		}
		_ = json.NewEncoder(w).Encode(struct {
			Login string `json:"login"`
			ID    int    `json:"id"`
		}{g.login, g.id})
	default:
		http.NotFound(w, r)
	}
}
