package source

import (
	"path"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// longestName bounds a string in a script that could name a page.
const longestName = 200

// scripts is what the scripts of a kind are known to take an interest in. They
// did nothing to the pages that were checked, but may to one that has such a thing.
type scripts struct {
	queried map[string]bool
	queries selectors
	globals map[string]bool // the names through which they change an element, as one's id is a global
	quoted  map[string]bool // the ends of their strings, which may be a page's name
}

func (s *scripts) watch(selector string) {
	if s.queried == nil {
		s.queried = map[string]bool{}
	}
	if !s.queried[selector] {
		s.queried[selector] = true
		s.queries.addLoosely(selector, len(s.queried))
	}
}

func (s *scripts) learnText(page *Page, texts []string) {
	for _, n := range page.assets {
		if n.DataAtom == atom.Script {
			texts = append(texts, dom.OwnText(n))
		}
	}
	s.globals, s.quoted = map[string]bool{}, map[string]bool{}
	isQuote := func(r rune) bool { return r == '"' || r == '\'' || r == '`' }
	isNoName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, text := range texts {
		for piece := range strings.FieldsFuncSeq(text, isQuote) {
			if len(piece) <= longestName && !strings.ContainsAny(piece, " \n(") {
				s.quoted[strings.Clone(path.Base(piece))] = true
			}
		}
		for member := range strings.FieldsSeq(".textContent .inner .outerHTML .append .prepend .insertAdj .remove .hidden .style .classList") {
			for before := range strings.SplitSeq(text, member) {
				before = strings.TrimSuffix(before, "?")
				s.globals[strings.Clone(before[strings.LastIndexFunc(before, isNoName)+1:])] = true
			}
		}
	}
}

// noteAddress notes what scripts may make of the page's own address.
func (r *reader) noteAddress() {
	at := r.page.url
	if name := path.Base(at.Path); name != "/" && r.styles.scripts.quoted[name] {
		r.Named = true
	}
	for parameter := range at.Query() {
		r.ScriptTraits["?"+parameter] = true
	}
}

// noteInterests notes what scripts may act on below parent, whether or not it is shown.
func (r *reader) noteInterests(parent *html.Node, inCode bool) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode && !inCode && r.page.Scripted:
			// Typesetters look through the text itself.
			if strings.Contains(n.Data, `\(`) || strings.Contains(n.Data, `\[`) || strings.Contains(n.Data, "$$") {
				r.ScriptTraits["TeX"] = true
			}
		case n.Type == html.ElementNode && n.DataAtom != atom.Template:
			r.noteInterest(n)
			r.noteInterests(n, inCode || n.DataAtom == atom.Pre || n.DataAtom == atom.Code || n.DataAtom == atom.Script)
		}
	}
}

func (r *reader) noteInterest(n *html.Node) {
	r.matches = r.styles.scripts.queries.appendMatches(r.matches[:0], n)
	for _, id := range r.matches {
		key := append(append(strconv.AppendInt(append(r.key[:0], "query "...), int64(id), 10), ' '), n.Data...)
		for _, a := range n.Attr {
			if a.Key == "class" || strings.HasPrefix(a.Key, "data-") && n.DataAtom != atom.Script {
				key = append(append(append(append(key, ' '), a.Key...), '='), a.Val...)
			}
		}
		r.key = key
		addTrait(r.ScriptTraits, key)
	}
	if !r.page.Scripted {
		return
	}
	for _, a := range n.Attr {
		switch {
		case strings.HasPrefix(a.Key, "data-"):
			r.ScriptTraits[a.Key] = true
		case a.Key == "id" && (r.styles.scripts.globals[a.Val] || n.DataAtom == atom.Div && n.FirstChild == nil):
			r.ScriptTraits["#"+a.Val] = true
		}
	}
}

// addTrait allocates only for a trait that is new.
func addTrait(traits map[string]bool, trait []byte) {
	if !traits[string(trait)] {
		traits[string(trait)] = true
	}
}
