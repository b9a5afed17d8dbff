package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/charmap"

	"github.com/skiff/skiff/browser/plain"
)

// A version tells whether a page has changed since it was read from its source. A caller keeps it as text.
type version struct {
	plain.Validators
	Digest string `json:"digest"` // of the body, for a server that has no validators
	Agent  string `json:"agent"`  // that asked, so that no browser need start to name its own
	Files  files  `json:"files"`
}

// files are the style sheets, scripts and data that a reading from source rests on: the digest of each, by its address.
// An empty digest is that of a request that cannot be repeated.
type files map[string]string

func digestOf(body []byte) string {
	sum := sha256.Sum256(bytes.TrimPrefix(body, []byte("\ufeff"))) // the browser reports a text without it
	return base64.RawURLEncoding.EncodeToString(sum[:16])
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

// covers reports whether response brings nothing new.
func (v version) covers(response plain.Response) bool {
	isSame := response.Status == http.StatusNotModified || response.Status == http.StatusOK && v.Digest == digestOf(response.Body)
	return v.URL == response.URL && isSame
}

// hasSameFiles reports whether a version names its files, and they are as they were.
func (v *visit) hasSameFiles(ctx context.Context, since version) bool {
	for _, address := range slices.Sorted(maps.Keys(since.Files)) {
		if since.Files[address] == "" || !slices.Contains(v.digestsOf(ctx, address), since.Files[address]) {
			return false
		}
	}
	return since.Files != nil
}

// digestsOf returns each digest that the browser may now give a file. A run asks for a file once.
func (v *visit) digestsOf(ctx context.Context, address string) []string {
	once, _ := v.Kinds.digests.LoadOrStore(address, sync.OnceValue(func() []string {
		response, err := v.get(ctx, address, plain.Validators{})
		if err != nil || response.Status >= http.StatusBadRequest {
			return []string{digestOf(nil), digestOf(response.Body)}
		}
		asLatin, _ := charmap.Windows1252.NewDecoder().Bytes(response.Body) // every byte has a character
		return []string{digestOf(response.Body), digestOf(asLatin)}
	}))
	digests, _ := once.(func() []string)
	return digests()
}
