package security

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/skiff/skiff/cdpx/fault"
)

// RefuseReadOnly fails if there is a file at path that its user has protected. The system
// would not refuse: a rename replaces a file whatever its mode, and root may write to any.
func RefuseReadOnly(path string) error {
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() || old.Mode()&0o200 != 0 && !writeDenied(path) {
		return nil // the write reports any other trouble
	}
	return fault.New(fault.Permission, "%s is read-only, and was left as it is", path).
		Then("Use another path, or ask the user to make the file writable.").Because(fs.ErrPermission)
}

// writeDenied finds a file that is another user's, or that an access control list protects.
func writeDenied(path string) bool {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return errors.Is(err, fs.ErrPermission)
}

// mayChange checks old, which is what a write would find at path.
func mayChange(path string, old fs.FileInfo) error {
	if !old.Mode().IsRegular() {
		return notAFile(path, old.Mode())
	}
	return RefuseReadOnly(path)
}
