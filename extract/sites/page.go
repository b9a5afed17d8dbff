// Package sites reads the pages of Indeed, Google Search and Google Forms from
// their HTML. It never touches a browser.
package sites

import (
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/extract/internal/dom"
)

// uidAttribute marks an element that a tool can act on.
const uidAttribute = "data-skiff-uid"

// Page is a parsed page.
type Page struct {
	root *goquery.Selection
	base *url.URL
}

// Parse reads a page whose links resolve against address. One that is nested
// too deeply to parse comes out empty, so that no extractor recognises it.
func Parse(address, markup string) Page {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		root = &html.Node{Type: html.DocumentNode}
	}
	base, err := url.Parse(address)
	if err != nil {
		base = &url.URL{}
	}
	return Page{goquery.NewDocumentFromNode(root).Selection, base}
}

// State says what kind of page an extractor met.
type State int

// The states of a page.
const (
	Unrecognised State = iota
	Listed             // it has entries, or says that there are none
	Blocked            // the site refuses automated visitors
	SignIn             // the site wants an account first
)

// isChallenge recognises the bot checks that any site may use, beside those in a site's own words.
func (p Page) isChallenge() bool {
	return health.Classify(health.Page{URL: p.base.String(), Doc: p.root.Get(0)}).Health == health.Blocked
}

// hooks are selectors to try in turn.
type hooks []string

func (h hooks) find(scope *goquery.Selection) *goquery.Selection {
	for _, selector := range h {
		if found := scope.Find(selector); found.Length() > 0 {
			return found
		}
	}
	return scope.Slice(0, 0)
}

// text returns the text of the first match that has some.
func (h hooks) text(scope *goquery.Selection) string {
	for _, selector := range h {
		for _, match := range scope.Find(selector).EachIter() {
			if text := textOf(match); text != "" {
				return text
			}
		}
	}
	return ""
}

// phrases are in lower case.
type phrases []string

func (p phrases) occurIn(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (p phrases) include(text string) bool { return slices.Contains(p, strings.ToLower(text)) }

// textOf returns the text of a selection on one line, with blocks kept apart.
func textOf(s *goquery.Selection) string {
	var text strings.Builder
	for _, n := range s.Nodes {
		writeText(&text, n)
	}
	return dom.Squeeze(text.String())
}

func writeText(text *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
	}
	switch n.DataAtom {
	case atom.Script, atom.Style:
		return
	case atom.Div, atom.P, atom.Li, atom.Br, atom.Td, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.Section:
		text.WriteByte(' ')
		defer text.WriteByte(' ')
	}
	for child := range n.ChildNodes() {
		writeText(text, child)
	}
}

func attribute(s *goquery.Selection, name string) string { return s.AttrOr(name, "") }

func nameOf(s *goquery.Selection) string {
	if label := dom.Squeeze(attribute(s, "aria-label")); label != "" {
		return label
	}
	return textOf(s)
}

// within returns the first element that matches, starting with scope itself.
func within(scope *goquery.Selection, selector string) *goquery.Selection {
	if scope.Is(selector) {
		return scope
	}
	return scope.Find(selector).First()
}

// absolute returns href as a web address, or "" if it is none.
func (p Page) absolute(href string) string {
	target, err := p.base.Parse(strings.TrimSpace(href))
	if href == "" || err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return ""
	}
	return target.String()
}

// distinct returns entries without the later ones that share a key.
func distinct[E any, K comparable](entries []E, key func(E) K) []E {
	seen := map[K]bool{}
	return slices.DeleteFunc(entries, func(entry E) bool {
		repeated := seen[key(entry)]
		seen[key(entry)] = true
		return repeated
	})
}
