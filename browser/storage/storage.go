// Package storage reads and writes saved sessions in Playwright's storageState
// format: cookies, the storage of each origin, and passkeys. It also reads the cookie files of other tools.
package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	// Version is the version of the format. Playwright writes none, which means 1.
	Version = 1
	// MaxBytes bounds a file. An origin may hold about 5 MiB.
	MaxBytes = 32 << 20
	// MaxOrigins bounds the origins of a file, each of which costs a page load.
	MaxOrigins = 1000
	// MaxCookies is more than a browser keeps.
	MaxCookies = 10_000
)

// State is a saved session.
type State struct {
	Cookies  []Cookie  `json:"cookies"`
	Origins  []Origin  `json:"origins"`
	Passkeys []Passkey `json:"credentials,omitempty"`
}

// Encode returns the state as a file holds it.
func (s State) Encode() ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(State{append([]Cookie{}, s.Cookies...), append([]Origin{}, s.Origins...), s.Passkeys}) // never null
	return file.Bytes(), err
}

// ShedDatabases drops the largest IndexedDB databases until a file can hold the state, and names them.
// They are what grows without bound, as a cache does, and a sign-in is small.
func (s *State) ShedDatabases() (dropped []string) {
	const room = MaxBytes - 1<<20 // a saved session adds members of its own
	for {
		var largest *Origin
		at := 0
		for i, o := range s.Origins {
			for j, database := range o.IndexedDB {
				if largest == nil || len(database.Stores) > len(largest.IndexedDB[at].Stores) {
					largest, at = &s.Origins[i], j
				}
			}
		}
		if largest == nil {
			return dropped
		}
		if file, _ := s.Encode(); len(file) <= room {
			return dropped
		}
		dropped = append(dropped, fmt.Sprintf("the IndexedDB database %.80q of %s: it is too large", largest.IndexedDB[at].Name, largest.Origin))
		largest.IndexedDB = slices.Delete(largest.IndexedDB, at, at+1)
	}
}

// Parse reads the text of a file. Its error names the first thing that is wrong.
func Parse(text string) (State, error) {
	state, err := parse(text)
	if err != nil {
		return State{}, fault.New(fault.InvalidArgument, "the file is not a usable storage state: %v", err).
			Then("Correct it, or use one from browser_export_storage_state or Playwright, a JSON list of cookies or a cookies.txt. " +
				"Nothing was changed.").Because(err)
	}
	return state, nil
}

func parse(text string) (State, error) {
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return State{}, errors.New("it is empty")
	case trimmed[0] == '[':
		text = `{"cookies":` + text + "}"
	case trimmed[0] != '{':
		cookies, err := parseCookiesTxt(text)
		if err == nil && len(cookies) == 0 {
			err = errors.New("it holds only comments")
		}
		return State{Cookies: cookies}, err
	}
	if err := plaintext.Check(text); err != nil {
		return State{}, err
	}
	if err := checkOutline(text); err != nil {
		return State{}, err
	}
	var file State
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return State{}, explain(text, err)
	}
	for i := range file.Cookies {
		if err := file.Cookies[i].Normalize(); err != nil {
			return State{}, fmt.Errorf("cookies[%d] %w", i, err)
		}
	}
	for i := range file.Origins {
		if err := file.Origins[i].normalize(); err != nil {
			return State{}, fmt.Errorf("origins[%d] %w", i, err)
		}
	}
	for i := range file.Passkeys {
		if err := file.Passkeys[i].Normalize(); err != nil {
			return State{}, fmt.Errorf("credentials[%d] %w", i, err)
		}
	}
	return file, nil
}

// checkOutline checks the version and the counts, which takes no memory for each cookie or origin.
func checkOutline(text string) error {
	var outline struct {
		Version  int        `json:"version"`
		Cookies  []struct{} `json:"cookies"`
		Origins  []struct{} `json:"origins"`
		Passkeys []struct{} `json:"credentials"`
	}
	switch err := json.Unmarshal([]byte(text), &outline); {
	case outline.Version > Version:
		return fmt.Errorf("it has version %d, and this skiff reads version %d", outline.Version, Version)
	case err != nil:
		return explain(text, err)
	case outline.Cookies == nil && outline.Origins == nil:
		return errors.New("it has neither cookies nor origins")
	case len(outline.Cookies) > MaxCookies || len(outline.Origins) > MaxOrigins:
		return fmt.Errorf("it has more than %d cookies or %d origins", MaxCookies, MaxOrigins)
	case len(outline.Passkeys) > MaxPasskeys:
		return fmt.Errorf("it has more than %d credentials", MaxPasskeys)
	}
	return nil
}

// explain words a decoding error without quoting values, which are secrets.
func explain(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		return fmt.Errorf("%s cannot be a JSON %s", mismatch.Field, kind)
	}
	return err
}

// OriginOf returns the origin of an http or https URL as a browser writes it, and "" for anything else.
func OriginOf(address string) string {
	if origin, _, _ := security.SplitURL(address); origin.IsWeb() {
		return origin.String()
	}
	return ""
}
