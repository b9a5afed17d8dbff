// Package datadir tells whether a browser's data folder is in use, and can end the browser that uses it.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	exitLimit = 15 * time.Second
	// exitPoll is how often End looks. Only its parent can wait for a process.
	exitPoll = 50 * time.Millisecond
)

// ErrHeld means that another browser uses the folder.
var ErrHeld = errors.New("another browser uses the folder")

// Claim takes a folder for one browser, until release is called or skiff dies.
// The headless shell neither takes nor heeds Chrome's lock, so skiff keeps one of its own too.
func Claim(ctx context.Context, dir string) (release func(), err error) {
	if held(ctx, dir) {
		return nil, ErrHeld
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "skiff.lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, ErrHeld
	}
	return func() { _ = lock.Close() }, nil
}

// InUse reports whether Claim would find the folder held.
func InUse(ctx context.Context, dir string) bool {
	release, err := Claim(ctx, dir)
	if err == nil {
		release()
	}
	return errors.Is(err, ErrHeld)
}

// awaitExit waits for a browser that has been asked to quit.
func awaitExit(ctx context.Context, pid int, running func() bool) error {
	deadline := time.After(exitLimit)
	for running() {
		select {
		case <-time.After(exitPoll):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-deadline:
			return fmt.Errorf("process %d was asked to quit, and still runs after %v", pid, exitLimit)
		}
	}
	return nil
}
