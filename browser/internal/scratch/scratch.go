// Package scratch manages the temporary folder of each launched browser. A
// lock, which the system frees when its holder dies, tells a folder in use from
// one that a killed skiff left behind.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix     = "skiff-browser-"
	lockName   = "lock"
	profileDir = "profile"

	// setUpTime is far longer than New takes to lock a folder that it has made.
	setUpTime = time.Minute

	// A killed browser's helpers may write for a moment longer.
	removeTries = 50
	removePause = 20 * time.Millisecond
)

// Prefix returns how the path of every folder made in parent starts.
func Prefix(parent string) string { return filepath.Join(parent, prefix) }

// Dir is a locked temporary folder.
type Dir struct {
	path string
	lock *flock.Flock
}

// New makes a folder in parent that only this user can enter.
func New(parent string) (*Dir, error) {
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	d := at(path)
	// The profile comes after the lock, so to Sweep it proves that the lock was taken.
	if err = d.lock.Lock(); err == nil {
		err = os.Mkdir(d.Profile(), 0o700)
	}
	if err != nil {
		return nil, errors.Join(err, d.Remove())
	}
	return d, nil
}

func at(path string) *Dir {
	return &Dir{path: path, lock: flock.New(filepath.Join(path, lockName))}
}

// Profile is the place for a temporary profile.
func (d *Dir) Profile() string { return filepath.Join(d.path, profileDir) }

// Downloads is where downloads wait until they are saved.
func (d *Dir) Downloads() string { return filepath.Join(d.path, "downloads") }

// NewFolder makes an empty folder within d.
func (d *Dir) NewFolder() (string, error) { return os.MkdirTemp(d.path, "") }

// Remove deletes the folder, once its browser has ended.
func (d *Dir) Remove() error {
	d.removeSocket()
	_ = d.lock.Close() // Windows cannot delete an open file
	err := os.RemoveAll(d.path)
	for try := 1; err != nil && !errors.Is(err, os.ErrPermission) && try < removeTries; try++ {
		time.Sleep(removePause)
		err = os.RemoveAll(d.path)
	}
	return err
}

// removeSocket deletes the folder that Chrome makes outside the profile for its
// single-instance socket, and leaves behind when killed.
func (d *Dir) removeSocket() {
	const socketName = "SingletonSocket"
	socket, err := os.Readlink(filepath.Join(d.Profile(), socketName))
	if err != nil || filepath.Base(socket) != socketName || filepath.Dir(filepath.Dir(socket)) != filepath.Dir(d.path) {
		return
	}
	dir := filepath.Dir(socket)
	for _, path := range []string{socket, filepath.Join(dir, "SingletonCookie"), dir} {
		_ = os.Remove(path)
	}
}

// Sweep removes the folders in parent whose owner has died.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		d := at(filepath.Join(parent, entry.Name()))
		if _, err := os.Lstat(d.Profile()); err != nil {
			if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < setUpTime {
				continue
			}
		}
		if free, _ := d.lock.TryLock(); free {
			_ = d.Remove() // the next sweep tries again
		}
	}
}
