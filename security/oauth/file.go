package oauth

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	fileVersion = 1
	keyBytes    = 32
)

// saved is what survives a restart.
type saved struct {
	Version  int              `json:"version"`
	Key      []byte           `json:"key"`
	Accounts map[string]int64 `json:"accounts"` // GitHub's id for each login that has signed in
	Grants   []grant          `json:"grants"`
}

func (s saved) without(id string) saved {
	s.Grants = slices.DeleteFunc(slices.Clone(s.Grants), func(g grant) bool { return g.ID == id })
	return s
}

// openStore forgets for good whatever belongs to another audience or to a login that is no longer listed.
func openStore(file, audience string, listed func(login string) bool) (*store, error) {
	state, err := readSaved(file)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s cannot be read: %v", file, err).
			Then("Restore it, or remove it and have everyone add the connector again.").Because(err)
	}
	state.Grants = slices.DeleteFunc(state.Grants, func(g grant) bool { return g.Audience != audience || !listed(g.Login) })
	maps.DeleteFunc(state.Accounts, func(login string, _ int64) bool { return !listed(login) })
	s := &store{file: file, audience: audience}
	if err := s.commit(state); err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s cannot be written: %v", file, err).
			Then("Set SKIFF_HOME to a writable folder.").Because(err)
	}
	return s, nil
}

func readSaved(file string) (saved, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		key := make([]byte, keyBytes)
		_, err := rand.Read(key)
		return saved{Version: fileVersion, Key: key}, err
	}
	var state saved
	if err == nil { // an owner may have taken a grant out with any editor
		err = json.Unmarshal([]byte(plaintext.Decode(data)), &state)
	}
	switch {
	case err != nil:
	case state.Version != fileVersion:
		err = fmt.Errorf("it has version %d, and this skiff reads version %d", state.Version, fileVersion)
	case len(state.Key) != keyBytes:
		err = errors.New("its key is damaged")
	}
	return state, err
}

// commit makes next the state, once it is on disk. The caller holds the lock.
func (s *store) commit(next saved) error {
	data, err := json.MarshalIndent(next, "", "\t")
	if err == nil {
		err = security.WriteOwn(s.file, append(data, '\n'))
	}
	if err == nil {
		s.saved = next
	}
	return err
}

var errOtherAccount = errors.New("the login belonged to another account when it first signed in")

// recognize ties a login to the first account seen with it, since GitHub gives an abandoned name to whoever asks.
func (s *store) recognize(who account) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id, known := s.saved.Accounts[who.Login]; known {
		if id != who.ID {
			return errOtherAccount
		}
		return nil
	}
	next := s.saved
	next.Accounts = map[string]int64{who.Login: who.ID}
	maps.Copy(next.Accounts, s.saved.Accounts)
	return s.commit(next)
}
