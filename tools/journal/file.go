package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	formatVersion = 1
	fileSuffix    = ".jsonl"
	// firstChunk holds the last few events, which is all that most reads want.
	firstChunk   = 4 << 10
	largestChunk = 256 << 10
)

// header is a file's first line. It is also event 0, whose text is the goal.
type header struct {
	Version int    `json:"version"`
	Agent   string `json:"agent"`
	Project string `json:"project"`
	Event
}

// file is an open session. What is appended after it was opened lies beyond size.
type file struct {
	*os.File
	header  header
	size    int64
	damaged bool // a line was skipped that no crash explains
}

func isSessionID(id string) bool {
	return len(id) <= maxName && isWord(id) && !strings.HasPrefix(id, ".")
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.", r)
	})
}

func (s Store) open(session string, flag int) (*file, error) {
	missing := fault.New(fault.NotFound, "the journal has no session %.80q", session).
		Then("A timeline shows each event's session, before the #.")
	if !isSessionID(session) {
		return nil, missing
	}
	path, err := s.path(sessionsDir, session+fileSuffix)
	if err != nil {
		return nil, err
	}
	opened, err := os.OpenFile(path, flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	} else if err != nil {
		return nil, s.explain(err)
	}
	f := &file{File: opened}
	f.header.Session = session
	if err := f.readHeader(); err != nil {
		_ = f.Close()
		return nil, s.explain(err)
	}
	return f, nil
}

func (f *file) measure() (err error) {
	f.size, err = f.Seek(0, io.SeekEnd)
	return err
}

func (f *file) readHeader() error {
	err := f.measure()
	if err != nil {
		return err
	}
	lines := bufio.NewReader(io.NewSectionReader(f, 0, f.size))
	var header string
	for strings.TrimSpace(header) == "" && err == nil {
		var line []byte
		line, err = lines.ReadBytes('\n')
		header = plaintext.Decode(line)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err = json.Unmarshal([]byte(header), &f.header); err == nil && f.header.Version < 1 {
		err = errors.New("it has no version")
	}
	switch {
	case err != nil && f.header.Version <= formatVersion:
		return fault.New(fault.InvalidArgument, "the first line of %s is not a session's header in UTF-8: %v", f.Name(), err).
			Then("Restore that line, save the file as UTF-8, or move it away.")
	case f.header.Version > formatVersion:
		return fault.New(fault.Unsupported, "%s has format version %d, and this skiff reads version %d",
			f.Name(), f.header.Version, formatVersion).
			Then("Update skiff.")
	}
	return nil
}

// decode reads a line, and notes if it is damaged. A crash leaves only the start of a line, or zeros.
func (f *file) decode(line []byte) (Event, bool) {
	event, ok := decode(f.header.Session, line)
	if !ok {
		rest := strings.Trim(plaintext.Decode(line), "\x00 \t\r\n")
		err := json.NewDecoder(strings.NewReader(rest)).Decode(new(json.RawMessage))
		f.damaged = f.damaged || !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)
	}
	return event, ok
}

// closeAndReport closes a file that was read through, and tells of any damage.
func (s Store) closeAndReport(f *file) {
	_ = f.Close()
	if f.damaged {
		s.warn("Skipped a line of %s that is not an event. Mend or remove it.", f.Name())
	}
}

// backward gives visit each event, newest first, until it returns false.
// Lines that lack the text needle are passed over without being decoded.
func (f *file) backward(needle string, visit func(Event) bool) error {
	var rest []byte // the end of a line whose start is not yet read
	wanted := []byte(needle)
	for end, chunk := f.size, int64(firstChunk); end > 0; chunk = max(min(2*chunk, largestChunk), int64(len(rest))) {
		start := max(end-chunk, 0)
		data := make([]byte, end-start+int64(len(rest)))
		if _, err := f.ReadAt(data[:end-start], start); err != nil {
			return err
		}
		copy(data[end-start:], rest)
		for rest, end = data, start; len(rest) > 0; {
			at := bytes.LastIndexByte(rest, '\n')
			if at < 0 && start > 0 {
				break
			}
			if line := rest[at+1:]; bytes.Contains(line, wanted) {
				if event, ok := f.decode(line); ok && !visit(event) {
					return nil
				}
			}
			rest = rest[:max(at, 0)]
		}
	}
	return nil
}

// last returns the newest event.
func (f *file) last() (Event, error) {
	last := f.header.Event
	err := f.backward("", func(event Event) bool {
		last = event
		return false
	})
	return last, err
}

// add writes a line, and returns once it is on the disk. The caller holds the session's lock.
func (f *file) add(line []byte) error {
	var end [1]byte
	if _, err := f.ReadAt(end[:], f.size-1); err != nil {
		return err
	}
	if end[0] != '\n' { // a writer died here, and its torn line must not swallow this one
		line = append([]byte{'\n'}, line...)
	}
	if _, err := f.Write(line); err != nil {
		return err
	}
	return f.Sync()
}
