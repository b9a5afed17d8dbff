package fetch

import (
	"strings"

	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/sessions"
)

// loadSession returns the named session, or an empty one for no name.
func (f Fetcher) loadSession(name string) (sessions.Saved, error) {
	if name == "" {
		return sessions.Saved{}, nil
	}
	session, err := sessions.Store{Dir: f.Sessions, Policy: f.Policy}.Load(name)
	if err == nil && session.Lapsed() {
		return session, session.Expired("all its cookies are past their date")
	}
	return session, err
}

// checkSession fails if the session's own site met it with a sign-in wall.
func checkSession(session sessions.Saved, asked string, verdict health.Verdict) error {
	if verdict.Health != health.LoginWall || !session.Covers(asked) || health.IsSignInAddress(asked) {
		return nil
	}
	return session.Expired(asked + " asks to sign in (" + strings.Join(verdict.Reasons, "; ") + ")")
}
