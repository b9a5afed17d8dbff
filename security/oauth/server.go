// Package oauth is the authorization server of a public connector: the MCP
// authorization flow, with GitHub to say who is there.
//
// Nothing is stored for a stranger. A registration is sealed into the client's
// id, and a sign-in in progress into a form and a cookie. Only a listed login
// makes codes and grants.
package oauth

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-oauth2/oauth2/v4/server"

	"github.com/skiff/skiff/security"
)

// ResourcePath is where MCP is served, and so the audience of every token.
const ResourcePath = "/mcp"

// CallbackPath is where the GitHub OAuth app sends people back.
const CallbackPath = "/oauth/callback"

const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	registerPath         = "/oauth/register"
	authorizePath        = "/oauth/authorize"
	consentPath          = "/oauth/consent"
	tokenPath            = "/oauth/token"
	revokePath           = "/oauth/revoke"

	maxBodyBytes = 16 << 10
)

// Config is what the owner chose.
type Config struct {
	Origin string   // as ParseOrigin returns it
	Logins []string // the GitHub accounts that may sign in
	GitHub GitHub
	File   string       // keeps the sealing key and the grants
	Log    *slog.Logger // nil discards
}

// Server serves the flow and checks the tokens that it gave out.
type Server struct {
	config  Config
	sealer  sealer
	store   *store
	library *server.Server

	// exchanging makes the library's "look up, then remove" one step, so that a code or refresh token works once.
	exchanging sync.Mutex
	asking     chan struct{} // a slot for each conversation with GitHub
}

// New returns a server that honours the grants in config.File, less those of another origin or an unlisted login.
func New(config Config) (*Server, error) {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &Server{config: config, asking: make(chan struct{}, maxAsking)}
	var err error
	if s.store, err = openStore(config.File, s.resource(), s.listed); err != nil {
		return nil, err
	}
	s.sealer = sealer{s.store.saved.Key}
	s.library = s.newLibrary()
	return s, nil
}

// ParseOrigin returns the origin of a public URL, which may end in ResourcePath.
func ParseOrigin(address string) (string, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || !isSecure(u):
		return "", errors.New("it must be an https address, such as https://skiff.example.org")
	case u.User != nil || u.RawQuery+u.Fragment != "" || !slices.Contains([]string{"", ResourcePath}, strings.TrimSuffix(u.Path, "/")):
		return "", errors.New("it must be a host of its own, with no path")
	}
	origin, _, _ := security.SplitURL(address)
	return origin.String(), nil
}

// isSecure reports whether what is sent to u stays off the wire in the clear.
func isSecure(u *url.URL) bool { return u.Scheme == "https" && u.Hostname() != "" || isLoopback(u) }

func isLoopback(u *url.URL) bool {
	return u.Scheme == "http" && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// Routes returns the flow's handlers by http.ServeMux pattern. None needs a token.
func (s *Server) Routes() map[string]http.Handler {
	routes := map[string]http.Handler{}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET " + resourceMetadataPath:                s.describeResource,
		"GET " + resourceMetadataPath + ResourcePath: s.describeResource,
		"GET " + serverMetadataPath:                  s.describeServer,
		"POST " + registerPath:                       s.register,
		"GET " + authorizePath:                       s.authorize,
		"POST " + consentPath:                        s.consent,
		"GET " + CallbackPath:                        s.callback,
		"POST " + tokenPath:                          s.token,
		"POST " + revokePath:                         s.revoke,
	} {
		routes[pattern] = http.MaxBytesHandler(handler, maxBodyBytes)
	}
	return routes
}

// Challenge returns the WWW-Authenticate header that sends a client into the flow.
func (s *Server) Challenge() string {
	return `Bearer resource_metadata="` + s.config.Origin + resourceMetadataPath + ResourcePath + `"`
}

func (s *Server) resource() string { return s.config.Origin + ResourcePath }

// isAudience reports whether a request's resource parameters all name this server. Older clients send none.
func (s *Server) isAudience(resources []string) bool {
	return !slices.ContainsFunc(resources, func(resource string) bool {
		origin, err := ParseOrigin(resource)
		return err != nil || origin != s.config.Origin
	})
}

func (s *Server) listed(login string) bool {
	return slices.ContainsFunc(s.config.Logins, func(listed string) bool { return strings.ToLower(listed) == login })
}

func (s *Server) describeResource(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, struct {
		Resource string   `json:"resource"`
		Name     string   `json:"resource_name"`
		Servers  []string `json:"authorization_servers"`
		Methods  []string `json:"bearer_methods_supported"`
	}{s.resource(), "skiff", []string{s.config.Origin}, []string{"header"}})
}

func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) {
	origin := s.config.Origin
	writeJSON(w, http.StatusOK, struct {
		Issuer      string   `json:"issuer"`
		Authorize   string   `json:"authorization_endpoint"`
		Token       string   `json:"token_endpoint"`
		Register    string   `json:"registration_endpoint"`
		Revoke      string   `json:"revocation_endpoint"`
		Responses   []string `json:"response_types_supported"`
		Grants      []string `json:"grant_types_supported"`
		Challenges  []string `json:"code_challenge_methods_supported"`
		TokenAuth   []string `json:"token_endpoint_auth_methods_supported"`
		RevokeAuth  []string `json:"revocation_endpoint_auth_methods_supported"`
		NamesIssuer bool     `json:"authorization_response_iss_parameter_supported"`
	}{
		Issuer: origin, Authorize: origin + authorizePath, Token: origin + tokenPath,
		Register: origin + registerPath, Revoke: origin + revokePath,
		Responses: []string{"code"}, Grants: grantTypes(), Challenges: []string{"S256"},
		TokenAuth: []string{noSecret}, RevokeAuth: []string{noSecret}, NamesIssuer: true,
	})
}

func grantTypes() []string { return []string{"authorization_code", "refresh_token"} }

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

func writeError(w http.ResponseWriter, code, description string) {
	writeJSON(w, http.StatusBadRequest, struct {
		Code        string `json:"error"`
		Description string `json:"error_description"`
	}{code, description})
}
