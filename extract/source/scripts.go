package source

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const (
	// longestName bounds a string in a script that could name a page or an element.
	longestName = 200
	// shortScript is the most bytes of a script that is taken for the site's own work. A library
	// or a theme mentions all there is to know of a page, whether or not it does anything with it.
	shortScript = 8192
)

var (
	addressRead = lazyPattern(`\bpathname\b|(location\.href|document\.(URL|baseURI|title))\s*([^\s=]|==)|location\.toString|` +
		`(String|test|exec)\((window\.|document\.)?location\)|\$\{(window\.)?location\}`)
	// An element's id is a global, and a script that walks the page may ask an element for its class.
	globalUse = lazyPattern(`\b(?:window\.|globalThis\.|typeof )(\w+)\s*[^\w.(]|\bwindow\[['"]([\w-]+)|` +
		`(\w+)\??\.(?:textContent|inner|outerHTML|append|prepend|insert|replace[CW]|remove|hidden|style|class[LN]|setAttribute)`)
	classTest = lazyPattern(`(?:\b(?:contains|hasClass|matches|closest|is)\(|className\s*(?:[=!]=+|\.\w+\())\s*['"]([^'"]+)`)
)

// scripts is what the scripts of a kind are known to take an interest in. They
// did nothing to the pages that were checked, but may to one that has such a thing.
type scripts struct {
	queried map[string]bool
	queries selectors

	// Of the short ones:
	readsAddress bool            // so that what they do may differ on every page
	read         map[string]bool // as in Lesson
	globals      map[string]bool // the names that may be an element's id
	classes      map[string]bool // that they test for

	// Of the strings of all:
	pages   map[string]bool // their ends, which may be a page's name
	folders map[string]bool // what comes before their last slash
	words   map[string]bool // which may be a class
}

func (s *scripts) watch(selector string) {
	if !s.queried[selector] {
		s.queried[selector] = true
		s.queries.addLoosely(selector, len(s.queried))
	}
}

// scriptsOf takes the texts of those that are not in page itself.
func scriptsOf(page *Page, texts []string) scripts {
	s := scripts{
		queried: map[string]bool{}, read: map[string]bool{}, globals: map[string]bool{}, classes: map[string]bool{},
		pages: map[string]bool{}, folders: map[string]bool{}, words: map[string]bool{},
	}
	for _, n := range page.assets {
		s.learn(dom.Attr(n, "onload") + " " + dom.Attr(n, "onerror"))
		if n.DataAtom == atom.Script {
			s.learn(dom.OwnText(n))
		}
	}
	for _, text := range texts {
		s.learn(text)
	}
	return s
}

func (s *scripts) learn(text string) {
	// What lies between two strings is taken for one too, unless it looks like code.
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		if len(piece) <= longestName && !strings.ContainsAny(piece, "\n;{") {
			s.learnString(strings.Clone(piece))
		}
	}
	if len(text) > shortScript {
		return
	}
	s.readsAddress = s.readsAddress || addressRead().MatchString(text)
	for _, match := range globalUse().FindAllStringSubmatch(text, -1) {
		s.globals[cmp.Or(match[1:]...)] = true
	}
	for _, match := range classTest().FindAllStringSubmatch(text, -1) {
		addWords(s.classes, match[1])
	}
}

func (s *scripts) learnString(text string) {
	if !strings.ContainsAny(text, " (") {
		s.pages[path.Base(text)] = true
		s.folders[path.Base(path.Dir(text))] = true
	}
	if !strings.Contains(text, "(") || strings.Contains(text, ":") {
		addWords(s.words, text)
	}
}

func addWords(words map[string]bool, text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isInName(r) }) {
		words[word] = true
	}
}

func isInName(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// mentions reports whether a script has a class in a string, or its start, as in "language-".
func (s *scripts) mentions(class string) bool {
	return s.words[class] || s.words[class[:strings.IndexByte(class, '-')+1]]
}
