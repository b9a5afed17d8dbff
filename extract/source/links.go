package source

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/address"
	"github.com/skiff/skiff/extract/internal/dom"
)

const longestLinkText = 200

// Link is a way from one page to another.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text,omitempty"`
}

// Links returns the web pages that p leads to, whether or not the link is shown.
func (p *Page) Links() []Link {
	var written []Link
	seen := map[string]bool{}
	for _, n := range p.links {
		attribute := "href"
		if n.DataAtom == atom.Iframe || n.DataAtom == atom.Frame {
			attribute = "src"
		}
		if target := withoutFragment(dom.Attr(n, attribute)); has(n, attribute) && !seen[target] {
			seen[target] = true
			written = append(written, Link{target, dom.Text(n)})
		}
	}
	return Resolve(p.BaseURL, written)
}

// Resolve returns the web pages that links lead to, each once, with absolute addresses.
func Resolve(baseURL string, written []Link) []Link {
	base := address.NewBase(baseURL)
	links := make([]Link, 0, len(written))
	seen := map[string]bool{}
	for _, link := range written {
		target := withoutFragment(base.Resolve(link.URL))
		if isWeb := strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://"); isWeb && !seen[target] {
			seen[target] = true
			text := dom.Squeeze(link.Text)
			links = append(links, Link{target, strings.ToValidUTF8(text[:min(len(text), longestLinkText)], "")})
		}
	}
	return links
}

// Canonical returns the address that a document gives as its own, or "".
func Canonical(doc *html.Node, baseURL string) string {
	for n := range dom.Elements(doc) {
		if n.DataAtom == atom.Body {
			break // a reading has all that describes it in the head
		}
		if n.DataAtom == atom.Link && slices.Contains(strings.Fields(strings.ToLower(dom.Attr(n, "rel"))), "canonical") {
			return address.NewBase(baseURL).Resolve(dom.Attr(n, "href"))
		}
	}
	return ""
}

// withoutFragment keeps one that an application takes for a route.
func withoutFragment(link string) string {
	page, fragment, _ := strings.Cut(link, "#")
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		return link
	}
	return page
}
