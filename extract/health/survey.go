package health

import (
	"net/url"
	"slices"
	"strings"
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
	notices   []notice
	controls  []string // the labels of links and buttons
	prose     int      // how much there is to read, apart from links, forms and the site's frame
	trailsOff bool     // a paragraph ends in an ellipsis
	article   bool     // the page declares itself a dated or signed piece of writing
	hasText   bool
	parts

	line     strings.Builder
	lineSize int // the share of line that is prose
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
		in = in.enter(n)
		s.note(n, in)
		if among("script style noscript template title svg select textarea iframe", n.Data) {
			return
		}
	}
	isBlock := n.Type == html.ElementNode && !among("a abbr b cite code em font i kbd mark q samp small span strong sub sup time u", n.Data)
	if isBlock {
		s.endLine(outer)
	}
	start := s.line.Len()
	for child := range n.ChildNodes() {
		s.walk(child, in)
	}
	if text := s.line.String(); start < len(text) && !in.frame {
		switch {
		case in.control && !outer.control:
			s.controls = append(s.controls, fold(text[start:]))
		case n.Data == "h1":
			s.headlines = append(s.headlines, fold(text[start:]))
		case among("h2 h3 legend", n.Data) && s.prose < scant/4:
			s.subheads = append(s.subheads, fold(text[start:]))
		}
	}
	if isBlock {
		s.endLine(in)
	}
}

func (in place) enter(n *html.Node) place {
	role := dom.Attr(n, "role")
	in.main = in.main || among("main article", n.Data) || role == "main"
	in.modal = in.modal || n.Data == "dialog" || dom.Attr(n, "aria-modal") == "true"
	in.form = in.form || n.Data == "label" || n.Data == "fieldset"
	in.control = in.control || among("a button", n.Data) || role == "button"
	in.quoted = in.quoted || among("blockquote code figcaption kbd pre q samp", n.Data)
	switch {
	case among("html body", n.Data):
	case n.Data == "main":
		in.frame = false
	case among("nav aside footer", n.Data), n.Data == "header" && !in.main, among("banner navigation complementary contentinfo search", role):
		in.frame = true
	case dom.Attr(n, "data-skiff-overlay") == "consent": // as marked when the page was rendered
		in.frame = true
	case slices.ContainsFunc(namesOf(n), func(name string) bool { return among(frameNames, name) || name == "header" && !in.main }):
		in.frame = true
	}
	return in
}

const frameNames = "site-header masthead topbar top-bar navbar nav menu sidebar footer site-footer comments comments-area newsletter" +
	" cookie-banner cookie-consent cookie-notice onetrust-consent-sdk cybotcookiebotdialog didomi-host"

// namesOf returns the id and the classes of an element.
func namesOf(n *html.Node) []string {
	return strings.Fields(strings.ToLower(dom.Attr(n, "id") + " " + dom.Attr(n, "class")))
}

func (s *survey) addText(text string, in place) {
	size := sizeOf(text)
	s.hasText = s.hasText || size > 0
	if !in.frame && !in.control && !in.form && !in.modal {
		s.lineSize += size
	}
	if !in.quoted {
		s.line.WriteString(text)
	}
}

func (s *survey) endLine(in place) {
	text := fold(s.line.String())
	if size := sizeOf(text); size > 0 && size <= longestNotice && !in.frame && sideMatters.foundIn(text) == "" {
		s.notices = append(s.notices, notice{withoutQuotes(text), s.prose})
	}
	if s.lineSize > scant/2 {
		s.trailsOff = strings.HasSuffix(strings.TrimRight(text, "])"), "…") || strings.HasSuffix(text, "...")
	}
	s.prose += s.lineSize
	s.line.Reset()
	s.lineSize = 0
}

// sizeOf measures text so that a page says about as much per unit in any script.
func sizeOf(text string) int {
	size := 0
	for _, r := range text {
		switch {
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
	for _, n := range s.notices {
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
	return slices.ContainsFunc(s.controls, func(label string) bool { return list.foundIn(label) != "" })
}
