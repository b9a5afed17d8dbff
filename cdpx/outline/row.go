package outline

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
)

// mostFacts bounds what is kept of a row, so that rows within rows cost no more than the page.
const mostFacts = 64

// A fact is one text of a row.
type fact struct {
	text   string
	id     int  // of the element or cell that shows it, if any
	label  bool // of a button
	value  bool // of a field or a cell
	naming bool // its column tells the rows of the list apart
	title  bool // it is the row's name
	key    bool // a row without it is another record
}

// A row is what one reading shows of a record: a table row, a list item, a card or the text beside a control.
// It holds no node, so that remembering it keeps no tree in memory.
type row struct {
	facts    []fact
	within   uint64 // digest of the page's title and of the rows around it
	content  uint64 // of that and the facts, less their times
	unranked uint64 // the same without the row's number, if it starts with that
	exact    uint64 // of all its text
	controls uint64 // of its controls' labels and states
	card     bool   // it is the text before a control that is in no list

	// What its list says of it.
	index, length  int
	twins          int    // other rows of the page with the same content
	title          string // the gist of the fact that names it, if one does
	name           string // as much of that as tells it from the others
	commonEnd      bool   // another title ends in the same word, which may be a status
	previous, next neighbour
	above          uint64 // digest of all the rows before it
}

// A neighbour is the row before or after another. It is zero at the list's end.
type neighbour struct {
	name    string
	content uint64
}

// is reports whether two readings show the same neighbour. An edit nearby can change which of its facts name it.
func (n neighbour) is(other neighbour) bool {
	return n.content == other.content || n.name == other.name && n.content != 0 && other.content != 0
}

func (r *row) isLast() bool { return r.index == r.length-1 }

func (r *row) isListed() bool { return r != nil && r.length > 1 }

func (r *row) text() string {
	texts := make([]string, len(r.facts))
	for i, f := range r.facts {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}

// newRow reads the facts in box, up to the node end if there is one.
func newRow(seed maphash.Seed, within uint64, box, end *Node) *row {
	r := &row{within: within, content: mix(within, 1), unranked: within, exact: box.digest}
	r.facts = make([]fact, 0, min(len(box.Children)+1, mostFacts))
	var gather func(n, owner *Node)
	gather = func(n, owner *Node) {
		if len(r.facts) >= mostFacts || isPassing(n.Role) || end != nil && n.first >= end.first {
			return
		}
		if n.Role != "" && n.Kind != Row {
			owner = n
		}
		r.add(seed, n, owner)
		for _, child := range n.Children {
			gather(child, owner)
		}
	}
	gather(box, box)
	for i, f := range r.facts {
		digest := maphash.String(seed, timeless(f.text))
		if r.content = mix(r.content, digest); i > 0 {
			r.unranked = mix(r.unranked, digest)
		}
	}
	return r
}

// add notes what n shows. owner is the nearest element at or around it.
func (r *row) add(seed maphash.Seed, n, owner *Node) {
	if name := strings.TrimSpace(n.Name); HasWords(name) && (n.Kind != Cell || len(n.Children) == 0) {
		// A custom select is named by its value.
		isValue := owner.Kind == Cell || owner.Role == "combobox"
		r.facts = append(r.facts, fact{text: name, id: owner.ID, label: n.Role == "button", value: isValue})
	}
	if value := n.value(); value != "" {
		r.facts = append(r.facts, fact{text: value, id: owner.ID, value: true})
	}
	if n.Role == "button" || isChoice(n.Role) {
		states := n.State()
		r.controls = mix(r.controls, maphash.Comparable(seed, [...]string{n.Name, states.Pressed, states.Expanded, states.Checked}))
	}
}

// isRanked reports whether the row starts with its place in the list.
func (r *row) isRanked() bool {
	return len(r.facts) > 1 && strings.Trim(r.facts[0].text, "#.)") == strconv.Itoa(r.index+1)
}

func (r *row) isTitledAfterRank() bool {
	return slices.ContainsFunc(r.facts[1:], func(f fact) bool { return f.title })
}

// shows reports whether one of r's facts passes test.
func (r *row) shows(test func(text string) bool) bool {
	return slices.ContainsFunc(r.facts, func(f fact) bool { return test(f.text) })
}

// lost returns the facts of r that other lacks, with texts compared as form leaves them.
func (r *row) lost(other *row, form func(string) string) (lost []fact) {
	left := make(map[string]int, len(other.facts))
	for _, f := range other.facts {
		left[form(f.text)]++
	}
	for _, f := range r.facts {
		text := form(f.text)
		if left[text]--; left[text] < 0 {
			lost = append(lost, f)
		}
	}
	return lost
}

// isPassing roles come and go within a row without making it another row.
func isPassing(role string) bool {
	return isLive(role) || role == "menu" || role == "listbox" || role == "tooltip" || role == "toolbar"
}

// mix appends one digest to another.
func mix(digest, more uint64) uint64 {
	const prime = 1099511628211
	return digest*prime + more
}
