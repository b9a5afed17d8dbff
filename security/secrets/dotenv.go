package secrets

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skiff/skiff/security/plaintext"
)

// blanks include the no-break spaces that pasting and joining files leave behind.
const blanks = " \t\u00a0\ufeff"

// dotenv is what was read of one file.
type dotenv struct {
	values  map[string]string
	skipped int   // the first line that is no assignment, if any
	err     error // values holds what came before it; it never quotes the file
}

// parseDotenv keeps the wanted keys of an environment file. The dotenv libraries
// expand $, which alters passwords, or lack multi-line values, or quote the file in errors.
func parseDotenv(data []byte, wanted func(key string) bool) dotenv {
	file := dotenv{values: map[string]string{}}
	rest := plaintext.UnixLines(plaintext.Decode(data))
	if before, _, found := strings.Cut(rest, "\x00"); found {
		file.err = fmt.Errorf("line %d has a NUL byte, as in UTF-16 without a byte order mark", 1+strings.Count(before, "\n"))
		return file
	}
	for line := 1; rest != ""; {
		key, value, after, problem := cutEntry(rest)
		switch {
		case problem == unclosed || problem != "" && wanted(key): // an open quote may have swallowed any key
			file.err = fmt.Errorf("line %d %s", line, problem)
			return file
		case problem == notAssignment:
			file.skipped = cmp.Or(file.skipped, line)
		case key == "" || !wanted(key):
		case strings.ContainsRune(value, utf8.RuneError):
			file.err = fmt.Errorf("line %d is not UTF-8", line)
			return file
		default:
			file.values[key] = value
		}
		line += strings.Count(rest[:len(rest)-len(after)], "\n")
		rest = after
	}
	return file
}

// The problems of an entry.
const (
	notAssignment = "is not of the form KEY=value"
	unclosed      = "opens a quote that is never closed"
	trailingText  = "has text after its closing quote, or lacks that quote"
)

// cutEntry reads the line or lines that text starts with. A comment, a blank line or a bare export has no key.
func cutEntry(text string) (key, value, rest, problem string) {
	line, rest, _ := strings.Cut(text, "\n")
	end := len(line)
	if line = strings.TrimLeft(line, blanks); line == "" || line[0] == '#' {
		return "", "", rest, ""
	}
	after, exported := strings.CutPrefix(line, "export")
	if exported = exported && strings.IndexAny(after, blanks) == 0; exported {
		line = strings.TrimLeft(after, blanks)
	}
	after = strings.TrimLeftFunc(line, isKeyRune)
	key = line[:len(line)-len(after)]
	raw, assigns := strings.CutPrefix(strings.TrimLeft(after, blanks), "=")
	switch {
	case exported && !assigns:
		return "", "", rest, ""
	case key == "" || !assigns:
		return key, "", rest, notAssignment
	}
	if opened := strings.TrimLeft(raw, blanks); strings.IndexAny(opened, "\"'`") == 0 {
		quoted, afterQuote, problem := cutQuoted(text[end-len(opened):])
		switch {
		case problem == "":
			return key, quoted, afterQuote, ""
		case opened[0] != '`': // a lone backtick is a character like any other, as it is to Node
			return key, "", rest, problem
		}
	}
	raw, _, _ = strings.Cut(raw, " #")
	raw, _, _ = strings.Cut(raw, "\t#")
	return key, strings.Trim(raw, blanks), rest, ""
}

// cutQuoted reads a value from its opening quote. Only double quotes know escapes.
func cutQuoted(text string) (value, rest, problem string) {
	const escapes, meanings = `nrt"\$`, "\n\r\t\"\\$"
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			tail, rest, _ := strings.Cut(text[i+1:], "\n")
			if tail = strings.TrimLeft(tail, blanks); tail != "" && tail[0] != '#' {
				return "", "", trailingText
			}
			return out.String(), rest, ""
		}
		if c == '\\' && text[0] == '"' && i+1 < len(text) {
			if known := strings.IndexByte(escapes, text[i+1]); known >= 0 {
				c, i = meanings[known], i+1
			}
		}
		out.WriteByte(c)
	}
	return "", "", unclosed
}

func isKeyRune(r rune) bool { return isAlphanumeric(r) || r == '_' || r == '.' || r == '-' }

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
