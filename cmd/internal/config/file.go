package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	fileVersion  = "1"
	maxFileBytes = 1 << 20
)

// file is a config file: a JSON object whose keys are the names of flags.
type file struct {
	path        string
	inHome      bool
	inWorkspace bool
	values      map[string]json.RawMessage
	profiles    json.RawMessage // the one key that is no flag
}

func readFile(path string, required bool) (file, error) {
	f := file{path: path}
	source, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && !required {
		return f, nil
	}
	if err != nil {
		return f, f.invalid("%v", errors.Unwrap(err))
	}
	defer source.Close()
	err = f.parse(source)
	return f, err
}

func (f *file) parse(source io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	switch {
	case err != nil:
		return f.invalid("%v", err)
	case len(data) > maxFileBytes:
		return f.invalid("it is over 1 MiB")
	}
	text, err := plaintext.Whole(data)
	switch {
	case err != nil:
		return f.invalid("%v; save it as UTF-8", err)
	case strings.TrimSpace(text) == "":
		return nil
	}
	err = json.Unmarshal([]byte(text), &f.values)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return f.invalid("line %d is not JSON: %v", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if err != nil {
		return f.invalid("it must hold one JSON object")
	}
	if version, ok := f.values["version"]; ok && wholeNumber(strings.Trim(string(version), `"`)) != fileVersion {
		return f.invalid("it has version %s, and this skiff reads version %s", version, fileVersion)
	}
	delete(f.values, "version")
	for key, value := range f.values {
		if fold(key) == profilesKey {
			f.profiles = value
			delete(f.values, key)
		}
	}
	return nil
}

func (f *file) invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, "config file %s: %s", f.path, fmt.Sprintf(format, args...)).
		Then(`Correct the file. Its keys are the flags of skiff --help, as in {"headless": true}.`)
}

// apply takes from f the settings of one scope that no stronger source has given.
func (l *loader) apply(f file, only scope) error {
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		i := slices.IndexFunc(l.settings, func(s setting) bool { return fold(s.name) == fold(key) })
		if i < 0 {
			return f.invalid("there is no setting %q", key)
		}
		s := l.settings[i]
		if s.scope == noFile || s.scope == ownerFile && f.inWorkspace {
			return f.invalid("%s cannot be set here; use --%s", key, s.name)
		}
		value := f.text(s, f.values[key])
		if s.scope != only || l.given[s.name] || value == "" {
			continue
		}
		if err := s.value.Set(value); err != nil {
			return f.invalid("%s: %v", key, err)
		}
		l.given[s.name], l.config.standing[s.name] = true, f.inHome
	}
	return nil
}

// text returns a value as a flag would give it. Relative paths start at the file's folder.
func (f *file) text(s setting, raw json.RawMessage) string {
	_, isPath := s.value.(*path)
	if paths, ok := s.value.(*list); ok && paths.paths {
		isPath = true
	}
	anchor := func(item string) string {
		if isPath && item != "" {
			return anchored(filepath.Dir(f.path), item)
		}
		return item
	}

	var one string
	if json.Unmarshal(raw, &one) == nil {
		return anchor(strings.TrimSpace(one))
	}
	var many []string
	if json.Unmarshal(raw, &many) == nil {
		for i := range many {
			many[i] = anchor(strings.TrimSpace(many[i]))
		}
		raw, _ = json.Marshal(many) // strings always encode
	}
	return string(raw)
}

// anchored returns a path that, if it is relative, starts at base.
func anchored(base, name string) string {
	if filepath.IsAbs(expandHome(name)) {
		return name
	}
	return filepath.Join(base, name)
}

// fold makes read-only, read_only and readOnly one key.
func fold(key string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(key))
}
