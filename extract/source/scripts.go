package source

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// A Read is something that a script has read of a page, and may act on. It mirrors noteRead in js/fetch/queries.js.
type Read struct {
	What     string `json:"what"`     // an attribute, or one of the constants below
	Selector string `json:"selector"` // of the elements that it may be read of
	Script   string `json:"script"`
	Position int    `json:"position"` // in the script, in UTF-16
}

const (
	readsPage       = "#page" // its address, its title or all of its text
	readsParameters = "#parameters"
	readsCookies    = "#cookies"
	readsText       = "#text"
	readsAttributes = "#attributes"
)

// spellingReach is how much of a script is looked at, on each side of a read.
const spellingReach = 100

// harmlessRead matches the code around a read, at ‸, that lets nothing depend on what was read.
// Any other spelling counts, so disguising a script only sends its pages to the browser.
var harmlessRead = lazyPattern(strings.Join([]string{
	// The address goes into a URL, a link or the history, and a read from there is seen too.
	`new URL\((?:[^()]*,\s*)?[\w$.]+‸\w+\s*\)`,
	`\.href\s*=\s*[\w$.]+‸href\s*[;,]`,
	`\.‸(?:replace|push)State\(`,
	`\.(?:replace|push)State\([^()]*,\s*[\w$.]+‸title\s*[,)]`, // which browsers ignore
	// jQuery keeps it as the default for requests.
	`\burl:\s*[\w$.]+‸href,\s*type:\s*"GET",\s*isLocal:`,
	`‸href\.split\(["']#["']\)\[1\]`,
	`‸\w+\.trim\(\)\.length\s*(?:>|[!=]==?)\s*0\s*[);&|]`,
	`\.outerHTML\s*=\s*(?:'[^']*'|"[^"]*")\s*\+\s*[\w$.]+‸outerHTML\s*\+\s*["']`,
	`‸classList\.(?:add|remove|toggle)\(`,
}, "|"))

func (r Read) isHarmless(script string) bool {
	units := 0
	for at, char := range script {
		if units == r.Position {
			return harmlessRead().MatchString(script[max(at-spellingReach, 0):at] + "‸" + script[at:min(at+spellingReach, len(script))])
		}
		units += utf16.RuneLen(char)
	}
	return false
}

// ofPage stands for a query, where a read is of no element.
const ofPage = -1

// scripts is what the scripts of a kind are known to take an interest in. They
// did nothing to the pages that were checked, but may to one that differs in such a thing.
type scripts struct {
	queried map[string]int // by selector, the query's id
	queries selectors
	reads   map[int][]string // by that id, what is read of its elements; or ofPage
	judged  map[Read]bool
	counted int // reads

	globals  map[string]bool      // the names that may be an element's id
	removed  []string             // the ids of the elements that they take out
	restyled map[string]restyling // by id
}

// A restyling is what scripts make of an element's style attribute on every page, as to show a search box.
type restyling struct{ from, to string }

// scriptsOf takes the first observation of a kind.
func scriptsOf(page *Page, observation Observation) scripts {
	s := scripts{queried: map[string]int{}, reads: map[int][]string{}, judged: map[Read]bool{}, globals: map[string]bool{}}
	s.removed = slices.DeleteFunc(observation.Missing, func(id string) bool { return !page.ids[id] })
	s.restyled = map[string]restyling{}
	for n := range dom.Elements(page.root) {
		id, from := dom.Attr(n, "id"), dom.Attr(n, "style")
		if to, sought := observation.StylesByID[id]; sought && to != from {
			s.restyled[id] = restyling{from, to}
		}
	}
	for _, n := range page.assets {
		maps.Copy(s.globals, globalsIn(dom.Attr(n, "onload")+" "+dom.Attr(n, "onerror")))
		if n.DataAtom == atom.Script {
			maps.Copy(s.globals, globalsIn(dom.OwnText(n)))
		}
	}
	for _, text := range observation.Scripts {
		maps.Copy(s.globals, globalsIn(text))
	}
	return s
}

func (s *scripts) removes(n *html.Node) bool {
	return len(s.removed) > 0 && slices.Contains(s.removed, dom.Attr(n, "id"))
}

// restyle returns n, or a copy with the style attribute that scripts give it.
func (s *scripts) restyle(n *html.Node) *html.Node {
	if len(s.restyled) == 0 {
		return n
	}
	change, known := s.restyled[dom.Attr(n, "id")]
	if !known || change.from != dom.Attr(n, "style") {
		return n
	}
	copied := *n
	copied.Attr = slices.Clone(n.Attr)
	attributeChange{set: []html.Attribute{{Key: "style", Val: change.to}}}.apply(&copied)
	return &copied
}

// watch returns the id of a query.
func (s *scripts) watch(selector string) int {
	id, known := s.queried[selector]
	if !known {
		id = len(s.queried)
		s.queried[selector] = id
		s.queries.addLoosely(selector, id)
	}
	return id
}

func (s *scripts) learn(observation Observation) {
	for _, query := range observation.Queries {
		s.watch(query)
	}
	for _, read := range observation.Reads {
		if !s.judged[read] && !read.isHarmless(observation.Scripts[read.Script]) {
			s.count(read)
		}
		s.judged[read] = true
	}
}

func (s *scripts) count(read Read) {
	id := ofPage
	if read.Selector != "" {
		id = s.watch(read.Selector)
	}
	if !slices.Contains(s.reads[id], read.What) {
		s.reads[id] = append(s.reads[id], read.What)
		s.counted++
	}
}
