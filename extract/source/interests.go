package source

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// noteAddress notes what scripts may make of the page's own address.
func (r *reader) noteAddress() {
	at, scripts := r.page.url, &r.styles.scripts
	name := path.Base(at.Path)
	r.Named = name != "/" && scripts.pages[name]
	r.Doubtful = r.Doubtful || scripts.readsAddress
	for folder := range strings.SplitSeq(path.Dir(at.Path), "/") {
		if scripts.folders[folder] {
			r.ScriptTraits[folder+"/"] = nil
		}
	}
	for parameter := range at.Query() {
		r.ScriptTraits["?"+parameter] = nil
	}
}

// A zone is a part of a page. What a script does in the site's frame is not seen in the text, so it says nothing of the other zones.
type zone byte

const (
	unmarked zone = '?'
	inMain   zone = 'm'
	inFrame  zone = 'f'
)

func (z zone) at(n *html.Node) zone {
	if z == inMain {
		return z
	}
	switch n.DataAtom {
	case atom.Main, atom.Article:
		return inMain
	case atom.Nav, atom.Footer, atom.Header, atom.Aside:
		return inFrame
	case atom.Div, atom.Section, atom.Ul, atom.Table:
	default:
		return z
	}
	role := dom.Attr(n, "role")
	if role == "main" {
		return inMain
	}
	if z == unmarked && slices.ContainsFunc([]string{role, dom.Attr(n, "id"), dom.Attr(n, "class")}, namesFrame) {
		return inFrame
	}
	return z
}

func namesFrame(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"nav", "footer", "sidebar", "breadcrumb", "banner", "contentinfo", "complementary"},
		func(part string) bool { return strings.Contains(name, part) })
}

// noteInterests notes what scripts may act on below parent, whether or not it is shown.
func (r *reader) noteInterests(parent *html.Node, outer zone, inCode bool) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode && !inCode && r.page.Scripted:
			// Typesetters look through the text itself.
			if strings.Contains(n.Data, `\(`) || strings.Contains(n.Data, `\[`) || strings.Contains(n.Data, "$$") {
				r.noteInterest(outer, "TeX", "", nil) // an excerpt might lose the formula
			}
		case n.Type == html.ElementNode && n.DataAtom != atom.Template:
			in := outer.at(n)
			r.noteQueries(n, in)
			if r.page.Scripted {
				r.noteHandles(n, in)
			}
			r.noteInterests(n, in, inCode || n.DataAtom == atom.Pre || n.DataAtom == atom.Code || n.DataAtom == atom.Script)
		}
	}
}

func (r *reader) noteInterest(in zone, sort, name string, n *html.Node) {
	r.key = append(append(append(r.key[:0], byte(in)), sort...), name...)
	r.ScriptTraits.add(r.key, n)
}

// noteQueries notes which queries find n, with what a script might then tell it from the others by.
func (r *reader) noteQueries(n *html.Node, in zone) {
	scripts := &r.styles.scripts
	r.matches = r.queries.appendMatches(r.matches[:0], n)
	for _, id := range r.matches {
		r.key = strconv.AppendInt(append(r.key[:0], byte(in)), int64(id), 10)
		r.key = append(strconv.AppendBool(r.key, n.FirstChild == nil), n.Data...)
		for _, a := range n.Attr {
			r.key = scripts.appendTelling(r.key, n, a)
		}
		r.ScriptTraits.add(r.key, n)
	}
}

func (s *scripts) appendTelling(key []byte, n *html.Node, a html.Attribute) []byte {
	switch {
	case n.DataAtom == atom.Script: // which is part of the kind
	case a.Key == "class":
		for class := range strings.FieldsSeq(a.Val) {
			if s.mentions(class) {
				key = append(append(key, '.'), class...)
			}
		}
	case strings.HasPrefix(a.Key, "data-"):
		key = append(append(append(append(key, ' '), a.Key...), '='), a.Val...)
	case a.Key == "href" && n.DataAtom == atom.A:
		file, _, _ := strings.Cut(a.Val, "#")
		if strings.Contains(file, "//") {
			key = append(key, " external"...)
		}
		if extension := strings.TrimPrefix(path.Ext(file), "."); s.words[extension] {
			key = append(append(key, " to ."...), extension...)
		}
	}
	return key
}

// noteHandles notes the ways in which a script may come upon n with no query.
func (r *reader) noteHandles(n *html.Node, in zone) {
	scripts := &r.styles.scripts
	r.Doubtful = r.Doubtful || scripts.read[n.Data]
	if len(scripts.read) > 0 && scripts.read["#"+dom.Attr(n, "id")] {
		text := dom.Text(n)
		r.Doubtful = r.Doubtful || len(text) > longestName
		r.noteInterest(in, dom.Attr(n, "id")+" says ", text[:min(len(text), longestName)], n)
	}
	for _, a := range n.Attr {
		switch {
		case a.Key == "class" && len(scripts.classes) > 0:
			for class := range strings.FieldsSeq(a.Val) {
				if scripts.classes[class] {
					r.noteInterest(in, ".", class, n)
				}
			}
		case a.Key == "id" && (scripts.globals[a.Val] || isPlaceholder(n)):
			r.noteInterest(in, "#", a.Val, n)
		case strings.HasPrefix(a.Key, "data-"):
			r.noteInterest(in, "[", a.Key, n)
		}
	}
}

func isPlaceholder(n *html.Node) bool {
	return n.FirstChild == nil && (n.DataAtom == atom.Div || n.DataAtom == atom.P || n.DataAtom == atom.Ul || n.DataAtom == atom.Table)
}
