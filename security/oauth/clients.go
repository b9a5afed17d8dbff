package oauth

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/go-oauth2/oauth2/v4"
	oautherrors "github.com/go-oauth2/oauth2/v4/errors"
	"github.com/go-oauth2/oauth2/v4/models"
)

const (
	// noSecret is how every client authenticates. Anyone may register, so a secret would prove nothing that PKCE does not.
	noSecret = "none"

	maxNameRunes     = 60
	maxClientIDBytes = 1200

	// publicSchemes are no application's own: a browser runs or shows them, or they lead off the device.
	publicSchemes = `javascript vbscript data blob file filesystem about view jar content intent android isolated
		chrome devtools edge microsoft brave opera vivaldi moz resource safari x ms googlechrome googlechromes
		http https ws wss ftp ftps sftp ssh telnet smb gopher ldap mailto tel sms`
)

// A client is a registration. Sealed, it is the client's id.
type client struct {
	Name      string   `json:"n"`
	Redirects []string `json:"r"`
	Serial    string   `json:"s"` // tells like registrations apart
}

// metadata is what RFC 7591 has a client say of itself, as far as it matters here.
type metadata struct {
	Name      string   `json:"client_name,omitempty"`
	Redirects []string `json:"redirect_uris"`
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	var asked metadata
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		writeError(w, "invalid_client_metadata", "Send a JSON object of at most 16 KiB, with redirect_uris as a list.")
		return
	}
	if len(asked.Redirects) == 0 || slices.ContainsFunc(asked.Redirects, isUnfitRedirect) {
		writeError(w, "invalid_redirect_uri",
			"Give redirect_uris in ASCII that use https, http on loopback or an application's own scheme, with no fragment or user name.")
		return
	}
	asked.Name = plainName(asked.Name)
	id := s.sealer.seal(forClient, client{asked.Name, asked.Redirects, rand.Text()[:12]})
	if len(id) > maxClientIDBytes {
		writeError(w, "invalid_redirect_uri", "Give fewer or shorter redirect_uris: about 700 bytes in all.")
		return
	}
	writeJSON(w, http.StatusCreated, struct {
		metadata
		ID        string   `json:"client_id"`
		Auth      string   `json:"token_endpoint_auth_method"`
		Grants    []string `json:"grant_types"`
		Responses []string `json:"response_types"`
	}{asked, id, noSecret, grantTypes(), []string{"code"}})
}

// isUnfitRedirect also refuses what could make the consent page show one host while a browser goes to another.
func isUnfitRedirect(address string) bool {
	u, err := url.Parse(address)
	odd := func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' || r == '#' }
	if err != nil || u.User != nil || strings.ContainsFunc(address+u.Host, odd) {
		return true
	}
	return !isSecure(u) && !isPrivateUse(u)
}

// isPrivateUse reports whether u leads to an application on the person's device, as RFC 8252 section 7.1 has it.
// That asks for a reversed domain name as the scheme, but Cursor and VS Code use plain words.
func isPrivateUse(u *url.URL) bool {
	family, _, _ := strings.Cut(u.Scheme, "-") // as in chrome-extension
	wraps := u.Opaque != ""                    // as view-source: does, or holds a script or a document
	handledByPage := strings.HasPrefix(u.Scheme, "web+") || strings.HasPrefix(u.Scheme, "ext+")
	return u.Scheme != "" && !wraps && !handledByPage && !slices.Contains(strings.Fields(publicSchemes), family)
}

// destination names where an address leads, for the consent page. An application's host is whatever it likes.
func destination(u *url.URL) string {
	if isPrivateUse(u) {
		return "The application on this device that opens " + u.Scheme + ": links"
	}
	return u.Host
}

// plainName drops invisible characters, with which a name could reorder the text around it.
func plainName(name string) string {
	runes := slices.DeleteFunc([]rune(strings.Join(strings.Fields(name), " ")), func(r rune) bool { return !unicode.IsGraphic(r) })
	return string(runes[:min(len(runes), maxNameRunes)])
}

// mayReturnTo matches exactly, but for the port on loopback, which a desktop client picks anew each time (RFC 8252).
func (c client) mayReturnTo(address string) bool {
	return !isUnfitRedirect(address) && slices.ContainsFunc(c.Redirects, func(own string) bool { return anyPort(own) == anyPort(address) })
}

func anyPort(address string) string {
	u, err := url.Parse(address)
	if err != nil || !isLoopback(u) {
		return address
	}
	u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	return u.String()
}

// clients is the library's view of the registrations.
type clients struct{ sealer sealer }

func (c clients) GetByID(_ context.Context, id string) (oauth2.ClientInfo, error) {
	if !c.sealer.open(forClient, id, new(client)) {
		return nil, oautherrors.ErrInvalidClient
	}
	return &models.Client{ID: id, Public: true}, nil
}
