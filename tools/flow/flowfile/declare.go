package flowfile

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skiff/skiff/security"
)

// shortestPart is the fewest characters of a value that is looked for inside a longer text.
// A shorter one, such as 2, is there by chance more often than not.
const shortestPart = 3

// Declare turns values that the steps hold into parameters, with those values as their defaults.
func (f *Flow) Declare(params Params) error {
	if err := f.checkNew(params); err != nil || len(params) == 0 {
		return err
	}
	f.Params = params
	for i, step := range f.Steps {
		f.Steps[i] = step.rewrite(params.mark)
	}
	if unused := f.unusedParam(); unused != "" {
		return fmt.Errorf("no step holds the value of %s, in whole words and the same letter case", unused)
	}
	return nil
}

func (f *Flow) checkNew(params Params) error {
	if err := params.check(); err != nil {
		return err
	}
	named := map[string]string{}
	for _, name := range params.Names() {
		switch value := params[name]; {
		case strings.TrimSpace(value) == "":
			return fmt.Errorf("the value of %s is empty", name)
		case named[value] != "":
			return fmt.Errorf("%s and %s have the same value, so the steps do not show which is which", named[value], name)
		case len(f.StepsWith(name)) > 0:
			return fmt.Errorf("a step holds the text %s already, so that name is taken", placeholder(name))
		default:
			named[value] = name
		}
	}
	return nil
}

// mark replaces the values in a text with their placeholders.
func (p Params) mark(text string, kind textKind) string {
	switch kind {
	case addressText:
		return p.markAddress(text)
	case selectorText:
		return p.markSelector(text)
	}
	return markWords(text, p.spellings(verbatim))
}

// markAddress leaves the origin and the names in the query as they are.
func (p Params) markAddress(address string) string {
	origin := ""
	if site, rest, _ := security.SplitURL(address); site.IsWeb() {
		origin, address = strings.TrimSuffix(address, rest), rest
	} else if !strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "*") {
		return address
	}
	spellings := p.spellings(percentEncoded, url.QueryEscape, url.PathEscape, verbatim)
	path, query := cutAtQuery(address)
	segments, pairs := strings.Split(path, "/"), strings.Split(query, "&")
	for i, segment := range segments {
		segments[i] = p.markEncoded(segment, spellings)
	}
	for i, pair := range pairs {
		if name, value, found := strings.Cut(pair, "="); found {
			pairs[i] = name + "=" + p.markEncoded(value, spellings)
		} else if route, found := strings.CutPrefix(pair, "#"); found {
			pairs[i] = "#" + markWords(route, spellings)
		}
	}
	return origin + strings.Join(segments, "/") + strings.Join(pairs, "&")
}

// markEncoded is markWords for a part of an address, which may spell a value in more ways than can be listed.
func (p Params) markEncoded(part string, spellings []spelling) string {
	decoded, _ := url.QueryUnescape(part) // empty if it is malformed, as no value is
	for name, value := range p {
		if value == decoded {
			return placeholder(name)
		}
	}
	return markWords(part, spellings)
}

// markSelector looks in strings, in bare text and in the words of an id or a class. The rest is syntax.
func (p Params) markSelector(selector string) string {
	spellings := p.spellings(verbatim)
	return selectorSteps().ReplaceAllStringFunc(selector, func(step string) string {
		if at := bareText().FindStringSubmatchIndex(step); at != nil {
			return step[:at[2]] + markWords(step[at[2]:at[3]], spellings) + step[at[3]:]
		}
		return selectorPieces().ReplaceAllStringFunc(step, func(piece string) string {
			if isQuoted(piece) {
				return piece[:1] + markWords(piece[1:len(piece)-1], spellings) + piece[:1]
			}
			return idOrClass().ReplaceAllStringFunc(piece, func(name string) string { return markWords(name, spellings) })
		})
	})
}

// A spelling is one way in which a text may hold a parameter's value.
type spelling struct{ text, name string }

// spellings returns the longest first, so that "New York" wins over "York".
func (p Params) spellings(ways ...func(string) string) (all []spelling) {
	for _, name := range p.Names() {
		for _, spell := range ways {
			all = append(all, spelling{spell(p[name]), name})
		}
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return cmp.Compare(len(b.text), len(a.text)) })
	return all
}

func markWords(text string, spellings []spelling) string {
	var marked strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(spellings, func(s spelling) bool { return s.standsAt(text, at) })
		if found < 0 {
			marked.WriteByte(text[at])
			at++
			continue
		}
		marked.WriteString(placeholder(spellings[found].name))
		at += len(spellings[found].text)
	}
	return marked.String()
}

// standsAt reports whether the spelling is all of text, or whole words of it that begin at the given byte.
func (s spelling) standsAt(text string, at int) bool {
	if !strings.HasPrefix(text[at:], s.text) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+len(s.text):])
	if first, _ := utf8.DecodeRuneInString(s.text); s.text == text || isUnspaced(first) {
		return true
	}
	return utf8.RuneCountInString(s.text) >= shortestPart && !continuesWord(before) && !continuesWord(after)
}

func continuesWord(r rune) bool { return isWordRune(r) && !isUnspaced(r) }

// isUnspaced reports whether r is of a script that sets no spaces between its words.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
