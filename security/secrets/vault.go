// Package secrets reads the values that the owner has bound to origins, and
// masks them, and what was typed into secret fields, in whatever skiff says. A key that is not bound is never kept.
package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	maxFileBytes = 1 << 20
	// A card's code has three digits. A shorter value is too many other things to mask.
	shortestValue = 3
	maxValueBytes = 16 << 10
)

// ErrUnbound is the cause when an origin may not have a secret.
var ErrUnbound = errors.New("the secret is not bound to the origin")

// Files are the owner's own. The zero value binds nothing.
type Files struct {
	Bindings string
	Values   string   // read after the workspace's .env
	Lent     []Secret // found before any in a file; see Lend
}

// Secret is a bound key's value. Formatting it gives only the key.
type Secret struct {
	Key     string
	Source  string // the file that holds it
	Use     Use
	value   string
	origins []string
}

func (s Secret) String() string { return placeholder(s.Key) }

// Reveal returns what to enter into a field, if origin is one that may have it: the value, or a seed's current code.
func (s Secret) Reveal(origin string) (string, error) {
	switch {
	case s.Use.isSent():
		return "", fault.New(fault.Permission, "%s is bound as %s, so it goes with requests and never into a field", s.Key, s.Use).
			Then("Just open the page. For a field, ask the user to bind another key.").Because(ErrUnbound)
	case !slices.Contains(s.origins, origin):
		return "", s.refusal(origin)
	case s.Use != AsTOTP:
		return s.value, nil
	}
	generator, err := parseTOTP(s.value)
	if err != nil {
		return "", s.unfit(err)
	}
	return generator.code(time.Now()), nil
}

func (s Secret) unfit(err error) error {
	return fault.New(fault.InvalidArgument, "%s in %s cannot serve as %s: %v", s.Key, s.Source, s.Use, err).Then("Ask the user to correct it.")
}

func (s Secret) refusal(origin string) error {
	refusal := fault.New(fault.Permission, "%s is bound to %s, and this field is on %s, so nothing was entered",
		s.Key, strings.Join(s.origins, ", "), origin).Because(ErrUnbound)
	if !strings.HasPrefix(origin, "http") {
		return refusal.Then("No secret can go into a local file or a sandboxed frame. Open the site's own page.")
	}
	return refusal.Then("Check that this is the right site. If so, ask the user to run: skiff secret bind %s %s", s.Key, origin)
}

// Vault follows the files as they change. It is safe for concurrent use.
type Vault struct {
	files     Files
	workspace string

	mu     sync.Mutex
	stamps stamps // when the files were last read
	mask   *Mask  // only grows: a page may still show a value that was since changed or unbound
}

// NewVault returns a vault that has read nothing yet.
func NewVault(workspace string, files Files) *Vault {
	return &Vault{files: files, workspace: workspace}
}

// Lookup returns a bound key's secret. envFile, if set, is a file in the workspace to read in place of its .env.
func (v *Vault) Lookup(key, envFile string) (Secret, error) {
	if err := checkKey(key); err != nil {
		return Secret{}, err
	}
	bindings, err := ReadBindings(v.files.Bindings)
	binding, isBound := bindings[key]
	if secret, ok := v.lent(key, binding.Use); ok {
		return secret, nil
	}
	if err != nil {
		return Secret{}, err
	}
	if !isBound {
		return Secret{}, fault.New(fault.Permission, "%s is not bound to any site", key).
			Then("Ask the user to put %s=... in %s and run: skiff secret bind %[1]s ORIGIN", key, v.files.Values)
	}
	return v.valueOf(key, binding, envFile)
}

func (v *Vault) valueOf(key string, binding Binding, envFile string) (Secret, error) {
	var searched []string
	for _, from := range v.sources(envFile) {
		file := from.read(func(k string) bool { return k == key })
		value := file.values[key]
		switch {
		case errors.Is(file.err, fs.ErrNotExist) && !from.named:
		case file.err != nil:
			return Secret{}, from.refusal(file.err)
		case value == "":
		case !maskable(value):
			return Secret{}, fault.New(fault.InvalidArgument, "%s in %s cannot be masked: a value must have from %d characters to %d KiB",
				key, from.path, shortestValue, maxValueBytes>>10).
				Then("Ask the user to enter it by hand.")
		default:
			return v.admit(Secret{Key: key, Source: from.path, Use: binding.Use.of(value), value: value, origins: binding.Origins})
		}
		if file.skipped > 0 {
			from.path += fmt.Sprintf(" (whose line %d %s)", file.skipped, notAssignment)
		}
		searched = append(searched, from.path)
	}
	return Secret{}, fault.New(fault.NotFound, "%s has no value in %s", key, strings.Join(searched, " or ")).
		Then("Ask the user to add the line %s=... to one of them.", key)
}

// admit masks a secret from now on, and checks that its value suits its use.
func (v *Vault) admit(secret Secret) (Secret, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.mask = v.mask.withSecret(secret.Key, secret.value, secret.Use)
	if err := secret.Use.check(secret.value); err != nil {
		return Secret{}, secret.unfit(err)
	}
	return secret, nil
}

func maskable(value string) bool {
	return utf8.RuneCountInString(strings.TrimSpace(value)) >= shortestValue && len(value) <= maxValueBytes
}

// Mask returns what hides every bound value, or nil if there has been none. Without bindings it costs one stat.
func (v *Vault) Mask() *Mask {
	v.mu.Lock()
	defer v.mu.Unlock()
	now := v.stat()
	if now.equal(v.stamps) {
		return v.mask
	}
	v.stamps = now
	// A fault in a file is reported by Lookup, and no secret of that file is entered until it is mended.
	bindings, _ := ReadBindings(v.files.Bindings)
	if len(bindings) == 0 {
		return v.mask
	}
	for _, from := range v.sources("") {
		for key, value := range from.read(func(key string) bool { return bindings[key].Origins != nil }).values {
			v.mask = v.mask.withSecret(key, value, bindings[key].Use)
		}
	}
	return v.mask
}

// stamps are those of the bindings and the two sources. Each is nil if there are no bindings, or no such file.
type stamps [3]fs.FileInfo

func (v *Vault) stat() (now stamps) {
	if now[0], _ = os.Stat(v.files.Bindings); now[0] != nil {
		for i, from := range v.sources("") {
			now[1+i], _ = os.Stat(from.path)
		}
	}
	return now
}

func (s stamps) equal(other stamps) bool { return slices.EqualFunc(s[:], other[:], unchanged) }

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// A source is a file that may hold values.
type source struct {
	path      string
	named     bool // by a call, so it must exist and lie in the workspace
	workspace string
}

func (v *Vault) sources(envFile string) []source {
	project := source{path: filepath.Clean(envFile), named: envFile != "", workspace: v.workspace}
	if !filepath.IsAbs(envFile) {
		project.path = filepath.Join(v.workspace, cmp.Or(envFile, ".env"))
	}
	return []source{project, {path: v.files.Values}}
}

var errOutside = errors.New("it is outside the workspace, or is a link that leads out of it")

func (s source) read(wanted func(key string) bool) dotenv {
	open := os.OpenFile
	if s.named {
		open = s.openInWorkspace
	}
	data, err := readLimited(open, s.path)
	if err != nil {
		return dotenv{err: err}
	}
	return parseDotenv(data, wanted)
}

func (s source) openInWorkspace(path string, flag int, mode fs.FileMode) (*os.File, error) {
	name, err := filepath.Rel(s.workspace, path)
	if err != nil || !filepath.IsLocal(name) {
		return nil, errOutside
	}
	root, err := os.OpenRoot(s.workspace)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, flag, mode)
	if _, bySystem := errors.AsType[syscall.Errno](err); err != nil && !bySystem {
		return nil, errOutside
	}
	return file, err
}

func (s source) refusal(err error) error {
	switch {
	case errors.Is(err, errOutside):
		return fault.New(fault.Permission, "%s cannot be used: %v", s.path, err).Then("Name a file inside %s.", s.workspace)
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.NotFound, "%s does not exist", s.path).Then("Check envFile, or leave it out for the workspace's .env.")
	}
	return fault.New(fault.InvalidArgument, "%s cannot be read: %v", s.path, err).
		Then("Ask the user to correct it: UTF-8 lines of KEY=value, with single quotes around an unusual value.").Because(err)
}

// readLimited reads an ordinary file. A folder, as a Python environment named .env is, counts as no file.
func readLimited(open func(string, int, fs.FileMode) (*os.File, error), path string) ([]byte, error) {
	file, err := open(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe would block the open for ever
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fs.ErrNotExist
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	return data, err
}
