package article

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/address"
	"github.com/skiff/skiff/extract/internal/dom"
)

// A tidier copies a page without what nobody reads, and with its addresses absolute.
type tidier struct {
	base     address.Base
	nodes    dom.Slab
	overlays []*html.Node
	named    *html.Node // the last link that a picture gave its words to
	pictures int        // so far
}

// tidied returns such a copy of doc.
func tidied(doc *html.Node, baseURL string) *html.Node {
	t := tidier{base: address.NewBase(baseURL)}
	page := t.copy(doc, nil)
	// A consent notice stays only if it is all that there is, and another dialog if it is most.
	notices := slices.DeleteFunc(slices.Clone(t.overlays), func(n *html.Node) bool { return dom.Attr(n, overlayMark) != "consent" })
	if len(notices) > 0 && textIn(notices) < measure(page).text {
		removeAll(notices)
	}
	dialogs := slices.DeleteFunc(t.overlays, func(n *html.Node) bool { return !holds(page, n) })
	if len(dialogs) > 0 && 2*textIn(dialogs) < measure(page).text {
		removeAll(dialogs)
	}
	return page
}

// overlayMark is what the reading puts on a box that lies over the page.
const overlayMark = "data-skiff-overlay"

// copy returns nil for a node that is left out. link is the one around n, or nil.
func (t *tidier) copy(n, link *html.Node) *html.Node {
	copied, picturesBefore := t.nodes.Copy(n), t.pictures
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Select, atom.Textarea, atom.Input:
		return nil
	case atom.Img:
		t.pictures++
		return t.image(copied, link)
	case atom.A:
		link = n
		if target := resolve(t.base, dom.Attr(n, "href")); target != "" {
			copied.Attr = with(n.Attr, "href", target)
		} else {
			copied.Data, copied.DataAtom = "span", atom.Span
		}
	default:
	}
	if dom.Attr(n, overlayMark) != "" {
		copied.Attr = with(copied.Attr, "role", "") // or Readability drops it
		t.overlays = append(t.overlays, copied)
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if kept := t.copy(child, link); kept != nil {
			copied.AppendChild(kept)
		}
	}
	if n.DataAtom == atom.Div && t.pictures > picturesBefore && isCaptioned(n) {
		copied.Attr = append(copied.Attr, html.Attribute{Key: captionMark, Val: "true"})
	}
	return copied
}

// image keeps a picture that has words. In a link, those stand for it if the link has no others.
func (t *tidier) image(img, link *html.Node) *html.Node {
	alt, source := dom.Squeeze(dom.Attr(img, "alt")), resolve(t.base, dom.Attr(img, "src"))
	switch {
	case alt != "" && link != nil && link != t.named && textOf(link) == "":
		t.named = link
		return &html.Node{Type: html.TextNode, Data: alt}
	case alt == "" || source == "" || link != nil:
		return nil
	}
	img.Attr = with(img.Attr, "src", source)
	return img
}

// with returns a copy of attributes in which key has that value.
func with(attributes []html.Attribute, key, value string) []html.Attribute {
	changed := slices.Clone(attributes)
	for i := range changed {
		if changed[i].Key == key {
			changed[i].Val = value
		}
	}
	return changed
}

func removeAll(nodes []*html.Node) {
	for _, n := range nodes {
		n.Parent.RemoveChild(n)
	}
}

// textIn counts the text in nodes once, even where they nest. An outer one must come first.
func textIn(nodes []*html.Node) (total int) {
	var outer *html.Node
	for _, n := range nodes {
		if outer == nil || !holds(outer, n) {
			outer = n
			total += measure(n).text
		}
	}
	return total
}
