// Package sourcemap leads from a place in a page's scripts and style sheets to the place in the files that they were built from.
package sourcemap

import (
	"bytes"
	"errors"
	"iter"
	"math"
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"

	"github.com/skiff/skiff/cdpx/bounded"
)

const (
	longestName    = 200
	packagesFolder = "node_modules/"
)

// Position is a place in a file. Line and Column count from 1.
type Position struct {
	File         string // an address or, if Mapped, a path in the project
	Line, Column int
	Mapped       bool
}

// String returns the place as file:line. A column is added where it is needed, which is far into a line that nobody wrote.
func (p Position) String() string {
	const longestWrittenLine = 200
	place := bounded.Text(p.File, longestName) + ":" + strconv.Itoa(p.Line)
	if p.Column > longestWrittenLine {
		place += ":" + strconv.Itoa(p.Column)
	}
	return place
}

// IsInstalled reports whether p is in an installed package, which a development server may serve with no map.
func (p Position) IsInstalled() bool { return strings.Contains(p.File, packagesFolder) }

// Package returns the name of the installed package that p is in, or "" for the project's own code.
func (p Position) Package() string {
	at := strings.LastIndex(p.File, packagesFolder)
	if at < 0 || !p.Mapped {
		return ""
	}
	name, rest, _ := strings.Cut(p.File[at+len(packagesFolder):], "/")
	if strings.HasPrefix(name, "@") {
		within, _, _ := strings.Cut(rest, "/")
		name += "/" + within
	}
	return name
}

// Map is one source map. Its positions start at the first character of the script or sheet.
type Map struct {
	consumer *sourcemap.Consumer
	folder   string // of the map, on its site
	size     int
}

var errMalformed = errors.New("it is no valid source map")

// Parse reads the map that was found at address.
func Parse(address string, data []byte) (m *Map, err error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}")) { // a line that keeps other sites from running the file
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	defer func() {
		if recover() != nil { // the library trusts that each section has a map
			m, err = nil, errMalformed
		}
	}()
	consumer, err := sourcemap.Parse("", data)
	if err != nil {
		return nil, errMalformed // the library's words could quote whatever the address led to
	}
	m = &Map{consumer: consumer, size: len(data)}
	if at, err := url.Parse(address); err == nil {
		m.folder = path.Dir(at.Path)
	}
	return m, nil
}

// origin is a place as the map spells it. Its column counts from 0.
type origin struct {
	source       string
	line, column int
}

func (m *Map) lookUp(line, column int) (found origin) {
	defer func() { _ = recover() }() // the library trusts a mapping's index into the sources
	found.source, _, found.line, found.column, _ = m.consumer.Source(line, column)
	return found
}

// onLine returns the lookup for one generated line. The library answers for a place that has no mapping
// with the last one of an earlier line, which is some other code's.
func (m *Map) onLine(line int) func(column int) (origin, bool) {
	earlier := m.lookUp(line, -1)
	if earlier.source == "" {
		earlier = m.lookUp(line-1, math.MaxInt32)
	}
	return func(column int) (origin, bool) {
		found := m.lookUp(line, column-1)
		return found, found.source != "" && found.line > 0 && found != earlier
	}
}

// Original returns where the code at a generated place was written.
func (m *Map) Original(line, column int) (Position, bool) {
	found, ok := m.onLine(line)(column)
	if !ok {
		return Position{}, false
	}
	return m.position(found), true
}

func (m *Map) position(o origin) Position {
	return Position{File: m.name(o.source), Line: o.line, Column: o.column + 1, Mapped: true}
}

// name turns the ways in which bundlers spell a source into a path in the project.
func (m *Map) name(source string) string {
	scheme, rest, isAddress := strings.Cut(source, "://")
	switch {
	case isAddress && scheme == "file":
		return rest
	case isAddress: // as in webpack://shop/./src/cart.js
		_, source, _ = strings.Cut(rest, "/")
	case path.IsAbs(source):
		return source
	case !strings.Contains(source, "/"), strings.Contains(m.folder, packagesFolder):
		source = path.Join(m.folder, source) // a development server's paths are those of the project
	}
	return strings.TrimPrefix(path.Clean("/"+source), "/")
}

// Text returns the whole of the source that a generated place was written in, or "" if the map leaves it out.
func (m *Map) Text(line, column int) string {
	return m.consumer.SourceContent(m.lookUp(line, column-1).source)
}

// Pieces yields, in order, each place in generated code at which the original position changes, with that position.
func (m *Map) Pieces(generated string) iter.Seq2[Position, Position] {
	return func(yield func(at, original Position) bool) {
		at := Position{}
		for text := range strings.Lines(generated) {
			at.Line, at.Column = at.Line+1, 1
			lookUp, last := m.onLine(at.Line), origin{}
			for _, r := range text {
				if found, ok := lookUp(at.Column); ok && found != last {
					if last = found; !yield(at, m.position(found)) {
						return
					}
				}
				at.Column += utf16.RuneLen(r)
			}
		}
	}
}
