package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Origin is the storage of one scheme, host and port.
type Origin struct {
	Origin       string     `json:"origin"`
	LocalStorage []Item     `json:"localStorage"`
	IndexedDB    []Database `json:"indexedDB,omitempty"`
	// SessionStorage is skiff's own member, which Playwright passes over.
	SessionStorage []Item `json:"sessionStorage,omitempty"`
	// OPFS holds the origin's private files. It is read only so that their loss can be reported.
	OPFS []struct{} `json:"opfs,omitempty"`
}

// Item is one key of localStorage or sessionStorage. Both fields stay JSON strings, because
// pages that compress their data store lone surrogates, which a Go string would lose.
type Item struct {
	Name  json.RawMessage `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Database is one database of IndexedDB. Only the browser looks inside its stores.
type Database struct {
	Name    string          `json:"name"`
	Version json.Number     `json:"version"`
	Stores  json.RawMessage `json:"stores"`
}

// IsEmpty reports whether the origin has stored nothing.
func (o Origin) IsEmpty() bool {
	return len(o.LocalStorage)+len(o.IndexedDB)+len(o.SessionStorage) == 0
}

// IndexOf returns the place of origin in origins, or -1.
func IndexOf(origins []Origin, origin string) int {
	return slices.IndexFunc(origins, func(o Origin) bool { return o.Origin == origin })
}

// AddSessionStorage adds the items whose names the origin does not have yet.
func (o *Origin) AddSessionStorage(items []Item) {
	taken := map[string]bool{}
	for _, item := range o.SessionStorage {
		taken[string(item.Name)] = true
	}
	for _, item := range items {
		if !taken[string(item.Name)] {
			o.SessionStorage = append(o.SessionStorage, item)
		}
	}
	if o.LocalStorage == nil {
		o.LocalStorage = []Item{} // Playwright insists on the list
	}
}

func (o *Origin) normalize() error {
	origin := OriginOf(strings.TrimSpace(o.Origin))
	if origin == "" {
		return fmt.Errorf("has origin %.100q, which is not like https://example.org", o.Origin)
	}
	if o.LocalStorage == nil && o.IndexedDB == nil && o.SessionStorage == nil {
		return errors.New("has no localStorage list")
	}
	o.Origin = origin
	if err := checkItems("localStorage", o.LocalStorage); err != nil {
		return err
	}
	return checkItems("sessionStorage", o.SessionStorage)
}

func checkItems(member string, items []Item) error {
	for i, item := range items {
		if !bytes.HasPrefix(item.Name, []byte(`"`)) || !bytes.HasPrefix(item.Value, []byte(`"`)) {
			return fmt.Errorf("needs a string for both name and value in %s[%d]", member, i)
		}
	}
	return nil
}
