package call

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cdpx/fault"
)

// The limits of one call's arguments. A decoded value takes some fifty times the room of
// the shortest text for one, so a limit on bytes alone would not bound the memory.
const (
	maxArgumentBytes = 32 << 20
	maxValues        = 250_000 // member names count too
	maxDepth         = 100
)

// CheckSize refuses JSON with more values or deeper nesting than a call may have, without decoding it.
func CheckSize(raw []byte) error { return new(tally).add(raw) }

// A tally counts the values of a call, whose strings may hold further JSON.
type tally struct{ values int }

// add leaves bad syntax to whoever decodes raw.
func (t *tally) add(raw []byte) error {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil // the end, or bad syntax
		}
		if kind := token.Kind(); kind != '}' && kind != ']' {
			t.values++
		}
		switch {
		case t.values > maxValues:
			return fault.New(fault.InvalidArgument, "the arguments hold more than %d names and values", maxValues).
				Then("Send less in one call.")
		case tokens.StackDepth() > maxDepth:
			return fault.New(fault.InvalidArgument, "the arguments nest more than %d deep", maxDepth).Then("Send flatter data.")
		}
	}
}
