package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

const (
	sessionsDir = "sessions"
	locksDir    = "locks"
	// lockPatience outlasts the rebuilding of a large index by another process.
	lockPatience = time.Minute
	lockRetry    = time.Millisecond
)

// Store is the journal of one workspace. It holds nothing open between
// calls, so any number of goroutines and processes can share its files.
type Store struct {
	Workspace string
	Warn      func(format string, args ...any) // told of what is skipped; optional
}

// Dir returns the journal's folder.
func (s Store) Dir() string { return filepath.Join(s.Workspace, "memory", "context-db") }

// Init makes the journal's folder, unless it is there. Starting a session does so too.
func (s Store) Init() error {
	dir, err := s.path(sessionsDir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return s.explain(err)
	}
	ignore := filepath.Join(s.Dir(), ".gitignore")
	if _, err := os.Lstat(ignore); err == nil {
		return nil
	}
	return s.explain(security.WriteOwn(ignore, []byte(indexFile+"*\n"+locksDir+"/\n")))
}

// path returns a place in the journal. It refuses links, since a cloned repository can ship one that points anywhere.
func (s Store) path(names ...string) (string, error) {
	path := s.Workspace
	for _, name := range append([]string{"memory", "context-db"}, names...) {
		path = filepath.Join(path, name)
		if info, err := os.Lstat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", fault.New(fault.Permission, "%s is a link or a special file, which the journal does not use", path).
				Then("Put what it stands for in its place, or use another workspace.")
		}
	}
	return path, nil
}

// lock waits until no other goroutine or process holds name. The system frees the lock of one that dies.
func (s Store) lock(ctx context.Context, name string) (unlock func(), err error) {
	path, err := s.path(locksDir, name)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, s.explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "another process holds %s", path).Then("Try again, or end the skiff that is stuck.").Because(err)
	} else if err != nil {
		return nil, s.explain(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// syncDirs makes a new file's name durable, with the folders that lead to it.
func (s Store) syncDirs() error {
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a folder
	}
	for _, path := range []string{filepath.Join(s.Dir(), sessionsDir), s.Dir(), filepath.Dir(s.Dir()), s.Workspace} {
		dir, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return nil
}

// explain gives an error of the file system a next step.
func (s Store) explain(err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	code := fault.Permission
	if errors.Is(err, fs.ErrNotExist) {
		code = fault.NotFound
	}
	return fault.New(code, "cannot use the journal: %v", err).
		Then("Check that %s can be written, and that its disk has room.", s.Dir()).Because(err)
}

// warningOnce returns a Store for one task that reads the same files several times.
func (s Store) warningOnce() Store {
	told := map[string]bool{}
	return Store{s.Workspace, func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !told[text] {
			told[text] = true
			s.warn("%s", text)
		}
	}}
}

func (s Store) warn(format string, args ...any) {
	if s.Warn != nil {
		s.Warn(format, args...)
	}
}
