package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// An Authenticator says who made a request. Callers with one identity can use each other's sessions and handles.
type Authenticator interface {
	Authenticate(*http.Request) (identity string, refusal *Refusal)
}

// Refusal is the answer to a request whose caller is not let in.
type Refusal struct {
	Challenge string // the WWW-Authenticate header
	Message   string
	// Guess counts the request among its address's failed sign-ins, too many of which shut the address out for a while.
	Guess bool
}

// Token lets in whoever presents it as a bearer token.
type Token string

// Authenticate compares digests, so that the time taken tells nothing of the token or its length.
func (t Token) Authenticate(r *http.Request) (string, *Refusal) {
	const challenge = `Bearer realm="skiff"`
	presented := Bearer(r)
	if presented == "" {
		return "", &Refusal{Challenge: challenge, Message: "There is no token. Send the server's MCP_HTTP_TOKEN as Authorization: Bearer TOKEN."}
	}
	got, want := sha256.Sum256([]byte(presented)), sha256.Sum256([]byte(t))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
		return "", &Refusal{
			Challenge: challenge + `, error="invalid_token"`, Message: "The token is wrong. Send the server's MCP_HTTP_TOKEN.",
			Guess: true,
		}
	}
	return "owner", nil
}

// Bearer returns the request's bearer token, or "" if it has none.
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
