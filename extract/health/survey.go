package health

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
	"github.com/skiff/skiff/extract/internal/jsonld"
)

// longestNotice is the size beyond which a block of text is prose, and no message to the visitor.
const longestNotice = 260

// survey is what one walk over a page finds. Its texts are folded to lower case.
type survey struct {
	Page
	at, asked *url.URL
	things    []jsonld.Thing

	headlines []string // the title and the top headings
	subheads  []string // lesser headings that open the page
	notices   func() []notice
	controls  []string // the labels of links and buttons, as they are written
	prose     int      // how much there is to read, apart from links, forms and the site's frame
	trailsOff bool     // a paragraph ends in an ellipsis
	article   bool     // the page declares itself a dated or signed piece of writing
	hasText   bool
	parts

	names     namings
	text      strings.Builder // less what is quoted
	lines     []notice        // of text, as they are written
	lineStart int
	lineSize  int // the share of the last line that is prose
}

// notice is a short block of text, less what it quotes.
type notice struct {
	text        string
	proseBefore int
}

// place says what a node is inside.
type place struct {
	frame   bool // the site's header, navigation, sidebar, footer, comments or consent prompt
	main    bool
	modal   bool
	form    bool
	control bool
	quoted  bool
}

func surveyOf(page Page) *survey {
	s := &survey{Page: page, at: parseURL(page.URL), asked: parseURL(page.RequestedURL), things: jsonld.Read(page.Doc, "mainEntity")}
	s.names, s.notices = namings{}, sync.OnceValue(s.findNotices)
	if page.Doc == nil {
		s.prose = sizeOf(page.Text)
		return s
	}
	s.headlines = []string{fold(dom.Title(page.Doc))}
	s.walk(page.Doc, place{})
	s.endLine(place{})
	if !s.hasText {
		s.prose = sizeOf(page.Text)
	}
	if s.prose < brief {
		s.headlines = append(s.headlines, s.subheads...)
	}
	s.article = dom.MetaOf(page.Doc).First("article:published_time", "citation_title") != "" ||
		slices.ContainsFunc(s.things, func(t jsonld.Thing) bool { return t.IsKindOf("Article") || t.IsKindOf("Posting") })
	return s
}

func parseURL(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func (s *survey) walk(n *html.Node, in place) {
	if n.Type == html.TextNode {
		s.addText(n.Data, in)
		return
	}
	outer := in
	if n.Type == html.ElementNode {
		names := s.names.of(n)
		in = in.enter(n, names)
		s.note(n, in, names)
		if hasNoProse(n) {
			return
		}
	}
	isBlock := n.Type == html.ElementNode && !isInline(n)
	if isBlock {
		s.endLine(outer)
	}
	start := s.text.Len() - s.lineStart
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		s.walk(child, in)
	}
	if text := s.line(); start < len(text) && !in.frame {
		switch {
		case in.control && !outer.control:
			s.controls = append(s.controls, text[start:])
		case n.Data == "h1":
			s.headlines = append(s.headlines, fold(text[start:]))
		case s.prose < scant/4 && among("h2 h3 legend", n.Data):
			s.subheads = append(s.subheads, fold(text[start:]))
		}
	}
	if isBlock {
		s.endLine(in)
	}
}

func hasNoProse(n *html.Node) bool {
	switch n.Data {
	case "script", "style", "noscript", "template", "title", "svg", "select", "textarea", "iframe":
		return true
	}
	return false
}

func isInline(n *html.Node) bool {
	switch n.Data {
	case "a", "abbr", "b", "cite", "code", "em", "font", "i", "kbd", "mark", "q", "samp", "small", "span", "strong", "sub", "sup", "time", "u":
		return true
	}
	return false
}

func (in place) enter(n *html.Node, names naming) place {
	role := dom.Attr(n, "role")
	in.main = in.main || n.Data == "main" || n.Data == "article" || role == "main"
	in.modal = in.modal || n.Data == "dialog" || dom.Attr(n, "aria-modal") == "true"
	in.control = in.control || role == "button"
	switch n.Data {
	case "html", "body":
		return in
	case "main":
		in.frame = false
		return in
	case "label", "fieldset":
		in.form = true
	case "a", "button":
		in.control = true
	case "blockquote", "code", "figcaption", "kbd", "pre", "q", "samp":
		in.quoted = true
	case "nav", "aside", "footer":
		in.frame = true
	}
	isHeader := !in.main && (n.Data == "header" || names.header)
	isConsent := dom.Attr(n, "data-skiff-overlay") == "consent" // as marked when the page was rendered
	in.frame = in.frame || names.frame || isHeader || isConsent || among("banner navigation complementary contentinfo search", role)
	return in
}

func (s *survey) addText(text string, in place) {
	size := sizeOf(text)
	s.hasText = s.hasText || size > 0
	if !in.frame && !in.control && !in.form && !in.modal {
		s.lineSize += size
	}
	if !in.quoted {
		s.text.WriteString(text)
	}
}

func (s *survey) line() string { return s.text.String()[s.lineStart:] }

func (s *survey) endLine(in place) {
	text := strings.TrimSpace(s.line())
	if !in.frame && text != "" {
		s.lines = append(s.lines, notice{text, s.prose})
	}
	if s.lineSize > scant/2 {
		s.trailsOff = strings.HasSuffix(strings.TrimRight(text, "])"), "…") || strings.HasSuffix(text, "...")
	}
	s.prose += s.lineSize
	s.lineStart, s.lineSize = s.text.Len(), 0
}

// findNotices picks out the lines that could be a message to the visitor. A long page is seldom asked for them.
func (s *survey) findNotices() (notices []notice) {
	for _, line := range s.lines {
		if sizeOf(line.text) > longestNotice {
			continue
		}
		if text := fold(line.text); sideMatters.foundIn(text) == "" {
			notices = append(notices, notice{withoutQuotes(text), line.proseBefore})
		}
	}
	return notices
}

// sizeOf measures text so that a page says about as much per unit in any script.
func sizeOf(text string) int {
	size := 0
	for _, r := range text {
		switch {
		case ' ' < r && r < unicode.MaxASCII:
			size++
		case r == ' ':
		case isDense(r):
			size += 3
		case !unicode.IsSpace(r):
			size++
		}
	}
	return size
}

// isDense reports whether r is of a script in which one character is a syllable or a word.
func isDense(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// under reports whether the page has less prose than limit. One that declares itself an article gets the benefit of the doubt.
func (s *survey) under(limit int) bool {
	if s.article {
		limit /= 4
	}
	return s.prose < limit
}

// headline returns the phrase that a clause of the title or of a top heading consists of, or "".
func (s *survey) headline(list phrases) string {
	for _, headline := range s.headlines {
		if phrase := list.makeUp(headline); phrase != "" {
			return phrase
		}
	}
	return ""
}

// says returns the first of the phrases that a notice holds, and how much prose precedes it.
func (s *survey) says(list phrases) (phrase string, proseBefore int) {
	for _, n := range s.notices() {
		if phrase := list.foundIn(n.text); phrase != "" {
			return phrase, n.proseBefore
		}
	}
	return "", 0
}

// opensWith is says for a notice that comes before any real content.
func (s *survey) opensWith(list phrases) string {
	if phrase, proseBefore := s.says(list); proseBefore < scant {
		return phrase
	}
	return ""
}

func (s *survey) offers(list phrases) bool {
	return slices.ContainsFunc(s.controls, func(label string) bool { return list.foundIn(fold(label)) != "" })
}
