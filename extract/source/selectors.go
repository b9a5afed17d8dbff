package source

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// hasCode matches a name in which a character is written by its number, as a leading digit must be.
var hasCode = lazyPattern(`\\[[:xdigit:]]`)

var attributeFirst = lazyPattern(`^\[([a-z-]+)(\]|[~^$*|]?=)`)

// selectors is a list that grows. The zero value is empty.
type selectors struct {
	all []selector
}

type selector struct {
	cascadia.Sel
	id             int
	first, subject feature // what its first and its last compound ask for
}

// A feature is an id, a class, an attribute or a tag, by its sign: "#", ".", "[" or none.
type feature struct{ sign, name string }

// add lists a selector under id, and reports whether it could be read.
func (s *selectors) add(text string, id int) bool {
	parsed, err := cascadia.Parse(inOlderTerms(text))
	if err != nil {
		return false
	}
	s.all = append(s.all, selector{parsed, id, featureOf(text[:indexOutside(text, " >+~")]), featureOf(subjectOf(text))})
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

// A matcher finds which of many selectors match an element. Each is filed under what its subject must have, so few are tried.
type matcher struct {
	byID, byClass, byTag, byAttribute map[string][]selector
	anywhere                          []selector
}

// within returns a matcher for one page. It leaves out the selectors that start with what the page lacks.
func (s *selectors) within(page *Page) *matcher {
	m := &matcher{
		byID: map[string][]selector{}, byClass: map[string][]selector{}, byTag: map[string][]selector{}, byAttribute: map[string][]selector{},
	}
	bySign := map[string]map[string][]selector{"#": m.byID, ".": m.byClass, "": m.byTag, "[": m.byAttribute}
	for _, entry := range s.all {
		switch filed := bySign[entry.subject.sign]; {
		case !page.mayHave(entry.first) || !page.mayHave(entry.subject):
		case filed == nil:
			m.anywhere = append(m.anywhere, entry)
		default:
			filed[entry.subject.name] = append(filed[entry.subject.name], entry)
		}
	}
	return m
}

// appendMatches appends the ids of the selectors that match n, in order.
func (m *matcher) appendMatches(ids []int, n *html.Node) []int {
	try := func(candidates []selector) {
		for _, candidate := range candidates {
			if candidate.Match(n) {
				ids = append(ids, candidate.id)
			}
		}
	}
	try(m.anywhere)
	try(m.byTag[n.Data])
	for _, a := range n.Attr {
		try(m.byAttribute[a.Key])
		switch a.Key {
		case "id":
			try(m.byID[a.Val])
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				try(m.byClass[class])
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

// featureOf returns an id, a class, or else the attribute or tag that a compound asks for. For none, the sign is "*".
func featureOf(compound string) feature {
	for _, sign := range []string{"#", "."} {
		if at := indexOutside(compound, sign); at < len(compound) {
			rest := compound[at+1:]
			if name := rest[:indexOutside(rest, ".#:[")]; !hasCode().MatchString(name) {
				return feature{sign, strings.ReplaceAll(name, `\`, "")}
			}
		}
	}
	if match := attributeFirst().FindStringSubmatch(compound); match != nil {
		return feature{"[", match[1]}
	}
	name := compound[:indexOutside(compound, ".#:[")]
	if name == "" || strings.ContainsAny(name, `*\|`) {
		return feature{sign: "*"}
	}
	return feature{name: strings.ToLower(name)}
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
