package source

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// These two are as in js/world/read/html.js.
const (
	deepest          = 200
	longestAttribute = 8000
)

// Reading is what a page is taken to show.
type Reading struct {
	// Doc has the shape of the browser's reading: all that describes the page in its head, and what is shown in its body.
	Doc *html.Node
	// Doc is right if these have been right on another page. Styles decide the first, and scripts may act on the second.
	StyleTraits, ScriptTraits Traits
	// Doubtful is set if the page has what no other page can vouch for: a frame, a formula, a set of tabs, a script that reads its address.
	Doubtful bool
	// ReadWhole is set if scripts read what differs on every page, so that there is no more to learn of them.
	ReadWhole bool

	basis   int
	guesses map[signedLook]bool // at the looks that had not been learnt
}

// Has reports whether the reading relies on a trait.
func (r Reading) Has(trait string) bool {
	_, ofStyles := r.StyleTraits[trait]
	_, ofScripts := r.ScriptTraits[trait]
	return ofStyles || ofScripts
}

type signedLook struct {
	signature string
	look
}

// basis changes with all that is learnt, except for new looks.
func (s *Styles) basis() int {
	return s.Size() - len(s.looks) + s.refuted + len(s.classes.names) + len(s.classes.parts)
}

// Outdates reports whether an observation since the reading could change it, or add to its traits.
func (s *Styles) Outdates(reading Reading) bool {
	for guess := range reading.guesses {
		if learnt, known := s.looks[guess.signature]; known && learnt != guess.look {
			return true
		}
	}
	return s.basis() != reading.basis
}

// Traits names what a reading relies on. Each comes with an element that has it, or nil if it is the whole page's.
type Traits map[string]*html.Node

// add allocates only for a trait that is new.
func (t Traits) add(trait []byte, n *html.Node) {
	if t[string(trait)] == nil {
		t[string(trait)] = n
	}
}

type reader struct {
	Reading
	page           *Page
	styles         *Styles
	rules, queries *matcher // of styles

	nodes   dom.Slab
	key     []byte
	matches []int
	code    codeWriter
}

// place is where in the source the reader is.
type place struct {
	context
	space  string
	struck bool
	depth  int
}

func (p place) inside(n *html.Node, l *look) place {
	return place{p.context.inside(n, l), l.Space, p.struck || l.Struck, p.depth + 1}
}

// Read returns what page shows, by what has been learnt.
func (s *Styles) Read(page *Page) Reading {
	r := &reader{page: page, styles: s, code: codeWriter{languages: map[string]string{}}}
	r.Reading = Reading{StyleTraits: Traits{page.encoding: nil}, ScriptTraits: Traits{}, Doubtful: page.doubtful, basis: s.basis()}
	r.guesses = map[signedLook]bool{}
	for i, n := range page.roots() {
		if n != nil {
			s.roots[i].apply(n)
			for _, a := range n.Attr {
				page.noteNames(a)
			}
		}
	}
	r.rules, r.queries = s.rules.within(page), s.scripts.queries.within(page)
	if page.Scripted {
		r.noteWhole()
	}
	if page.Scripted || len(s.scripts.queried) > 0 {
		r.noteInterests(page.root.Parent, unmarked, false)
	}

	root, head := r.copyOf(page.root), r.newElement(atom.Head)
	r.Doc = &html.Node{Type: html.DocumentNode}
	r.Doc.AppendChild(root)
	root.AppendChild(head)
	for _, n := range page.metadata {
		head.AppendChild(r.copyOf(n))
		if !has(n, "src") {
			r.addText(head.LastChild, dom.OwnText(n))
		}
	}
	top := place{space: collapse}
	if l := r.lookOf(page.root, top); l.Display != "" && page.body != nil {
		r.element(page.body, root, top.inside(page.root, &l))
	}
	r.Doubtful = r.Doubtful || root.LastChild == head
	return r.Reading
}

// lookOf returns the look that n's signature stands for or, until that is learnt, the one that it has with no style sheet.
func (r *reader) lookOf(n *html.Node, in place) look {
	display, isPlain := displays()[n.Data]
	r.matches = r.rules.appendMatches(r.matches[:0], n)
	styled := r.styles.scripts.restyle(n)
	if r.key = appendStyling(r.key[:0], styled.Attr); isPlain && len(r.matches)+len(r.key) == 0 && !in.isOdd() {
		return plainLook(n, display, in.context, in.space)
	}
	r.key = r.styles.appendSignature(r.key[:0], subject{
		node: styled, parentClass: dom.Attr(n.Parent, "class"), rules: r.matches, context: in.context, empty: !hasText(n),
	})
	learnt, known := r.styles.looks[string(r.key)]
	r.Doubtful = r.Doubtful || learnt.Varies
	r.StyleTraits.add(r.key, n)
	if known {
		return learnt
	}
	var guess look
	if !hidesItself(styled) {
		guess = plainLook(n, cmp.Or(display, "inline"), in.context, in.space)
	}
	r.guesses[signedLook{string(r.key), guess}] = true
	return guess
}

func isUnread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Head, atom.Template, atom.Noscript, atom.Link, atom.Meta, atom.Title, atom.Base,
		atom.Datalist, atom.Area:
		return true
	default:
		return n.Type != html.ElementNode || n.DataAtom == atom.Input && strings.EqualFold(dom.Attr(n, "type"), "hidden")
	}
}

// isOpaque reports whether what is in n is a value or a fallback.
func isOpaque(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Input, atom.Textarea, atom.Select, atom.Iframe, atom.Canvas, atom.Video, atom.Audio, atom.Progress, atom.Meter, atom.Svg:
		return true
	default:
		return false
	}
}

// element adds to out what n shows.
func (r *reader) element(n, out *html.Node, in place) {
	if isUnread(n) || r.styles.scripts.removes(n) {
		return
	}
	l := r.lookOf(n, in)
	if l.Display == "" {
		return
	}
	r.noteDoubts(n, in)
	shown, inner := r.copyOf(n), in.inside(n, &l)
	switch {
	case isOpaque(n):
	case l.Code:
		r.addCode(n, &l, shown, inner)
	case r.styles.hasLines && r.isListing(n, &l, inner):
		l.Code = true
		r.addListing(n, &l, shown, inner)
	default:
		r.addContent(n, &l, shown, inner)
	}
	if l.Veiled && !hasText(shown) {
		return
	}
	if !l.Veiled && !l.Code && !r.addMeaning(n, &l, shown, in) {
		return
	}
	r.place(shown, &l, out)
}

func (r *reader) addContent(n *html.Node, l *look, shown *html.Node, in place) {
	r.addLines(shown, l.Before)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type != html.TextNode:
			r.element(child, shown, in)
		case l.Veiled:
		case l.isBlock() && isBlank(child.Data):
			r.addText(shown, " ")
		default:
			r.addLines(shown, drawn(child.Data, l.Space))
		}
	}
	r.addLines(shown, l.After)
}

// place adds shown to out, under the name that js/world/read/html.js would write.
func (r *reader) place(shown *html.Node, l *look, out *html.Node) {
	switch tag := shown.DataAtom; {
	case l.Code && tag != atom.Td && tag != atom.Th && tag != atom.Li && tag != atom.Dd && tag != atom.Body:
		rename(shown, atom.Div)
	case l.isBlock() && (tag == atom.S || tag == atom.Del || tag == atom.Strike || tag == 0 && strings.Contains(shown.Data, "-")):
		rename(shown, atom.Div)
	case tag == atom.S || tag == atom.Del || tag == atom.Strike:
		rename(shown, atom.Span)
	case tag == atom.Svg || tag == atom.Canvas || tag == atom.Video || tag == atom.Audio:
		return
	}
	if l.Overlay != "" {
		shown.Attr = append(slices.Clip(shown.Attr), html.Attribute{Key: "data-skiff-overlay", Val: l.Overlay})
	}
	// What a style sets apart must not run together.
	apart := isPhrasing(shown) && (l.isBlock() || l.arranges() || l.Display == "inline-table")
	if apart {
		r.addText(out, " ")
	}
	out.AppendChild(shown)
	if apart {
		r.addText(out, " ")
	}
}

func isPhrasing(n *html.Node) bool {
	switch n.DataAtom {
	case atom.A, atom.Span, atom.B, atom.I, atom.Em, atom.Strong, atom.Small, atom.Label, atom.Time, atom.Button, atom.Cite, atom.Code:
		return true
	default:
		return false
	}
}

// noteDoubts notes a shown element that the walk does more with than this package can.
func (r *reader) noteDoubts(n *html.Node, in place) {
	doubtful := in.depth >= deepest
	switch n.DataAtom {
	case atom.Iframe, atom.Object, atom.Embed, atom.Math, atom.Slot, atom.Xmp, atom.Listing, atom.Plaintext:
		doubtful = true
	case atom.Svg:
		doubtful = doubtful || !isBlank(dom.OwnText(n)) ||
			dom.Contains(n, func(inner *html.Node) bool { return inner.Data == "text" || inner.Data == "foreignObject" })
	case atom.Label: // of a radio button, which is how tabs are made without scripts
		doubtful = doubtful || has(n, "for") && !isIn(n, atom.Form) && (hasRadio(n.Parent) || hasRadio(n.Parent.Parent))
	case atom.Button, atom.Input:
		r.noteNotice(n)
	default:
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "role":
			doubtful = doubtful || a.Val == "tab" || strings.HasSuffix(a.Val, "dialog")
		case "aria-expanded":
			doubtful = doubtful || a.Val == "false" && isAccordion(n)
		case "aria-rowcount", "aria-busy", "contenteditable":
			doubtful = true
		}
	}
	r.Doubtful = r.Doubtful || doubtful
}

// consentNames are as in js/world/read/overlay.js.
var consentNames = []string{"cookie", "consent", "gdpr", "onetrust", "didomi", "usercentrics", "cmp", "sp_message", "truste"}

// noteNotice notes a box around a control that may be a consent notice, which the walk knows by its name.
func (r *reader) noteNotice(control *html.Node) {
	for box := range control.Ancestors() {
		name := strings.ToLower(dom.Attr(box, "id") + " " + dom.Attr(box, "class"))
		if slices.ContainsFunc(consentNames, func(part string) bool { return strings.Contains(name, part) }) {
			r.StyleTraits["notice "+name] = control
		}
	}
}

// hasRadio looks only so far, or a long list of labels would be gone through for each.
func hasRadio(parent *html.Node) bool {
	const mostChildren = 100
	for n, seen := parent.FirstChild, 0; n != nil && seen < mostChildren; n, seen = n.NextSibling, seen+1 {
		if n.DataAtom == atom.Input && dom.Attr(n, "type") == "radio" {
			return true
		}
	}
	return false
}

func isAccordion(n *html.Node) bool {
	titles := []atom.Atom{atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt}
	isTitle := func(inner *html.Node) bool { return slices.Contains(titles, inner.DataAtom) }
	return !isIn(n, atom.Nav) && (isIn(n, titles...) || dom.Contains(n, isTitle))
}

// copyOf returns n with no children, and without the attributes that js/world/read/html.js leaves out.
func (r *reader) copyOf(n *html.Node) *html.Node {
	copied := r.nodes.Copy(n)
	if slices.ContainsFunc(n.Attr, isUnreadAttribute) {
		copied.Attr = slices.DeleteFunc(slices.Clone(n.Attr), isUnreadAttribute)
	}
	return copied
}

func isUnreadAttribute(a html.Attribute) bool {
	switch a.Key {
	case "style", "srcset", "sizes", "srcdoc", "hidden", "aria-hidden", "value":
		return true
	}
	return strings.HasPrefix(a.Key, "data-skiff") || len(a.Val) > longestAttribute
}
