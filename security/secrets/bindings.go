package secrets

import (
	"cmp"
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
	bindingsVersion = 2
	longestKey      = 100
)

// Bindings holds the binding of each key.
type Bindings map[string]Binding

// Binding is the only origins that may get a secret, and how they get it.
type Binding struct {
	Origins []string
	Use     Use
}

type bindingsFile struct {
	Version int                 `json:"version"`
	Secrets map[string][]string `json:"secrets"`
	As      map[string]Use      `json:"as,omitempty"`
}

// file has version 2 only if it needs it: a skiff that knew no uses would type a seed or a login into a page.
func (b Bindings) file() bindingsFile {
	file := bindingsFile{Version: 1, Secrets: map[string][]string{}, As: map[string]Use{}}
	for key, binding := range b {
		file.Secrets[key] = binding.Origins
		if binding.Use != AsText {
			file.Version, file.As[key] = bindingsVersion, binding.Use
		}
	}
	return file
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
		use, err := ParseUse(string(file.As[key]))
		if err == nil {
			err = bindings.Bind(key, origins, use)
		}
		if err != nil {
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
	data, _ := json.MarshalIndent(bindings.file(), "", "  ") // strings always encode
	if err := security.WriteOwn(path, append(data, '\n')); err != nil {
		return nil, unwritable(err)
	}
	return bindings, nil
}

// Bind adds origins to those of key. A key has one use, which AsText leaves as it is.
func (b Bindings) Bind(key string, addresses []string, use Use) error {
	if err := checkKey(key); err != nil {
		return err
	}
	origins, err := exactOrigins(addresses)
	if err != nil || len(origins) == 0 {
		return err
	}
	origins = slices.Compact(slices.Sorted(slices.Values(append(origins, b[key].Origins...))))
	use = cmp.Or(use, b[key].Use)
	for other, rival := range b {
		shared := slices.IndexFunc(origins, func(origin string) bool { return slices.Contains(rival.Origins, origin) })
		if other != key && shared >= 0 && use.Header() != "" && use == rival.Use {
			return fault.New(fault.InvalidArgument, "%s is already the header %s of %s", other, use.Header(), origins[shared]).
				Then("First run: skiff secret unbind %s %s", other, origins[shared])
		}
	}
	b[key] = Binding{origins, use}
	return nil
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
	binding, isBound := b[key]
	if !isBound {
		return fault.New(fault.NotFound, "%s is not bound", key).Then("Run skiff secret list.")
	}
	for _, origin := range origins {
		if !slices.Contains(binding.Origins, origin) {
			return fault.New(fault.NotFound, "%s is not bound to %s", key, origin).Then("Run skiff secret list.")
		}
	}
	binding.Origins = slices.DeleteFunc(binding.Origins, func(bound string) bool { return slices.Contains(origins, bound) })
	b[key] = binding
	if len(origins) == 0 || len(binding.Origins) == 0 {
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
