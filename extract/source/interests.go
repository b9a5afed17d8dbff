package source

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// noteWhole notes what scripts may make of the page as a whole.
func (r *reader) noteWhole() {
	for _, what := range r.styles.scripts.reads[ofPage] {
		switch what {
		case readsParameters:
			r.ScriptTraits["?"+r.page.url.RawQuery] = nil
		case readsCookies:
			r.ScriptTraits["cookies "+r.page.Cookies] = nil
		default:
			r.ReadWhole, r.Doubtful = true, true
		}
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

// noteQueries notes which queries find n, and the value of all that scripts read of such an element.
func (r *reader) noteQueries(n *html.Node, in zone) {
	r.matches = r.queries.appendMatches(r.matches[:0], n)
	for _, id := range r.matches {
		r.key = strconv.AppendInt(append(r.key[:0], byte(in)), int64(id), 10)
		r.key = append(strconv.AppendBool(r.key, n.FirstChild == nil), n.Data...)
		r.ScriptTraits.add(r.key, n)
		for _, what := range r.styles.scripts.reads[id] {
			if what == readsText && nodesLeft(n, soughtNodes) == 0 { // an excerpt would not have all of it
				r.Doubtful = true
				continue
			}
			r.ScriptTraits.add(append(append(r.key, what...), digestOfRead(n, what, in)...), n)
		}
	}
}

func digestOfRead(n *html.Node, what string, in zone) []byte {
	sum := sha256.New()
	if what == readsText {
		_ = html.Render(sum, n) // a hash takes everything
	}
	for _, a := range n.Attr {
		// Themes follow a table of contents, to mark the section in view. Its links differ on every page.
		isOfContents := in == inFrame && a.Key == "href" && strings.HasPrefix(a.Val, "#")
		if !isOfContents && (what == a.Key || what == readsAttributes) {
			fmt.Fprintf(sum, "%s=%q", a.Key, a.Val)
		}
	}
	return sum.Sum(nil)[:16]
}

// noteHandles notes the ways in which a script may come upon n with no query.
func (r *reader) noteHandles(n *html.Node, in zone) {
	for _, a := range n.Attr {
		switch {
		case a.Key == "id" && (r.styles.scripts.globals[a.Val] || isPlaceholder(n)):
			r.noteInterest(in, "#", a.Val, n)
		case strings.HasPrefix(a.Key, "data-"):
			r.noteInterest(in, "[", a.Key, n)
		}
	}
}

func isPlaceholder(n *html.Node) bool {
	return n.FirstChild == nil && (n.DataAtom == atom.Div || n.DataAtom == atom.P || n.DataAtom == atom.Ul || n.DataAtom == atom.Table)
}
