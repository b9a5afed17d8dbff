package article

import (
	"log/slog"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// longestLead bounds the paragraphs between a headline and its body. More are something else.
const longestLead = 3

// A story is an article, marked out in its page.
type story struct {
	page        *html.Node
	headline    *html.Node // may be nil
	hadComments bool
	isMarked    bool // as an article, by its metadata or as the one article element
	isDated     bool // by its metadata or a dateline, which manuals and listings lack

	blocks     []*html.Node // of the page
	kept       map[*html.Node]bool
	first      int // the block of the headline, or -1
	start, end int // the blocks from the first paragraph of the body to the last
}

// findStory reports whether page, which it changes, is one article and its surroundings.
func findStory(page *html.Node, title string, g genre) (story, bool) {
	s := story{page: page, headline: headlineOf(page, title)}
	s.isMarked = g >= declared || query(page).Find("article").Length() == 1
	isQuestion := s.headline != nil && strings.HasSuffix(textOf(s.headline), "?") // then the comments may be its answers
	if g >= declared || s.isMarked && !isQuestion {
		s.hadComments = dropComments(page, s.headline)
		dropAsides(page, s.headline)
	}
	s.blocks = blocksOf(page)
	s.first = slices.IndexFunc(s.blocks, func(n *html.Node) bool { return holds(n, s.headline) })
	s.keep(pick(s.scope(g)))
	if s.start >= s.end {
		return s, false
	}
	s.isDated = g == published || s.hasDateline()
	s.restore()
	return s, s.standsForPage(g)
}

// scope returns the part of the page that its markup gives for the article. Teasers
// elsewhere may be longer than a short article, and Readability would take them.
func (s *story) scope(g genre) *html.Node {
	marked := query(s.page).Find(bodyMarks).Nodes
	if len(marked) != 1 {
		marked = []*html.Node{closest(s.headline, func(n *html.Node) bool { return n.DataAtom == atom.Article })}
	}
	if g < declared || marked[0] == nil {
		return s.page
	}
	paragraphs := 0
	for _, n := range blocksOf(marked[0]) {
		if isParagraph(n) {
			paragraphs++
		}
	}
	if paragraphs <= 2 && 4*measure(marked[0]).prose() < measure(s.page).prose() {
		return s.page // only the lead, perhaps
	}
	return marked[0]
}

// pick returns the texts and images under root that Readability takes for the article.
// It rewrites the tree that it reads, so it gets a copy whose leaves are numbered.
func pick(root *html.Node) map[*html.Node]bool {
	const number = "data-skiff-leaf"
	originals, copied := slices.Collect(root.Descendants()), clone(root)
	for i, n := range slices.Collect(copied.Descendants()) {
		if isLeaf(n) {
			n.Attr = append(n.Attr, html.Attribute{Key: number, Val: strconv.Itoa(i)})
		}
	}
	copied.Data, copied.DataAtom, copied.Attr = "body", atom.Body, nil
	doc := &html.Node{Type: html.DocumentNode}
	doc.AppendChild(&html.Node{Type: html.ElementNode, Data: "html", DataAtom: atom.Html})
	doc.FirstChild.AppendChild(copied)

	parser := readability.NewParser()
	parser.DisableJSONLD, parser.Logger = true, slog.New(slog.DiscardHandler)
	found, err := parser.ParseAndMutate(doc, nil)
	if err != nil || found.Node == nil {
		return nil
	}
	picked := map[*html.Node]bool{}
	for n := range found.Node.Descendants() {
		if isLeaf(n) && len(n.Attr) > 0 && n.Attr[len(n.Attr)-1].Key == number {
			i, _ := strconv.Atoi(n.Attr[len(n.Attr)-1].Val) // written above
			picked[originals[i]] = true
		}
	}
	return picked
}

func isLeaf(n *html.Node) bool {
	return n.DataAtom == atom.Img || n.Type == html.TextNode && measure(n).text > 0
}

// keep marks each block that has a picked leaf. A sentence or a table is thus kept whole or not at all.
func (s *story) keep(picked map[*html.Node]bool) {
	s.kept, s.start = map[*html.Node]bool{}, len(s.blocks)
	for i, block := range s.blocks {
		for n := range block.Descendants() {
			s.kept[block] = s.kept[block] || picked[n]
		}
		if s.kept[block] && isParagraph(block) {
			s.start, s.end = min(s.start, i), i+1
		}
	}
}

// restore puts back what Readability, which takes one container and goes by names, leaves out:
// the lead under the headline, parts of the body in other containers, and sections, notes and code.
// If the page may be a manual, all that lies among its paragraphs stays.
func (s *story) restore() {
	if s.first >= 0 && s.first < s.start {
		lead := slices.DeleteFunc(slices.Clone(s.blocks[s.first+1:s.start]), func(n *html.Node) bool { return !isLead(n) })
		for _, n := range s.blocks[:s.first] {
			s.kept[n] = s.kept[n] && measure(n).text == 0 // a picture, and not the section's name
		}
		for _, n := range lead {
			s.kept[n] = s.kept[n] || len(lead) <= longestLead
		}
	}
	templates := map[string]bool{}
	for _, n := range s.blocks[s.start:s.end] {
		if s.kept[n] && isParagraph(n) && templateOf(n.Parent) != "" {
			templates[templateOf(n.Parent)] = true
		}
	}
	body := s.body()
	mayBeManual := body != s.page && (!s.isDated || hasSections(body))
	for _, n := range s.blocks[s.first+1:] {
		isMoreBody := templates[templateOf(n.Parent)] && !measure(n).mostlyLinks()
		s.kept[n] = s.kept[n] || isMoreBody || holds(body, n) && (mayBeManual || isEssential(n, body))
	}
}

// body returns the element around the article's paragraphs.
func (s *story) body() *html.Node { return around(s.blocks[s.start].Parent, s.blocks[s.end-1]) }

// isEssential reports whether the structure of a block in body shows it to be content, whatever its name.
func isEssential(block, body *html.Node) bool {
	if size := measure(block); size.code > 0 || size.cells > 0 || is(block, atom.Ul, atom.Ol) && size.linked == 0 {
		return true
	}
	return closest(block, func(n *html.Node) bool { return n == body || isSection(n) || isNote(n) || isPanel(n) }) != body
}

// isPanel reports whether n is a tab, a part that folds, or what a frame shows.
func isPanel(n *html.Node) bool {
	return n.DataAtom == atom.Details || dom.Attr(n, "role") == "tabpanel" || isFrame(n)
}

func isFrame(n *html.Node) bool { return dom.Attr(n, "data-skiff") == "frame" }

// cut removes all from the page but the kept blocks, the headline apart, and returns it.
func (s *story) cut() *html.Node {
	for _, n := range s.blocks {
		if !s.kept[n] {
			n.Parent.RemoveChild(n)
		}
	}
	if s.headline != nil && s.headline.Parent != nil {
		s.headline.Parent.RemoveChild(s.headline)
	}
	prune(s.page, func(n *html.Node, part, _ size, _ bool) bool {
		return part.text == 0 && part.images == 0 && holdsBlocks(n) && !is(n, atom.Td, atom.Th)
	})
	return s.page
}

func isParagraph(n *html.Node) bool {
	size := measure(n)
	return n.DataAtom != atom.H1 && size.prose() >= shortestParagraph && !size.mostlyLinks() && closest(n, isLink) == nil
}

func isLead(n *html.Node) bool {
	isApart := func(n *html.Node) bool {
		return is(n, atom.Aside, atom.Figure, atom.Nav, atom.Footer) || isNamed(n, captionNames...)
	}
	return is(n, atom.P, atom.H2) && isParagraph(n) && closest(n, isApart) == nil
}
