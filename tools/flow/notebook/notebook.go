// Package notebook notes what a client does, as the steps of a flow.
package notebook

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/skiff/skiff/tools/flow/flowfile"
)

// The bounds of a notebook. What lies past them is counted as a gap.
const (
	mostNotedBytes = flowfile.MaxBytes / 2
	mostGaps       = 20
	blankPage      = "about:blank"
)

// Notebook holds the steps since a client began, or last saved a flow. It is safe for concurrent use.
type Notebook struct {
	mu sync.Mutex
	notes
}

type notes struct {
	steps   []flowfile.Step
	bytes   int
	gaps    []gap
	session string
	tabs    tabNumbers

	// Typed passwords are known only by a digest, so that the same one gets the same key.
	seed      maphash.Seed
	passwords map[uint64]string
}

// A gap is an action that the flow lacks.
type gap struct {
	what  string
	after int // steps before its first time
	times int
}

// Where is the tab that a step ran in.
type Where struct {
	Tab  int    // zero if the step needs none
	From string // its address before the step
	Open []int  // the ids of all open tabs, rising
}

// New returns an empty notebook.
func New() *Notebook { return &Notebook{notes: notes{seed: maphash.MakeSeed()}} }

// Note adds a step, behind a switch of tabs if it needs one. The Tab of a Switch or a Close comes from where.
func (n *Notebook) Note(where Where, step flowfile.Step) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if where.Tab == 0 {
		n.add(step)
		return
	}
	if len(n.steps) == 0 {
		n.start(where, step)
		return
	}
	number, was := n.tabs.number(where), n.tabs.current
	if step.Action == flowfile.Goto && number != was && len(where.Open) == 1 && where.From == blankPage {
		step.Action = flowfile.Open // the call found no tab, and made this one
	}
	switch {
	case number == 0:
		n.skip(fmt.Sprintf("%s in a tab that was open before the flow began", step.Action))
		return
	case step.Action == flowfile.Close:
		step.Tab = number
		n.add(step)
		return
	}
	if n.tabs.current = number; number != was && step.Action != flowfile.Open {
		n.add(flowfile.Step{Action: flowfile.Switch, Tab: number})
	}
	switch last := &n.steps[len(n.steps)-1]; {
	case step.Action == flowfile.Switch:
	case step.Action == flowfile.Goto && last.Action == flowfile.Open && last.URL == blankPage:
		last.URL = step.URL
	default:
		n.add(step)
	}
}

// start notes the first step. A flow begins with an address, in one tab.
func (n *notes) start(where Where, step flowfile.Step) {
	if step.Context != "" { // a replay's first tab is in no such context, so this one is its second
		n.tabs = tabNumbers{first: unusedTab, newest: where.Tab - 1, second: where.Tab, current: 2}
		n.add(step)
		return
	}
	if step.Action == flowfile.Open || step.Action == flowfile.Switch || step.Action == flowfile.Close {
		return
	}
	n.tabs = tabNumbers{}
	n.tabs.number(where)
	if step.Action != flowfile.Goto && where.From != "" {
		n.add(flowfile.Step{Action: flowfile.Goto, URL: where.From})
	}
	n.add(step)
}

func (n *notes) add(step flowfile.Step) {
	size := len(step.String()) + len(strings.Join(step.Values, "")) + len(strings.Join(step.Files, ""))
	if step.Value != nil {
		size += len(*step.Value)
	}
	if len(n.steps) == flowfile.MaxSteps || n.bytes+size > mostNotedBytes {
		n.skip(fmt.Sprintf("steps past the limit of %d steps or %d KiB", flowfile.MaxSteps, mostNotedBytes>>10))
		return
	}
	n.steps, n.bytes = append(n.steps, step), n.bytes+size
}

// Skip records an action that cannot be noted, for Draft to tell.
func (n *Notebook) Skip(what string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.skip(what)
}

func (n *notes) skip(what string) {
	known := func(g gap) bool { return g.what == what }
	if len(n.gaps) >= mostGaps && !slices.ContainsFunc(n.gaps, known) {
		what = "other actions"
	}
	if at := slices.IndexFunc(n.gaps, known); at >= 0 {
		n.gaps[at].times++
	} else {
		n.gaps = append(n.gaps, gap{what, len(n.steps), 1})
	}
}

// Restart records that the tabs were replaced by a new one in session, which may be empty.
func (n *Notebook) Restart(session string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.steps) > 0 {
		n.skip("a change of browser or session")
	}
	n.session, n.tabs = session, tabNumbers{}
}

// KeyFor returns the key of the secret that stands for a password typed into the field of that name.
func (n *Notebook) KeyFor(field, password string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	digest := maphash.String(n.seed, password)
	if key, known := n.passwords[digest]; known {
		return key
	}
	key := "PASSWORD"
	words := strings.FieldsFunc(strings.ToUpper(field), func(r rune) bool { return r < 'A' || r > 'Z' })
	if len(words) > 0 && len(field) < 40 {
		key = strings.Join(words, "_")
	}
	for _, taken := range n.passwords {
		if taken == key {
			key = fmt.Sprintf("%s_%d", key, len(n.passwords)+1)
			break
		}
	}
	if n.passwords == nil {
		n.passwords = map[uint64]string{}
	}
	if len(n.passwords) < flowfile.MaxSteps {
		n.passwords[digest] = key
	}
	return key
}

// Clear drops the steps, and returns how many there were. The session still holds.
func (n *Notebook) Clear() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	count := len(n.steps)
	n.notes = notes{session: n.session, seed: n.seed}
	return count
}

// unusedTab is the id of a first tab in which the flow does nothing.
const unusedTab = -1

// tabNumbers counts tabs as a replay will: the flow's first is 1, and those that open later follow.
type tabNumbers struct {
	first   int // the id of tab 1
	newest  int // of the tabs that were open before the flow
	second  int // the id of tab 2, once it has been seen
	current int // a number
}

// number returns 0 for a tab that a replay will not have.
func (t *tabNumbers) number(where Where) int {
	if t.first == 0 {
		*t = tabNumbers{first: where.Tab, newest: slices.Max(append(slices.Clone(where.Open), where.Tab)), current: 1}
	}
	for _, id := range append(slices.Clone(where.Open), where.Tab) {
		if id > t.newest && (t.second == 0 || id < t.second) {
			t.second = id
		}
	}
	switch {
	case where.Tab == t.first:
		return 1
	case where.Tab <= t.newest:
		return 0
	}
	return where.Tab - t.second + 2
}
