// Package source reads a page from its HTML alone, into the tree that the browser's walk would give.
//
// It applies no style sheet and runs no script. What those do to each sort of
// element is learnt from the browser, and a reading lists the traits that it
// relies on, so that its caller can trust it only where each has been checked.
package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/skiff/skiff/extract/internal/address"
	"github.com/skiff/skiff/extract/internal/dom"
)

// charsetWindow is how far into a page its encoding may be named.
const charsetWindow = 1024

// Page is a parsed source.
type Page struct {
	// Kind is equal for the pages of one origin that have the same scripts and style sheets.
	Kind     [sha256.Size]byte
	Scripted bool
	BaseURL  string
	Cookies  string // that came with it and that a script can read, for the caller to set

	url          *url.URL
	encoding     string // and whether the bytes could be UTF-8
	root, body   *html.Node
	metadata     []*html.Node
	assets       []*html.Node // scripts and style sheets
	links        []*html.Node
	tags         map[atom.Atom]bool
	ids, classes map[string]bool
	asWritten    map[*html.Node][]html.Attribute // of the roots, which a reading changes as scripts would
	doubtful     bool
}

// Parse reads the body of a response from a web address.
func Parse(body []byte, contentType, at string) (*Page, error) {
	encoding, name, stated := charset.DetermineEncoding(body, contentType)
	valid := utf8.Valid(body)
	p := &Page{BaseURL: at, encoding: fmt.Sprint("charset ", name, valid), tags: map[atom.Atom]bool{}}
	p.ids, p.classes = map[string]bool{}, map[string]bool{}
	// Where no encoding is named, a browser guesses by means of its own.
	p.doubtful = !stated && !bytes.Contains(bytes.ToLower(body[:min(len(body), charsetWindow)]), []byte("charset")) &&
		bytes.ContainsFunc(body, func(r rune) bool { return r >= utf8.RuneSelf })
	var err error
	if p.url, err = url.Parse(at); err != nil {
		return nil, err
	}
	if name != "utf-8" || !valid {
		if body, err = encoding.NewDecoder().Bytes(body); err != nil {
			return nil, err
		}
	}
	doc, err := html.Parse(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	if err != nil {
		return nil, err
	}
	p.survey(doc)
	p.asWritten = map[*html.Node][]html.Attribute{}
	for _, n := range p.roots() {
		if n != nil {
			p.asWritten[n] = slices.Clone(n.Attr)
		}
	}
	if at := slices.IndexFunc(p.metadata, func(n *html.Node) bool { return n.DataAtom == atom.Base && has(n, "href") }); at >= 0 {
		p.BaseURL = address.NewBase(p.BaseURL).Resolve(dom.Attr(p.metadata[at], "href"))
	}
	p.Kind = p.kind()
	return p, nil
}

// survey notes what counts whether or not it is shown.
func (p *Page) survey(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		p.tags[n.DataAtom] = true
		p.note(n)
		if n.DataAtom != atom.Template {
			p.survey(n)
		}
	}
}

func (p *Page) note(n *html.Node) {
	for _, a := range n.Attr {
		switch a.Key {
		case "onload", "onerror":
			p.assets, p.Scripted = append(p.assets, n), true
		case "id", "class":
			p.noteNames(a)
		}
	}
	switch n.DataAtom {
	case atom.Html:
		if p.root == nil { // a drawing may hold another
			p.root = n
		}
	case atom.Body:
		p.body = n
	case atom.A, atom.Area, atom.Iframe, atom.Frame:
		p.links = append(p.links, n)
	case atom.Style:
		p.assets = append(p.assets, n)
	case atom.Script:
		p.noteScript(n)
	case atom.Template:
		p.doubtful = p.doubtful || has(n, "shadowrootmode")
	case atom.Link, atom.Meta, atom.Base, atom.Title:
		if strings.Contains(strings.ToLower(dom.Attr(n, "rel")), "stylesheet") {
			p.assets = append(p.assets, n)
		}
		if n.Namespace == "" {
			p.metadata = append(p.metadata, n)
		}
		p.doubtful = p.doubtful || strings.EqualFold(dom.Attr(n, "http-equiv"), "refresh")
	default:
	}
}

func (p *Page) noteNames(a html.Attribute) {
	switch {
	case a.Key == "id":
		p.ids[a.Val] = true
	case a.Key == "class" && !p.classes[a.Val]: // most lists come many times
		p.classes[a.Val] = true
		for class := range strings.FieldsSeq(a.Val) {
			p.classes[class] = true
		}
	}
}

func (p *Page) mayHave(f feature) bool {
	switch f.sign {
	case "#":
		return p.ids[f.name]
	case ".":
		return p.classes[f.name]
	case "":
		return p.tags[atom.Lookup([]byte(f.name))]
	}
	return true
}

func (p *Page) noteScript(n *html.Node) {
	describes := strings.HasPrefix(strings.ToLower(dom.Attr(n, "type")), "application/ld+json")
	if describes || has(n, "src") {
		p.metadata = append(p.metadata, n)
	}
	if !describes {
		p.assets, p.Scripted = append(p.assets, n), true
	}
}

func (p *Page) kind() (kind [sha256.Size]byte) {
	sum, base := sha256.New(), address.NewBase(p.BaseURL)
	fmt.Fprintln(sum, p.url.Scheme, p.url.Host)
	for _, n := range p.assets {
		fmt.Fprintln(sum, n.Data)
		for _, a := range n.Attr {
			switch a.Key {
			case "src", "href":
				fmt.Fprintln(sum, base.Resolve(a.Val))
			case "nonce":
			default:
				fmt.Fprintln(sum, a.Key, withoutWayUp(a.Val))
			}
		}
		fmt.Fprintln(sum, withoutWayUp(dom.OwnText(n)))
	}
	sum.Sum(kind[:0])
	return kind
}

// withoutWayUp leaves out the way to the site's root, which generators tell their scripts.
var withoutWayUp = strings.NewReplacer("../", "", "./", "", `.."`, `."`, `..'`, `.'`).Replace

func has(n *html.Node, attribute string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == attribute })
}
