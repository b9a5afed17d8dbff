// Package plaintext turns bytes into text. It never guesses a charset, because a guess misreads some files in silence.
package plaintext

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skiff/skiff/cdpx/fault"
)

// Decode returns the text of data that declares no charset: UTF-8, unless a byte order mark says otherwise.
// Bytes that are not UTF-8 stay as they are, for Check to find in the parts that get used.
func Decode(data []byte) string { return DecodeAs(encoding.Nop, data) }

// DecodeAs is Decode for data that declares its charset.
func DecodeAs(declared encoding.Encoding, data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), data) // decoders replace what they cannot read
	return string(text)
}

// Whole is Decode for a file of which all is used. It checks the text, and ends every line in "\n".
func Whole(data []byte) (string, error) {
	text := UnixLines(Decode(data))
	if err := Check(text); err != nil {
		return "", err
	}
	return text, nil
}

// UnixLines ends every line in "\n".
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Check names the cause if text holds bytes that Decode could not read. It never quotes the text.
func Check(text string) error {
	if at := strings.IndexFunc(text, neverInText); at >= 0 {
		return refusal("the text is binary, UTF-32, or UTF-16 without a byte order mark: %s", place(text, at))
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return refusal("the text is not UTF-8: %s, as in a legacy code page such as Windows-1252 or Shift JIS", place(text, at))
		}
	}
	return nil
}

// neverInText leaves alone the controls from the bell upwards, which terminal logs hold.
func neverInText(r rune) bool { return r < '\a' }

// place leaves out the line for a part of one, whose caller knows better where it stands.
func place(text string, at int) string {
	if !strings.Contains(text, "\n") {
		return fmt.Sprintf("it has the byte 0x%02X", text[at])
	}
	return fmt.Sprintf("line %d has the byte 0x%02X", 1+strings.Count(text[:at], "\n"), text[at])
}

func refusal(format, place string) error {
	return fault.New(fault.Unsupported, format, place).Then("If it is text, save it as UTF-8 and try again.")
}
