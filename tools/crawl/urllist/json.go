package urllist

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cdpx/fault"
)

// jsonStart tells JSON, and a list as Python prints one, from a line such as "[draft] links".
var jsonStart = regexp.MustCompile(`^[\[{]\s*["'\[\]{}]`)

// readJSON reads an array, or JSON Lines, whose items are URLs or objects with one.
func (l *List) readJSON(text string) error {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	line, counted := 1, 0
	lineAt := func(offset int) int {
		line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		return line
	}
	for first := true; !l.full(); {
		if kind := decoder.PeekKind(); kind == ']' || kind == '[' && decoder.StackDepth() == 0 {
			_, _ = decoder.ReadToken() // it has been peeked at
			continue
		}
		item, err := decoder.ReadValue()
		end := int(decoder.InputOffset())
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fault.New(fault.InvalidArgument, "the list's JSON is damaged from line %d: %v", lineAt(end), cmp.Or(errors.Unwrap(err), err)).
				Then("Correct it, or give one URL a line.").Because(err)
		}
		at := lineAt(end - len(item))
		if len(item) > maxItemBytes {
			return itemTooLarge(at)
		}
		url, found := l.urlIn(item)
		if !found && first {
			return fault.New(fault.InvalidArgument, "the JSON at line %d is no URL, and no object with one under %q", at, cmp.Or(l.Column, "url")).
				Then("Name its key with --column, or pick out the URLs, as in: jq -r '.urls[]' FILE | skiff fetch --from -")
		}
		l.Add(url, at)
		first = false
	}
	return nil
}

// urlIn returns the URL of an item or, if it has none, the item as written.
func (l *List) urlIn(item []byte) (url string, found bool) {
	value := item
	var members map[string]json.RawMessage
	if json.Unmarshal(item, &members) == nil {
		keys := slices.Sorted(maps.Keys(members))
		if named := l.namedColumns(row{cells: keys}, nil); len(named) == 1 {
			value = members[keys[named[0]]]
		}
	}
	if value[0] != '"' {
		return string(item), false
	}
	unquoted, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		return string(value), true // with the bytes that are not UTF-8, for Add to name
	}
	return string(unquoted), true
}
