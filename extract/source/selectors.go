package source

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// hasCode matches a name in which a character is written by its number, as a leading digit must be.
var hasCode = lazyPattern(`\\[[:xdigit:]]`)

var attributeFirst = lazyPattern(`^\[([a-z-]+)(\]|[~^$*|]?=)`)

// selectors finds which of many selectors match an element. Each is filed under
// an id, a class, a tag or an attribute that its subject must have, so few are tried. The zero value is empty.
type selectors struct {
	byID, byClass, byTag, byAttribute map[string][]selector
	anywhere                          []selector
}

type selector struct {
	cascadia.Sel
	id    int
	first atom.Atom // the tag that its first compound is, or 0
}

// add files a selector under id, and reports whether it could be read.
func (s *selectors) add(text string, id int) bool {
	parsed, err := cascadia.Parse(inOlderTerms(text))
	if err != nil {
		return false
	}
	if s.byID == nil {
		s.byID, s.byClass = map[string][]selector{}, map[string][]selector{}
		s.byTag, s.byAttribute = map[string][]selector{}, map[string][]selector{}
	}
	entry := selector{parsed, id, atom.Lookup([]byte(text[:indexOutside(text, " >+~")]))}
	switch sign, name := keyOf(subjectOf(text)); sign {
	case "#":
		s.byID[name] = append(s.byID[name], entry)
	case ".":
		s.byClass[name] = append(s.byClass[name], entry)
	case "":
		s.byTag[name] = append(s.byTag[name], entry)
	case "[":
		s.byAttribute[name] = append(s.byAttribute[name], entry)
	default:
		s.anywhere = append(s.anywhere, entry)
	}
	return true
}

// addLoosely is add, but what it cannot read gives way to a selector that matches more.
func (s *selectors) addLoosely(text string, id int) {
	subject := subjectOf(text)
	widened := subject[:indexOutside(subject, ":")]
	if widened == "" {
		widened = "*"
	}
	_ = s.add(text, id) || s.add(strings.TrimSuffix(text, subject)+widened, id) || s.add(widened, id)
}

// within returns s less those that would be tried on every element of page, although it lacks the tag that they start with.
func (s *selectors) within(page *Page) selectors {
	narrowed := *s
	narrowed.anywhere = slices.DeleteFunc(slices.Clone(s.anywhere), func(c selector) bool { return c.first != 0 && !page.tags[c.first] })
	return narrowed
}

// appendMatches appends the ids of the selectors that match n, in order.
func (s *selectors) appendMatches(ids []int, n *html.Node) []int {
	if s.byID == nil {
		return ids
	}
	try := func(candidates []selector) {
		for _, candidate := range candidates {
			if candidate.Match(n) {
				ids = append(ids, candidate.id)
			}
		}
	}
	try(s.anywhere)
	try(s.byTag[n.Data])
	for _, a := range n.Attr {
		try(s.byAttribute[a.Key])
		switch a.Key {
		case "id":
			try(s.byID[a.Val])
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				try(s.byClass[class])
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// subjectOf returns the last compound of a selector.
func subjectOf(text string) string {
	for {
		at := indexOutside(text, " >+~")
		if at == len(text) {
			return text
		}
		text = text[at+1:]
	}
}

// keyOf returns an id, a class, or else the attribute or tag that a compound asks for, after its sign. For none, the sign is "*".
func keyOf(compound string) (sign, name string) {
	for _, sign := range []string{"#", "."} {
		if at := indexOutside(compound, sign); at < len(compound) {
			rest := compound[at+1:]
			if name = rest[:indexOutside(rest, ".#:[")]; !hasCode().MatchString(name) {
				return sign, strings.ReplaceAll(name, `\`, "")
			}
		}
	}
	if match := attributeFirst().FindStringSubmatch(compound); match != nil {
		return "[", match[1]
	}
	name = compound[:indexOutside(compound, ".#:[")]
	if name == "" || strings.ContainsAny(name, `*\|`) {
		return "*", ""
	}
	return "", strings.ToLower(name)
}

// indexOutside returns where text first has one of signs outside brackets, quotes and escapes, or its length.
func indexOutside(text, signs string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\3`) && i+3 < len(text) && text[i+3] == ' ':
			i += 3 // a digit's code, and the space that ends it
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.IndexByte(signs, c) >= 0:
			return i
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return len(text)
}

// inOlderTerms rewords the pseudo-classes that cascadia lacks. Nothing is hovered in a page that is only read.
func inOlderTerms(text string) string {
	for _, pair := range [][2]string{
		{":focus-visible", ":hover"}, {":focus-within", ":hover"}, {":popover-open", ":hover"}, {":modal", ":hover"},
		{":fullscreen", ":hover"}, {":defined", ":not(:hover)"}, {":any-link", ":link"}, {":has(> ", ":haschild("}, {":where(", ":is("},
	} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	for {
		before, rest, found := strings.Cut(text, ":is(")
		if !found {
			return text
		}
		end := indexOutside(rest, ")")
		text = before + ":not(:not(" + rest[:end] + ")" + rest[end:]
	}
}
