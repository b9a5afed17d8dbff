package security

import (
	"os"
	"path/filepath"
	"strings"
)

// AllowTyped allows a path that the owner typed in the directory dir, and returns its
// absolute form. It stays allowed, with what lies under it. An environment file and
// skiff's own state stay out of reach.
func (p *Policy) AllowTyped(dir, name string, write bool) string {
	if strings.TrimSpace(name) == "" || len(name) > maxPathBytes {
		return name // the check explains
	}
	path := absolute(dir, name)
	p.typed.Store(grant{ResolveLinks(path), write}, nil)
	if os.IsPathSeparator(name[len(name)-1]) {
		path += string(filepath.Separator)
	}
	return path
}

// AllowTypedURL is AllowTyped for an address that names a file: a file: URL, or
// a path that starts with /, ./, ../ or ~/. It returns any other as it is.
func (p *Policy) AllowTypedURL(dir, raw string) string {
	if scheme, rest := splitScheme(asBrowsersRead(raw)); scheme == "file" {
		if path, _, ok := filePath(rest); ok {
			p.AllowTyped(dir, path, false)
		}
		return raw
	}
	first, _, several := strings.Cut(filepath.ToSlash(raw), "/")
	if !strings.HasPrefix(filepath.ToSlash(raw), "//") && (filepath.IsAbs(raw) || several && (first == "." || first == ".." || first == "~")) {
		return fileURL(p.AllowTyped(dir, raw, false)).String()
	}
	return raw
}

// A grant is a path that the owner typed.
type grant struct {
	path  string
	write bool
}

// typedRoots returns the root, if there is one, through which a grant reaches path.
func (p *Policy) typedRoots(path string, write bool) []root {
	for ; ; path = filepath.Dir(path) {
		_, writable := p.typed.Load(grant{path, true})
		_, readable := p.typed.Load(grant{path, false})
		parent := filepath.Dir(path)
		switch {
		case writable || readable && !write:
			return []root{{dir: parent, anchor: parent, writable: writable}}
		case parent == path:
			return nil
		}
	}
}
