package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// recordStart is how the JSON of every record starts, so that half of one can be told from someone else's text.
const recordStart = `{"skiff":`

var errNotARecord = errors.New("is not a record of skiff fetch")

// A format is a way to keep records in a file: opening, the records with between among them, and closing.
type format struct {
	opening, between, closing string
	encode                    func(Record) ([]byte, error)
	decode                    func([]byte) (Record, error)
	// scan passes each whole record to found. Half a record at the end is no error.
	scan func(file *io.SectionReader, found func(Record, span)) error
}

// A span is where a record stands in its file.
type span struct{ start, end int64 }

var (
	jsonLines = format{between: "\n", closing: "\n", encode: oneLine, decode: Decode, scan: scanLines}
	jsonArray = format{opening: "[\n", between: ",\n", closing: "\n]\n", encode: oneLine, decode: Decode, scan: scanArray}
)

// formatOf goes by the file's name, unless the file already holds JSON Lines.
func formatOf(path string, file *io.SectionReader, options Options) format {
	start := make([]byte, len(recordStart))
	_, _ = file.ReadAt(start, 0) // a shorter file holds no record
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case string(start) == recordStart:
		return jsonLines
	case extension == ".json":
		return jsonArray
	case extension == ".csv":
		return newTable(options).continuing(file).format()
	}
	return jsonLines
}

func oneLine(r Record) ([]byte, error) {
	line, err := r.Encode()
	return bytes.TrimSuffix(line, []byte("\n")), err
}

func scanLines(file *io.SectionReader, found func(Record, span)) error {
	lines := bufio.NewReader(file)
	for number, start := 1, int64(0); start < file.Size(); number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && (!errors.Is(err, io.EOF) || len(line) == 0) {
			return err
		}
		content := bytes.TrimSuffix(line, []byte("\n"))
		r, err := Decode(content)
		switch {
		case err == nil:
			found(r, span{start, start + int64(len(content))})
		case len(bytes.TrimSpace(line)) == 0:
		case !errors.Is(err, errNotARecord) || !isTorn(line, start):
			return fmt.Errorf("line %d %w", number, err)
		}
		start += int64(len(line))
	}
	return nil
}

func scanArray(file *io.SectionReader, found func(Record, span)) error {
	decoder := jsontext.NewDecoder(file)
	if opening, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil || opening.Kind() != '[' {
		return errors.New("it is not a JSON array")
	}
	number, end := 1, decoder.InputOffset()
	for ; decoder.PeekKind() == '{'; number++ {
		item, err := decoder.ReadValue()
		if err != nil {
			break
		}
		r, err := Decode(item)
		if err != nil {
			return fmt.Errorf("item %d %w", number, err)
		}
		end = decoder.InputOffset()
		found(r, span{end - int64(len(item)), end})
	}
	tail, err := io.ReadAll(io.NewSectionReader(file, end, file.Size()-end))
	if err == nil && !isTorn(bytes.TrimLeft(tail, ",] \t\r\n"), end) {
		return fmt.Errorf("item %d %w", number, errNotARecord)
	}
	return err
}

// isTorn reports whether tail, found at offset, could be the start of a record.
func isTorn(tail []byte, offset int64) bool {
	if offset > 0 {
		tail = bytes.TrimRight(tail, "\x00") // what a power cut leaves of unwritten blocks
	}
	starts := bytes.HasPrefix(tail, []byte(recordStart)) || bytes.HasPrefix([]byte(recordStart), tail)
	return starts && !bytes.Contains(tail, []byte("\n"))
}
