package flowfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// percentEncoded suits every part of an address. Not every site reads + as a space.
func percentEncoded(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// cutAtQuery splits an address before its query or fragment.
func cutAtQuery(address string) (path, rest string) {
	if at := strings.IndexAny(address, "?#"); at >= 0 {
		return address[:at], address[at:]
	}
	return address, ""
}

func (p Params) fillAddress(address string, action Action) (string, error) {
	path, query := cutAtQuery(address)
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = p.fill(segment, percentEncoded)
		if segments[i] != segment && slices.Contains([]string{"", ".", ".."}, segments[i]) { // no escape hides these from a browser
			return "", fmt.Errorf("%q as a part of the path would lead to another page", segments[i])
		}
	}
	escape := percentEncoded
	if action == Assert {
		escape = url.QueryEscape // as a form sends it, for an exported test that compares letter by letter
	}
	return strings.Join(segments, "/") + p.fill(query, escape), nil
}

const quotedPattern = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	// selectorSteps fits each step of a selector, and each >> between them, as cdpx/js/world/locate/selector.js splits it.
	selectorSteps = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)>>|\s*text\s*=\s*[^\s"'](?:[^>]|>[^>])*|(?:` + quotedPattern + `|[^>]|>[^>])+`)
	})
	// selectorPieces fits each quoted string of a step, and what lies between them.
	selectorPieces = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)` + quotedPattern + `|[^"']+`) })
	bareText       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\s*text\s*=\s*([^\s"'/].*?)\s*$`) })
	idOrClass      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[#.][\pL\d_-]+`) })
	xpathStep      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(xpath\s*=|\(*(/|\.\.|\./))`) })
)

func isQuoted(piece string) bool { return piece[0] == '"' || piece[0] == '\'' }

func (p Params) fillSelector(selector string) (filled string, err error) {
	filled = selectorSteps().ReplaceAllStringFunc(selector, func(step string) string {
		if p.fill(step, verbatim) == step {
			return step
		}
		if bare := bareText().FindStringSubmatch(step); bare != nil { // it has no escapes, but a pattern has
			return "text=/" + escapePattern(strings.Join(strings.Fields(p.fill(bare[1], verbatim)), " ")) + "/i"
		}
		return selectorPieces().ReplaceAllStringFunc(step, func(piece string) string {
			if !xpathStep().MatchString(step) {
				return p.fillCSS(piece)
			}
			piece, failure := p.fillXPath(piece)
			err = cmp.Or(err, failure)
			return piece
		})
	})
	return filled, err
}

func (p Params) fillCSS(piece string) string {
	if isQuoted(piece) {
		return p.fill(piece, strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, "\n", " ", "\r", " ", "\f", " ").Replace)
	}
	return p.fill(piece, func(value string) string {
		var name strings.Builder
		for _, r := range value {
			if isWordRune(r) || r == '-' || r == '_' {
				name.WriteRune(r)
			} else {
				fmt.Fprintf(&name, `\%06x `, r)
			}
		}
		return name.String()
	})
}

// fillXPath works around a language without escapes.
func (p Params) fillXPath(piece string) (string, error) {
	if !isQuoted(piece) {
		if p.holds(piece, func(value string) bool { return strings.Trim(value, "0123456789") != "" }) {
			return "", errors.New("outside quotes, an XPath takes only a number")
		}
		return p.fill(piece, verbatim), nil
	}
	quote, text := piece[:1], p.fill(piece[1:len(piece)-1], verbatim)
	switch {
	case strings.Contains(text, `\`): // it would hide the next quote from what splits a selector into steps
		return "", errors.New("an XPath takes no backslash")
	case !strings.Contains(text, quote):
		return quote + text + quote, nil
	}
	return `concat("` + strings.ReplaceAll(text, `"`, `", '"', "`) + `", "")`, nil
}

// escapePattern spells text as a JavaScript pattern with no character that a selector gives a meaning.
func escapePattern(text string) string {
	var pattern strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if isWordRune(rune(unit)) || unit == ' ' {
			pattern.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&pattern, `\u%04x`, unit)
		}
	}
	return pattern.String()
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
