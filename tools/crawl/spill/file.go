// Package spill has a map and a queue that keep a few thousand entries in memory, and the rest in a temporary
// file. If that file fails, their answers may be wrong from then on, so a caller checks Err before it relies on them.
package spill

import (
	"cmp"
	"fmt"
	"os"
)

// inMemory is how many entries are gathered before they go to the file.
const inMemory = 4096

// A scratch file is created by its first write, and remembers its first error.
type scratch struct {
	file *os.File
	err  error
}

func (s *scratch) fail(err error) {
	if err != nil {
		s.err = cmp.Or(s.err, fmt.Errorf("a temporary file has failed: %w", err))
	}
}

func (s *scratch) write(data []byte, at int) {
	var err error
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "skiff-spill-"); err != nil {
			s.fail(err)
			return
		}
		_ = os.Remove(s.file.Name()) // so that a kill leaves nothing, where an open file can be removed
	}
	_, err = s.file.WriteAt(data, int64(at))
	s.fail(err)
}

func (s *scratch) read(data []byte, at int) {
	if _, err := s.file.ReadAt(data, int64(at)); err != nil {
		clear(data)
		s.fail(err)
	}
}

// Close frees the file.
func (s *scratch) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
		_ = os.Remove(s.file.Name())
	}
}
