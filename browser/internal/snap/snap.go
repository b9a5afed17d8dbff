// Package snap finds places that both skiff and a browser from a snap can reach. A snap
// has a /tmp of its own, and of the rest sees little but the home's folders that are not hidden.
package snap

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skiff/skiff/security"
)

// Snap is an installed snap. The zero value is a browser that is none, and sees everything.
type Snap struct{ home, name string }

func names() []string { return []string{"chromium", "brave"} }

// Of returns the snap that a program is part of, leads to or, as Ubuntu's chromium-browser does, runs.
func Of(program, home string) Snap {
	const longestScript = 16 << 10
	link, _ := os.Readlink(program)
	var script []byte
	if file, err := os.Open(program); err == nil {
		defer file.Close()
		script, _ = io.ReadAll(io.LimitReader(file, longestScript))
	}
	inSnap := regexp.MustCompile(`(?m)^(?:\s*exec )?\S*/snap/(?:bin/)?(` + strings.Join(names(), "|") + `)(?:$|[ "]|/\d|/current/)`)
	if match := inSnap.FindStringSubmatch(program + "\n" + link + "\n" + string(script)); match != nil && home != "" {
		return Snap{home, match[1]}
	}
	return Snap{}
}

// Dirs returns the Dir of each snap that there could be.
func Dirs(home string) (dirs []string) {
	for _, name := range names() {
		dirs = append(dirs, Snap{home, name}.Dir())
	}
	return dirs
}

// Dir returns skiff's folder among the snap's data, where an update of the snap leaves it.
func (s Snap) Dir() string { return filepath.Join(s.home, "snap", s.name, "common", "skiff") }

// Sees reports whether the browser can open path, which need not exist yet.
func (s Snap) Sees(path string) bool {
	if s == (Snap{}) {
		return true
	}
	inHome, err := filepath.Rel(security.ResolveLinks(s.home), security.ResolveLinks(path))
	if own, inSnaps := strings.CutPrefix(inHome, "snap/"); inSnaps {
		return strings.HasPrefix(own, s.name+"/")
	}
	return err == nil && !strings.HasPrefix(inHome, ".")
}

// TempDir returns a folder for temporary files that the browser sees.
func (s Snap) TempDir() string {
	if s == (Snap{}) {
		return os.TempDir()
	}
	_ = os.MkdirAll(s.Dir(), 0o700) // whoever uses it reports that it is missing
	return s.Dir()
}

// Place returns dir if the browser sees it, and else a folder that stands for it, the same each time.
func (s Snap) Place(dir string) string {
	if s.Sees(dir) {
		return dir
	}
	sum := sha256.Sum256([]byte(filepath.Clean(dir)))
	return filepath.Join(s.Dir(), fmt.Sprintf("%s-%x", filepath.Base(dir), sum[:4]))
}
