package fetch

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/browser/plain"
)

// A version tells whether a page has changed since it was read from its source. A caller keeps it as text.
type version struct {
	plain.Validators
	Digest string `json:"digest"` // of the body, for a server that has no validators
	Agent  string `json:"agent"`  // that asked, so that no browser need start to name its own
}

func versionOf(response plain.Response, agent string) version {
	sum := sha256.Sum256(response.Body)
	return version{response.Validators(), base64.RawURLEncoding.EncodeToString(sum[:16]), agent}
}

// parseVersion returns the zero version, which covers nothing, for text that is none or that another way of rendering gave.
func parseVersion(text string, mode Render) (v version) {
	if json.Unmarshal([]byte(text), &v) != nil || (v.Agent == plainAgent) != (mode == Never) {
		return version{}
	}
	return v
}

func (v version) String() string {
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(text)
}

// covers reports whether response, whose version is now, brings nothing new.
func (v version) covers(response plain.Response, now version) bool {
	return v.URL == response.URL && (response.Status == http.StatusNotModified || response.Status == http.StatusOK && v.Digest == now.Digest)
}
