package source

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// Observation is what the browser made of one page. It mirrors the result of js/fetch/study.js.
type Observation struct {
	// Rules are those that can change a look.
	Rules []struct {
		Name     string `json:"name"`
		Selector string `json:"selector"`
		Undoable bool   `json:"undoable"` // by a rule that is not listed
	} `json:"rules"`
	Samples []struct {
		Tag         string     `json:"tag"`
		Attributes  attributes `json:"attributes"`
		ParentClass string     `json:"parentClass"`
		Rules       []int      `json:"rules"`
		Context     context    `json:"context"`
		Empty       bool       `json:"empty"`
		Look        look       `json:"look"`
	} `json:"samples"`
	// Classes are those that any rule names, and ClassParts what rules seek within a class attribute.
	Classes    []string `json:"classes"`
	ClassParts []string `json:"classParts"`

	Queries    []string          `json:"queries"` // the selectors that scripts looked for
	Reads      []Read            `json:"reads"`
	Missing    []string          `json:"missing"`    // the ids among those queries that no element had in the end
	StylesByID map[string]string `json:"stylesById"` // the style attributes, in the end, of the others
	Roots      []attributes      `json:"roots"`      // of html and body, as scripts left them

	Scripts map[string]string `json:"-"` // their text, by address
}

type attributes []struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (list attributes) parsed() (parsed []html.Attribute) {
	for _, a := range list {
		parsed = append(parsed, html.Attribute{Key: a.Name, Val: a.Value})
	}
	return parsed
}

// Styles is what has been learnt of one kind of page. The zero value knows only the
// HTML standard. Several may Read at once, but none while it learns.
type Styles struct {
	ruleIDs  map[string]int // by name; -1 for one that could not be read
	undoable []bool         // by id
	rules    selectors
	classes  styledClasses
	looks    map[string]look // by signature
	refuted  int             // looks
	hasLines bool            // some look is that of a line
	roots    [2]attributeChange
	scripts  scripts
}

// Size returns how many things have been learnt.
func (s *Styles) Size() int {
	return len(s.ruleIDs) + len(s.looks) + len(s.scripts.queried) + s.scripts.counted
}

// Learn takes in an observation on page. It returns the traits that have turned out to stand for several looks.
func (s *Styles) Learn(page *Page, observation Observation) (refuted []string) {
	if s.looks == nil {
		s.ruleIDs, s.looks = map[string]int{}, map[string]look{}
		s.scripts = scriptsOf(page, observation)
		for i, n := range page.roots() {
			if n != nil && i < len(observation.Roots) {
				s.roots[i] = changeOf(n, observation.Roots[i].parsed())
			}
		}
	}
	s.scripts.learn(observation)
	s.classes.learn(observation)
	ids := make([]int, len(observation.Rules))
	for i, rule := range observation.Rules {
		ids[i] = s.ruleID(rule.Name, rule.Selector, rule.Undoable)
	}
	for _, sample := range observation.Samples {
		of := subject{
			node: &html.Node{Data: sample.Tag, Attr: sample.Attributes.parsed()}, parentClass: sample.ParentClass,
			context: sample.Context, empty: sample.Empty,
		}
		for _, index := range sample.Rules {
			if index >= 0 && index < len(ids) && ids[index] >= 0 {
				of.rules = append(of.rules, ids[index])
			}
		}
		slices.Sort(of.rules)
		signature := string(s.appendSignature(nil, of))
		switch known, seen := s.looks[signature]; {
		case !seen:
			s.looks[signature], s.hasLines = sample.Look, s.hasLines || sample.Look.Line
		case known != sample.Look && !known.Varies:
			known.Varies = true
			s.looks[signature], refuted = known, append(refuted, signature)
		}
	}
	s.refuted += len(refuted)
	return refuted
}

func (s *Styles) ruleID(name, selector string, undoable bool) int {
	id, known := s.ruleIDs[name]
	switch {
	case known:
	case s.rules.add(selector, len(s.undoable)):
		id, s.undoable = len(s.undoable), append(s.undoable, undoable)
	default:
		id = -1
		s.scripts.watch(selector) // whatever it may match has to be checked
	}
	s.ruleIDs[name] = id
	return id
}

// A subject is all that an element's look is taken to depend on.
type subject struct {
	node        *html.Node
	parentClass string
	rules       []int
	context     context
	empty       bool
}

// appendSignature appends what is equal for elements that look alike. Their ids, text and most classes are no part of it.
func (s *Styles) appendSignature(key []byte, of subject) []byte {
	key = append(append(key, of.node.Data...), ' ')
	key = strconv.AppendBool(strconv.AppendInt(key, int64(of.context), 10), of.empty)
	exact := of.context.isOdd()
	for _, id := range of.rules {
		key = strconv.AppendInt(append(key, ' '), int64(id), 10)
		exact = exact || s.undoable[id]
	}
	if exact {
		key = s.classes.appendTo(append(key, ' '), dom.Attr(of.node, "class"))
		key = s.classes.appendTo(append(key, " in "...), of.parentClass)
	}
	return appendStyling(key, of.node.Attr)
}

// An attributeChange is what scripts do to an element on every page, such as to name the theme on its root for the style sheets.
type attributeChange struct {
	set            []html.Attribute
	added, removed []string // classes
}

func (p *Page) roots() [2]*html.Node { return [2]*html.Node{p.root, p.body} }

func changeOf(n *html.Node, after []html.Attribute) (change attributeChange) {
	was, is := strings.Fields(dom.Attr(n, "class")), strings.Fields(dom.Attr(&html.Node{Attr: after}, "class"))
	change.added, change.removed = without(is, was), without(was, is)
	for _, a := range after {
		if a.Key != "class" && !slices.Contains(n.Attr, a) {
			change.set = append(change.set, a)
		}
	}
	return change
}

func (c attributeChange) apply(n *html.Node) {
	changed := c.set
	if len(c.added)+len(c.removed) > 0 {
		kept := without(strings.Fields(dom.Attr(n, "class")), slices.Concat(c.removed, c.added))
		changed = append(slices.Clip(changed), html.Attribute{Key: "class", Val: strings.Join(append(kept, c.added...), " ")})
	}
	for _, a := range changed {
		n.Attr = append(slices.DeleteFunc(n.Attr, func(old html.Attribute) bool { return old.Key == a.Key }), a)
	}
}

func without(words, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(unwanted, word) })
}
