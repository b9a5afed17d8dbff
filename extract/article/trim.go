package article

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const captionMark = "data-skiff-caption"

var (
	captionNames = []string{"caption", "captions", "credit", "credits", "copyright", "legend"}
	detailNames  = []string{
		"meta", "date", "dateline", "published", "timestamp", "author", "authors", "byline", "category", "categories",
		"tag", "rating", "ratings", "print", "toc", "cta", "teasers", "gallery", "slideshow", "disclaimer", "social",
	}
	cardNames = []string{"tooltip", "popover", "popup", "rollover", "hovercard", "hover"}

	// notice matches the lines that name a picture's owner or mark an advertisement.
	notice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^\pL\pN]*(©|copyright\s*(©|\(c\)|\d{4})|` +
			`(photos?|images?|picture|fotos?|\pL*bild|cr[eé]dito?)( credit)?\s*:|(story|article) continues (below|after)|` +
			`(\pL+ ){0,3}(advert(isement)?|sponsored|anzeige|werbung|publicité|publicidade?|pubblicità|reklama)[^\pL\pN]*$)`)
	})
	// appeal matches the lines that ask the reader to share, follow or subscribe.
	appeal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[.!?] )[^\pL\pN]*((please |to )?(subscribe|sign up|click here|share (this|on)|` +
			`(follow|like) .{1,40} on (twitter|x|facebook|instagram))\b|abonnieren sie|abonnez-vous|suscríbete)|` +
			`\b(our|unseren|notre|nuestra) .{0,30}newsletters?\b`)
	})
)

// isCaptioned reports whether a box with a picture has no more than a caption beside it.
func isCaptioned(box *html.Node) bool {
	part := measure(box)
	return part.text < 2*shortestParagraph && part.headings+part.items == 0
}

// trimToBody removes what stands in an article but is not its running text:
// captions, dates and bylines, embeds, and pointers to other pages.
func trimToBody(root *html.Node) (left size) {
	prune(root, func(n *html.Node, part, whole size, _ bool) bool {
		switch {
		case n.DataAtom == atom.Figcaption, isHoverCard(n):
			return true
		case 4*part.text > whole.text || part.code > 0 || part.cells > 0 || !standsAlone(n) || isSection(n) || isNote(n):
			return false
		case is(n, atom.Time, atom.Nav, atom.Form), isFrame(n), isNamed(n, captionNames...), isTeaser(n, part):
			return true
		case 8*part.text < whole.text && (isNamed(n, detailNames...) || n.DataAtom == atom.Ul && 10*part.linked > 9*part.text):
			return true
		case part.text >= shortestArticle || closest(n, isQuote) != nil:
			return false
		case n.DataAtom == atom.Figure, dom.Attr(n, captionMark) != "":
			return query(n).Find("blockquote,table").Length() == 0
		}
		return (n.DataAtom == atom.P || isHeading(n)) && isAside(n, part)
	})
	blocks := slices.DeleteFunc(blocksOf(root), func(n *html.Node) bool { return measure(n).text == 0 })
	trimStart(blocks)
	trimEnd(blocks)
	return measure(root)
}

// isHoverCard reports whether n is the box that a word in a sentence shows under the pointer.
func isHoverCard(n *html.Node) bool {
	if dom.Attr(n, "role") == "tooltip" {
		return true
	}
	if n.DataAtom != atom.Span || !is(n.Parent, atom.Span, atom.A, atom.Abbr) || !isNamed(n, cardNames...) {
		return false
	}
	// The word has such a name as often as its card. It comes first, and is the shorter.
	word := n.PrevSibling
	for word != nil && measure(word).text == 0 {
		word = word.PrevSibling
	}
	return word != nil && measure(word).text < measure(n).text
}

// isTeaser reports whether n is a small box under a heading that links to another page.
func isTeaser(n *html.Node, s size) bool {
	if !is(n, atom.Div, atom.Aside, atom.Article) || s.headings == 0 || s.linked == 0 || s.prose() >= shortestArticle {
		return false
	}
	return s.prose() > 0 && query(n).Find("h2,h3,h4").Find(`a:not([href*="#"])`).Length() > 0
}

func isQuote(n *html.Node) bool { return n.DataAtom == atom.Blockquote }

// isAside reports whether a short line speaks of something else than the article.
func isAside(n *html.Node, s size) bool {
	text := textOf(n)
	return !isHeading(n) && isPointer(n, s) || notice().MatchString(text) || appeal().MatchString(text)
}

// standsAlone reports whether n is no part of a sentence, a list or a table.
func standsAlone(n *html.Node) bool {
	switch n.DataAtom {
	case atom.P, atom.Div, atom.Section, atom.Header, atom.Footer, atom.Ul, atom.Figure:
		return !is(n.Parent, atom.Li, atom.Td, atom.Th)
	case atom.Td, atom.Th, atom.Li:
		return false
	default:
	}
	for _, beside := range []*html.Node{n.PrevSibling, n.NextSibling} {
		if beside != nil && beside.Type == html.TextNode && strings.TrimSpace(beside.Data) != "" {
			return false
		}
	}
	return n.Parent.DataAtom != atom.P || n.Parent.FirstChild == n.Parent.LastChild
}

// isPointer reports whether n is a link and no more, or one after a label such as "Read also:".
func isPointer(n *html.Node, s size) bool {
	const longestLabel = 25
	if s.linked == 0 || s.prose() > longestLabel || s.headings > 0 || s.items > 0 {
		return false
	}
	text := textOf(n)
	_, rest, labelled := strings.Cut(text, ":")
	onlyLabel := labelled && rest != "" && strings.TrimSpace(rest) == dom.Squeeze(query(n).Find("a").Text())
	return !strings.Contains(text, "://") && (s.prose() <= 2 || onlyLabel)
}

// containerOf returns the first element that holds two paragraphs, or else that of the first. A lead often has its own.
func containerOf(blocks []*html.Node) (first *html.Node) {
	seen := map[*html.Node]bool{}
	for _, n := range blocks {
		if !isParagraph(n) {
			continue
		}
		if seen[n.Parent] {
			return n.Parent
		}
		seen[n.Parent], first = true, cmp.Or(first, n.Parent)
	}
	return first
}

// trimStart removes the labels above the body: a date, a byline, the name of a section.
func trimStart(blocks []*html.Node) {
	const most = 6 // more short lines are a poem or a recipe
	body := containerOf(blocks)
	start := slices.IndexFunc(blocks, func(n *html.Node) bool { return isParagraph(n) && !isHeading(n) && n.Parent == body })
	if start < 0 || start > most {
		return
	}
	for _, n := range blocks[:start] {
		if isLabel(n) && (n.Parent != body || isDateline(n) || strings.HasPrefix(textOf(n), "By ")) {
			n.Parent.RemoveChild(n)
		}
	}
}

// trimEnd removes, from the end, lists of links, labels, and the headings of what is no longer there.
func trimEnd(blocks []*html.Node) {
	var body *html.Node // holds the last paragraph
	for _, n := range blocks {
		if isParagraph(n) {
			body = n.Parent
		}
	}
	for _, n := range slices.Backward(blocks) {
		size := measure(n)
		isLinks := is(n, atom.Ul, atom.Ol) && 5*size.linked > 4*size.text
		announces := isHeading(n) || size.text < shortestParagraph && strings.HasSuffix(textOf(n), ":")
		if n.Parent == nil || !isLinks && !announces && (!isLabel(n) || body == nil || n.Parent == body) {
			return
		}
		n.Parent.RemoveChild(n)
	}
}

// isLabel reports whether n is a few words that are no sentence, and no part of a quotation, a list or a table.
func isLabel(n *html.Node) bool {
	isStructure := func(n *html.Node) bool {
		return is(n, atom.Blockquote, atom.Li, atom.Dl, atom.Td) || isNote(n) || isPanel(n)
	}
	return n.DataAtom == atom.P && measure(n).text < shortestParagraph && !isSentence(n) && closest(n, isStructure) == nil
}

func isSentence(n *html.Node) bool {
	last, _ := utf8.DecodeLastRuneInString(textOf(n))
	return unicode.In(last, unicode.Sentence_Terminal, unicode.Quotation_Mark)
}
