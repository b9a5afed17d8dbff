package plaintext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/skiff/skiff/security/plaintext"
)

func encode(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestSavedFormsReadAlike(t *testing.T) {
	const clean = "Zoë\t履歴書 🙂 \uFFFD\n\x1b[1msecond line\n"
	encodings := map[string]encoding.Encoding{
		"UTF-8":     unicode.UTF8,
		"UTF-8 BOM": unicode.UTF8BOM,
		"UTF-16LE":  unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":  unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for name, as := range encodings {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			got, err := plaintext.Whole([]byte(encode(t, as, strings.ReplaceAll(clean, "\n", lineEnd))))
			if got != clean || err != nil {
				t.Errorf("%s with %q: got %q, %v", name, lineEnd, got, err)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	unmarked := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	cases := []struct{ name, data, want string }{
		{"Windows-1252", encode(t, charmap.Windows1252, "one\r\nZoë"), "line 2 has the byte 0xEB, as in a legacy code page"},
		{"Shift JIS", encode(t, japanese.ShiftJIS, "履歴書"), "legacy code page"},
		{"code page after a mark", "\xef\xbb\xbfZo\xeb", "legacy code page"},
		{"unmarked UTF-16", encode(t, unmarked, "plain"), "without a byte order mark"},
		{"unmarked Cyrillic UTF-16", encode(t, unmarked, "Привет"), "without a byte order mark"},
		{"UTF-32", encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "plain"), "UTF-32"},
		{"image", "\x89PNG\r\n\x1a\n\x00\x00", "binary"},
	}
	for _, c := range cases {
		if got, err := plaintext.Whole([]byte(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want an error with %q", c.name, got, err, c.want)
		}
	}
}

func FuzzWhole(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb", "\xff\xfea\x00", "\xef\xbb\xbfa", "\xfe\xff\xd8"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := plaintext.Whole(data)
		if err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r")) {
			t.Errorf("Whole(%q) = %q", data, text)
		}
	})
}

func TestAMarkBeatsTheDeclaredCharset(t *testing.T) {
	for data, want := range map[string]string{"Zo\xeb": "Zoë", "\xef\xbb\xbfZoë": "Zoë", "\xff\xfeZ\x00o\x00\xeb": "Zo\uFFFD"} {
		if got := plaintext.DecodeAs(charmap.Windows1252, []byte(data)); got != want {
			t.Errorf("%q reads as %q, want %q", data, got, want)
		}
	}
}

func TestOnlyTheUsedPartIsChecked(t *testing.T) {
	port, address, _ := strings.Cut(plaintext.Decode([]byte("Troms\xf8,http://a/")), ",")
	if plaintext.Check(port) == nil || plaintext.Check(address) != nil {
		t.Errorf("the port gives %v and the address %v", plaintext.Check(port), plaintext.Check(address))
	}
}
