package daemon

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cdpx/fault"
)

// DefaultName is the session of a command that names none.
const DefaultName = "default"

const (
	longestName = 40
	// longestSocket is what macOS allows a socket's path; the others allow a little more.
	longestSocket = 103
)

// A session's files, by their endings.
const (
	socketFile     = ".sock"
	lifeLock       = ".lock" // held by the process for as long as it lives
	controlLock    = ".turn" // held by the command that starts, replaces or closes it
	logFile        = ".log"
	lastLogFile    = ".log.old"
	definitionFile = ".json"
)

// Process names a background process, which need not be running.
type Process struct {
	Name string
	dir  string
}

// Named returns the session of that name under home. Letter case does not count, as on most desktops' disks.
func Named(home, name string) (Process, error) {
	lower := strings.ToLower(name)
	if name == "" || len(name) > longestName || name[0] == '-' || strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return Process{}, fault.New(fault.InvalidArgument, "%.60q cannot name a session", name).
			Then("Use up to %d letters, digits, - and _, as in work-2.", longestName)
	}
	return Process{Name: lower, dir: filepath.Join(home, "run")}, nil
}

// All returns the sessions under home that may be running or are kept, by name.
func All(home string) []Process {
	entries, _ := os.ReadDir(filepath.Join(home, "run")) // absent until the first session
	var all []Process
	for _, entry := range entries {
		ending := filepath.Ext(entry.Name())
		s, err := Named(home, strings.TrimSuffix(entry.Name(), ending))
		if err == nil && (ending == logFile || ending == definitionFile) && !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}

func (p Process) path(ending string) string { return filepath.Join(p.dir, p.Name+ending) }

// socket returns the socket's path, in a folder that no other user can enter.
func (p Process) socket() (string, error) {
	path := p.path(socketFile)
	if len(path) > longestSocket {
		path = filepath.Join(shortFolder(), fmt.Sprintf("%.12x", sha256.Sum256([]byte(path)))+socketFile)
	}
	return path, privateFolder(filepath.Dir(path))
}

// lock waits for one of the session's locks. The system frees that of a process that dies.
func (p Process) lock(ctx context.Context, ending string) (unlock func(), err error) {
	if err := privateFolder(p.dir); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(p.path(ending))
	if _, err := lock.TryLockContext(limited, lockInterval); err != nil {
		return nil, p.stuck(ctx, err)
	}
	return func() { _ = lock.Close() }, nil
}

func (p Process) stuck(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Timeout, "the process of session %q does not respond: %v", p.Name, err).
		Then("End it by hand; its id is in %s. Or use another session with -s NAME.", p.path(logFile)).Because(err)
}

func privateFolder(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = makePrivate(dir)
	}
	if err != nil {
		return fault.New(fault.Permission, "cannot use %s as a private folder: %v", dir, err).
			Then("Remove it, or set SKIFF_HOME to a short path of your own.").Because(err)
	}
	return nil
}

func (p Process) home() string { return filepath.Dir(p.dir) }
