package security

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// maxPathBytes is the longest path that Linux takes.
const maxPathBytes = 4096

// Readable checks that a call may read the file or folder name, which need not exist.
func (p *Policy) Readable(name string) (Readable, error) {
	at, err := p.check(name, false)
	return Readable{at}, err
}

// Writable checks that a call may write the file name, or into the folder name.
func (p *Policy) Writable(name string) (Writable, error) {
	at, err := p.check(name, true)
	return Writable{at, name != "" && os.IsPathSeparator(name[len(name)-1])}, err
}

// WritableIn is Writable for a tool that owns a folder of the workspace, which no other call may write.
func (p *Policy) WritableIn(folder, name string) (Writable, error) {
	dir := filepath.Join(p.workspace, folder)
	at, err := p.check(filepath.Join(dir, name), true, root{dir: dir, anchor: p.workspace, writable: true})
	return Writable{at, false}, err
}

// ReadableIn is Readable for the same tool.
func (p *Policy) ReadableIn(folder, name string) (Readable, error) {
	dir := filepath.Join(p.workspace, folder)
	at, err := p.check(filepath.Join(dir, name), false, root{dir: dir, anchor: p.workspace})
	return Readable{at}, err
}

func (p *Policy) check(name string, write bool, own ...root) (place, error) {
	switch {
	case p.noFiles:
		return place{}, errNoFiles()
	case strings.TrimSpace(name) == "":
		return place{}, fault.New(fault.InvalidArgument, "the path is empty").Then("Give a path such as %s.", p.example(write))
	case len(name) > maxPathBytes:
		return place{}, fault.New(fault.InvalidArgument, "the path is longer than %d bytes", maxPathBytes).Then("Use a shorter path.")
	case strings.ContainsRune(name, 0):
		return place{}, fault.New(fault.InvalidArgument, "the path holds a NUL character").Then("Remove it.")
	}
	asked := absolute(p.base, name)
	if p.onForeignShare(asked) {
		return place{}, p.outside(asked, write)
	}
	path := ResolveLinks(asked)
	if isDotenv(asked) || isDotenv(path) {
		return place{}, fault.New(fault.Permission, "%s is an environment file, which may hold secrets", asked).
			Then("Use another file. No setting allows this one.")
	}
	refusal := p.outside(asked, write)
	for _, r := range slices.Concat(p.roots, own, p.typedRoots(path, write)) {
		if write && !r.writable || !within(r.dir, path) {
			continue
		}
		if !p.isPrivate(r, path) {
			return place{policy: p, root: r, path: path}, nil
		}
		refusal = fault.New(fault.Permission, "%s is part of skiff's own state", asked).
			Then("Use another path. No setting allows this one.")
	}
	return place{}, refusal
}

// isPrivate reports whether path, reached through r, is skiff's own state. It
// ignores letter case, as the file systems of macOS and Windows do.
func (p *Policy) isPrivate(r root, path string) bool {
	if p.scratch != "" && strings.HasPrefix(strings.ToLower(path), p.scratch) {
		return true
	}
	return slices.ContainsFunc(p.private, func(private string) bool {
		// The workspace may itself lie under Home; its folders are not state.
		if r.dir != r.anchor && r.dir != private && within(private, r.dir) {
			return false
		}
		return within(strings.ToLower(private), strings.ToLower(path))
	})
}

// onForeignShare reports whether path is on a Windows share that holds no root.
// Merely looking at such a path would send the user's credentials to its host.
func (p *Policy) onForeignShare(path string) bool {
	volume := filepath.VolumeName(path)
	return len(volume) > len("C:") && !slices.ContainsFunc(p.roots, func(r root) bool {
		return strings.EqualFold(filepath.VolumeName(r.dir), volume)
	})
}

func (p *Policy) outside(path string, write bool) *fault.Error {
	verb := "read"
	if write {
		verb = "write"
	}
	places := []string{p.example(write)}
	for _, r := range p.roots {
		if r.dir == r.anchor && (r.writable || !write) {
			places = append(places, r.dir)
		}
	}
	return fault.New(fault.Permission, "%s is outside the folders that skiff may %s, or is a link that leads out of them", path, verb).
		Then("Use a path under %s, or ask the user to start skiff with --allow-%s DIR.", strings.Join(places, " or "), verb)
}

func (p *Policy) example(write bool) string {
	if write {
		return filepath.Join(p.workspace, "output")
	}
	return filepath.Join(p.workspace, "input")
}

// isDotenv matches .env, prod.env, .env.local, .envrc and the spellings that Windows reads as those.
func isDotenv(path string) bool {
	name := strings.ToLower(strings.TrimRight(filepath.Base(path), " "))
	return strings.HasSuffix(name, ".env") || name == ".envrc" || strings.HasPrefix(name, ".env.")
}

// absolute joins name to base. It expands a leading ~, because client
// configurations and models write paths with no shell in between.
func absolute(base, name string) string {
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, name[1:])
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

// ResolveLinks follows the links in as much of an absolute path as exists.
func ResolveLinks(path string) string {
	for existing := path; ; existing = filepath.Dir(existing) {
		if resolved, err := filepath.EvalSymlinks(existing); err == nil {
			return filepath.Join(resolved, path[len(existing):])
		}
		if existing == filepath.Dir(existing) {
			return path
		}
	}
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
