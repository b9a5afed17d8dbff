package secrets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	bindingsVersion = 1
	longestKey      = 100
)

// Bindings holds, for each key, the only origins where its secret may be entered.
type Bindings map[string][]string

type bindingsFile struct {
	Version int      `json:"version"`
	Secrets Bindings `json:"secrets"`
}

// ReadBindings reads the owner's file. A missing one binds nothing.
func ReadBindings(path string) (Bindings, error) {
	data, err := readLimited(os.OpenFile, path)
	if errors.Is(err, fs.ErrNotExist) {
		return Bindings{}, nil
	}
	var bindings Bindings
	if err == nil {
		bindings, err = parseBindings(data)
	}
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the bindings in %s cannot be used: %v", path, err).
			Then("The user must correct that file, or delete it and run skiff secret bind again.").Because(err)
	}
	return bindings, nil
}

func parseBindings(data []byte) (Bindings, error) {
	text, err := plaintext.Whole(data)
	if err != nil {
		return nil, err
	}
	var file bindingsFile
	switch err := json.Unmarshal([]byte(text), &file); {
	case file.Version > bindingsVersion:
		return nil, fmt.Errorf("it has version %d, and this skiff reads version %d", file.Version, bindingsVersion)
	case err != nil:
		return nil, err
	}
	bindings := Bindings{}
	for key, origins := range file.Secrets {
		if err := bindings.Bind(key, origins); err != nil {
			return nil, err
		}
	}
	return bindings, nil
}

// EditBindings applies change to the owner's file, one editor at a time. If it fails, the file stays as it was.
func EditBindings(path string, change func(Bindings) error) (Bindings, error) {
	unwritable := func(err error) error {
		return fault.New(fault.Permission, "cannot write %s: %v", path, err).Then("Set SKIFF_HOME to a folder that you can write.").Because(err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, unwritable(err)
	}
	defer lock.Close()

	bindings, err := ReadBindings(path)
	if err == nil {
		err = change(bindings)
	}
	if err != nil {
		return nil, err
	}
	data, _ := json.MarshalIndent(bindingsFile{bindingsVersion, bindings}, "", "  ") // strings always encode
	if err := security.WriteOwn(path, append(data, '\n')); err != nil {
		return nil, unwritable(err)
	}
	return bindings, nil
}

// Bind adds origins to those of key.
func (b Bindings) Bind(key string, addresses []string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	origins, err := exactOrigins(addresses)
	if err == nil && len(origins) > 0 {
		b[key] = slices.Compact(slices.Sorted(slices.Values(append(origins, b[key]...))))
	}
	return err
}

// Unbind takes origins from key, or all of them if none is given.
func (b Bindings) Unbind(key string, addresses []string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	origins, err := exactOrigins(addresses)
	if err != nil {
		return err
	}
	if b[key] == nil {
		return fault.New(fault.NotFound, "%s is not bound", key).Then("Run skiff secret list.")
	}
	for _, origin := range origins {
		if !slices.Contains(b[key], origin) {
			return fault.New(fault.NotFound, "%s is not bound to %s", key, origin).Then("Run skiff secret list.")
		}
	}
	b[key] = slices.DeleteFunc(b[key], func(bound string) bool { return len(origins) == 0 || slices.Contains(origins, bound) })
	if len(b[key]) == 0 {
		delete(b, key)
	}
	return nil
}

// exactOrigins does not quote a bad address, which may be a value typed in the wrong place.
func exactOrigins(addresses []string) ([]string, error) {
	origins := make([]string, len(addresses))
	for i, address := range addresses {
		var ok bool
		if origins[i], ok = security.ExactOrigin(address); !ok {
			return nil, fault.New(fault.InvalidArgument, "origin %d is not a web origin", i+1).
				Then("Write each in full and without wildcards, as in https://shop.example or http://localhost:3000.")
		}
	}
	return origins, nil
}

// checkKey does not quote a bad key either.
func checkKey(key string) error {
	if key == "" || len(key) > longestKey || strings.TrimFunc(key, isKeyRune) != "" {
		return fault.New(fault.InvalidArgument, "a secret's key is up to %d letters, digits and _ . -", longestKey).
			Then("Give the name that stands before = in the .env file, such as SHOP_PASSWORD, and never the value.")
	}
	return nil
}
