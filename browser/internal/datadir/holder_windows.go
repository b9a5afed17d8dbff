package datadir

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// lockFile is what Chrome keeps open, and lets nobody else write, while it runs.
const lockFile = "lockfile"

func held(_ context.Context, dir string) bool {
	file, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// End asks the browser that holds dir to quit, as signing out of Windows would, and
// waits until it has. It never forces one, since that could lose the profile's data.
func End(ctx context.Context, dir string) (pid int, err error) {
	var desktop uint32
	if err := windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &desktop); err != nil {
		return 0, err
	}
	session, err := startRestartSession(filepath.Join(dir, lockFile))
	if err != nil {
		return 0, err
	}
	holders, err := session.processes()
	if err == nil {
		pid, err = chooseHolder(holders, desktop)
	}
	if err != nil {
		session.end()
		return 0, err
	}
	go func() {
		defer session.end()
		session.shutDown() // it may block for longer than skiff waits, and the folder shows what came of it
	}()
	return pid, awaitExit(ctx, pid, func() bool { return InUse(ctx, dir) })
}
