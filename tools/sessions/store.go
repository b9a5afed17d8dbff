// Package sessions keeps saved sign-ins by name, for every tool that takes a session.
package sessions

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const extension = ".json"

// Store is the folder of saved sessions.
type Store struct {
	Dir    string
	Policy *security.Policy
}

// Saved is a storage state, and what is known of how it was made.
type Saved struct {
	Name   string // or the path that a call gave
	State  storage.State
	Digest string // changes with the file
	Login  Login  // zero for a file that session_login did not write
}

// Login is the member that skiff adds to a storage state.
type Login struct {
	URL      string    `json:"url"`      // where signing in starts
	CheckURL string    `json:"checkUrl"` // a page that shows whether the session works
	SavedAt  time.Time `json:"savedAt"`
}

func isName(text string) bool {
	return text == security.SafeName(text) && !strings.EqualFold(filepath.Ext(text), extension)
}

// CheckName refuses what could not name a file of the store.
func CheckName(name string) error {
	if !isName(name) {
		return fault.New(fault.InvalidArgument, "a session's name is a plain word, with no folder or %s", extension).
			Then("Use a name such as shop.")
	}
	return nil
}

// Load takes a plain name for one of the store's own, and anything else for a path under the policy.
func (s Store) Load(name string) (Saved, error) {
	data, err := s.read(name)
	if err != nil {
		return Saved{}, err
	}
	text := plaintext.Decode(data)
	sum := sha256.Sum256(data)
	session := Saved{Name: name, Digest: string(sum[:])}
	if session.State, err = storage.Parse(text); err != nil {
		return Saved{}, err
	}
	var added struct {
		Login Login `json:"login"`
	}
	if json.Unmarshal([]byte(text), &added) == nil {
		session.Login = added.Login
	}
	return session, nil
}

func (s Store) read(name string) ([]byte, error) {
	if !isName(name) {
		path, err := s.Policy.Readable(name)
		if err != nil {
			return nil, err
		}
		return path.ReadFile(storage.MaxBytes)
	}
	file, err := os.OpenInRoot(s.Dir, name+extension)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "there is no saved session named %q", name).
			Then("Save one with session_login (toolset auth), or pass the path of a file from browser_export_storage_state.")
	} else if err != nil {
		return nil, fault.New(fault.Permission, "the session %q cannot be read", name).Then("Ask the user to save it again.").Because(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, storage.MaxBytes))
}

// Save creates or replaces a session. A failure leaves the old one in place.
func (s Store) Save(session Saved) error {
	if err := CheckName(session.Name); err != nil {
		return err
	}
	cookies := append([]storage.Cookie{}, session.State.Cookies...)
	data, err := json.MarshalIndent(struct {
		Version  int               `json:"version"`
		Login    Login             `json:"login"`
		Cookies  []storage.Cookie  `json:"cookies"`
		Origins  []storage.Origin  `json:"origins"`
		Passkeys []storage.Passkey `json:"credentials,omitempty"`
	}{storage.Version, session.Login, cookies, append([]storage.Origin{}, session.State.Origins...), session.State.Passkeys}, "", "  ")
	if err != nil {
		return err
	}
	if len(data) > storage.MaxBytes {
		return fault.New(fault.Unsupported, "the session is over %d MiB", storage.MaxBytes>>20).
			Then("Call browser_launch with a userDataDir, and sign in there.")
	}
	if err := security.WriteOwn(filepath.Join(s.Dir, session.Name+extension), data); err != nil {
		return fault.New(fault.Permission, "the session cannot be saved: %v", err).Then("Ask the user to make %s writable.", s.Dir).Because(err)
	}
	return nil
}

// Names lists the store's sessions in order.
func (s Store) Names() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Permission, "the sessions cannot be listed: %v", err).
			Then("Ask the user to make %s readable.", s.Dir).Because(err)
	}
	var names []string
	for _, entry := range entries {
		if name, found := strings.CutSuffix(entry.Name(), extension); found && isName(name) && !entry.IsDir() {
			names = append(names, name)
		}
	}
	return names, nil
}

// Lapsed reports whether the session held only cookies, and all have expired.
func (s Saved) Lapsed() bool {
	live := func(c storage.Cookie) bool { return !c.Expired(time.Now()) }
	return len(s.State.Origins) == 0 && len(s.State.Cookies) > 0 && !slices.ContainsFunc(s.State.Cookies, live)
}

// Covers reports whether the session holds anything for the host of address.
func (s Saved) Covers(address string) bool {
	site, _, _ := security.SplitURL(address)
	return slices.ContainsFunc(s.State.Cookies, func(c storage.Cookie) bool {
		return strings.HasSuffix("."+site.Host, "."+strings.TrimPrefix(c.Domain, "."))
	}) || slices.ContainsFunc(s.State.Origins, func(o storage.Origin) bool { return o.Origin == storage.OriginOf(address) })
}

// Expired returns the error for a session that no longer signs anyone in.
func (s Saved) Expired(evidence string) *fault.Error {
	expired := fault.New(fault.Permission, "the session %q has expired: %s", s.Name, evidence)
	if s.Login.URL == "" || !isName(s.Name) {
		return expired.Then("Sign in again, and save the session anew with session_login (toolset auth) or browser_export_storage_state.")
	}
	return expired.Then(`Call session_login {"name":%q,"url":%q} (toolset auth), `+
		"with credKeys or for the user to sign in, then repeat this call.", s.Name, s.Login.URL)
}

// Age returns how long ago one of the store's sessions was saved.
func (s Store) Age(session Saved) time.Duration {
	saved := session.Login.SavedAt
	if info, err := os.Stat(filepath.Join(s.Dir, session.Name+extension)); err == nil && saved.IsZero() {
		saved = info.ModTime()
	}
	return max(time.Since(saved), 0)
}
