package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (r *reader) newElement(tag atom.Atom) *html.Node {
	n := r.nodes.New()
	n.Type = html.ElementNode
	rename(n, tag)
	return n
}

func (r *reader) newText(text string) *html.Node {
	n := r.nodes.New()
	n.Type, n.Data = html.TextNode, text
	return n
}

// longestJoined keeps a run of text that is joined piece by piece from being copied over and over.
const longestJoined = 4096

func (r *reader) addText(out *html.Node, text string) {
	switch last := out.LastChild; {
	case text == "":
	case last != nil && last.Type == html.TextNode && len(last.Data) < longestJoined:
		last.Data += text
	default:
		out.AppendChild(r.newText(text))
	}
}

// addLines adds text in which a newline is drawn as one.
func (r *reader) addLines(out *html.Node, text string) {
	for {
		line, rest, more := strings.Cut(text, "\n")
		r.addText(out, line)
		if !more {
			return
		}
		out.AppendChild(r.newElement(atom.Br))
		text = rest
	}
}

func rename(n *html.Node, tag atom.Atom) { n.Data, n.DataAtom = tag.String(), tag }

// isSpace is JavaScript's \s.
func isSpace(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' || r == '\ufeff' }

func isBlank(text string) bool { return strings.TrimLeftFunc(text, isSpace) == "" }

// drawn returns text with the white space that is really drawn, as drawnText in js/world/read/walk.js does.
func drawn(text, space string) string {
	switch space {
	case collapse:
		return collapsed(text, isSpace)
	case preserveBreaks:
		return collapsed(text, func(r rune) bool { return r != '\n' && isSpace(r) })
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}

// collapsed replaces each run of blanks by one space.
func collapsed(text string, blank func(rune) bool) string {
	var out strings.Builder
	copied, afterBlank := 0, false
	for i, r := range text {
		if r > ' ' && r < utf8.RuneSelf || !blank(r) {
			afterBlank = false
			continue
		}
		if r != ' ' || afterBlank {
			out.Grow(len(text) - out.Len())
			out.WriteString(text[copied:i])
			if !afterBlank {
				out.WriteByte(' ')
			}
			copied = i + utf8.RuneLen(r)
		}
		afterBlank = true
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func hasText(n *html.Node) bool {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if hasText(child) {
			return true
		}
	}
	return n.Type == html.TextNode && !isBlank(n.Data)
}

func isIn(n *html.Node, tags ...atom.Atom) bool {
	for outer := range n.Ancestors() {
		if slices.Contains(tags, outer.DataAtom) {
			return true
		}
	}
	return false
}
