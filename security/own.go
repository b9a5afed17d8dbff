package security

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteOwn creates or replaces a file that skiff or its owner chose, and only the owner
// can read. Readers see the old content or all of the new. No call may choose path.
func WriteOwn(path string, data []byte) error {
	if err := RefuseReadOnly(path); err != nil {
		return err
	}
	return publishOwn(path, data, (*os.Root).Rename)
}

// CreateOwn is WriteOwn for a file that must be new. Of several processes that try at once, all but one get fs.ErrExist.
func CreateOwn(path string, data []byte) error { return publishOwn(path, data, (*os.Root).Link) }

func publishOwn(path string, data []byte, publish func(dir *os.Root, draft, name string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	draft, err := writeDraft(dir, bytes.NewReader(data), fs.FileMode(Secret))
	if err != nil {
		return err
	}
	defer dir.Remove(draft) //nolint:errcheck // a rename leaves none
	return publish(dir, draft, filepath.Base(path))
}
