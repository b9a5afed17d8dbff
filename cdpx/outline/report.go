package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// EmptyPage stands for an outline with no lines.
	EmptyPage = "The page shows nothing."
	// NoChanges is the report on an action that changed nothing.
	NoChanges = "No change on the page."
	// NoOtherChanges is the report on an action that only set the values asked for.
	NoOtherChanges = "Nothing else changed."
	// mostListedRemovals is how many adjacent removals are still listed one by one.
	mostListedRemovals = 3
)

// Report says how to tell what an action changed.
type Report struct {
	Near     *Node        // the element acted on, if any
	Quiet    map[Ref]bool // fields set as asked, whose new values need no echo
	Under    *Snapshot    // what the client knew of the page that a dialog has uncovered, if one has
	MaxBytes int
}

// entry is one line of a report.
type entry struct {
	text   string
	at     int
	urgent bool
}

// Changes reports what differs between two snapshots: dialogs and alerts first
// and, if not all fits, what is nearest to the action.
func Changes(before, after *Snapshot, r Report) string {
	var entries []entry
	if dialog := modalIn(before.Root); r.Under != nil && dialog != nil {
		entries, before = []entry{{text: "- " + dialog.Label(), urgent: true}}, r.Under
	}
	changes := slices.DeleteFunc(Diff(before, after), func(c Change) bool {
		if c.Op != Changed {
			return c.Line.folded // the line that folds it has the count
		}
		was, now := before.Lines[c.Was], c.Line
		return r.Quiet[now.node.Ref()] && was.node.Name == now.node.Name && was.state().withoutValue() == now.state().withoutValue()
	})
	changes, ticks := withoutTicks(changes, r.Near)
	entries = append(entries, describeChanges(changes, before, after)...)
	if ticks > 0 {
		entries = append(entries, entry{text: fmt.Sprintf(ticked, ticks), at: len(after.Lines)})
	}
	if len(entries) == 0 {
		if len(r.Quiet) > 0 {
			return NoOtherChanges
		}
		return NoChanges
	}
	kept := mostTelling(entries, r)
	var text strings.Builder
	for _, e := range kept {
		text.WriteString(e.text + "\n")
	}
	if left := len(entries) - len(kept); left > 0 {
		fmt.Fprintf(&text, moreChanges, left)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

const (
	moreChanges = "> %d more changes; browser_take_snapshot shows the page as it is now."
	ticked      = "> Only the time changed in %d more lines."
)

// withoutTicks takes out the lines in which only a time such as "3 minutes ago" has changed, if there
// are several, and counts them. The row of near, which may be nil, stays: the action may have set its time.
func withoutTicks(changes []Change, near *Node) (rest []Change, ticks int) {
	const fewestTicks = 3
	removed := map[string]int{}
	for i, c := range changes {
		if text := timeless(c.Line.Text); c.Op == Removed && text != c.Line.Text {
			removed[text] = i
		}
	}
	if len(removed) < fewestTicks {
		return changes, 0
	}
	ticked := map[int]bool{}
	for i, c := range changes {
		was, found := removed[timeless(c.Line.Text)]
		if found && c.Op == Added && !ticked[was] && (near == nil || near.row == nil || !c.Line.node.Inside(near.row)) {
			ticked[was], ticked[i] = true, true
		}
	}
	for i, c := range changes {
		if !ticked[i] {
			rest = append(rest, c)
		}
	}
	return rest, len(ticked) / 2
}

func describeChanges(changes []Change, before, after *Snapshot) []entry {
	var entries []entry
	shortenEdits(changes)
	for len(changes) > 0 {
		run := changes[:adjacent(changes)]
		changes = changes[len(run):]
		first := run[0]
		if first.Op == Removed && len(run) > mostListedRemovals {
			entries = append(entries, entry{text: fmt.Sprintf("- %s and %d more lines", brief(first.Line), len(run)-1), at: first.At})
			continue
		}
		top := slices.MinFunc(run, func(a, b Change) int { return a.Line.Depth - b.Line.Depth }).Line.Depth
		for i, c := range run {
			e := entry{at: c.At, urgent: c.Op != Removed && inUrgent(c.Line.node)}
			switch c.Op {
			case Added:
				e.text = "+ " + strings.Repeat(" ", min(c.Line.Depth-top, deepestIndent)) + c.Line.Text
			case Removed:
				e.text = "- " + c.Line.Text
			case Changed:
				e.text = "~ " + changedLine(before.Lines[c.Was], c.Line)
			case Moved:
				e.text = "~ " + c.Line.Text
				if i == 0 {
					e.text += movedTo(after, c.At)
				}
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// adjacent returns how many of the leading changes are of one kind and on neighbouring lines.
func adjacent(changes []Change) int {
	for i, c := range changes[1:] {
		previous := changes[i]
		if c.Op != previous.Op || c.Op == Removed && c.At != previous.At || c.Op != Removed && c.At != previous.At+1 {
			return i + 1
		}
	}
	return len(changes)
}

func movedTo(after *Snapshot, at int) string {
	if at == 0 {
		return " moved to the top"
	}
	return " moved after " + brief(after.Lines[at-1])
}

// brief returns enough of a line to recognise it.
func brief(l Line) string {
	const longestBrief = 60
	if l.element {
		return Label(l.uid, l.node.Role, l.node.Name)
	}
	return Quote(Shorten(squeeze(strings.ReplaceAll(l.plain(), "|", " ")), longestBrief))
}

func inUrgent(n *Node) bool {
	for ; n != nil; n = n.parent {
		if isUrgent(n.Role) {
			return true
		}
	}
	return false
}

// mostTelling returns the entries that fit the budget, in the order to show them.
func mostTelling(entries []entry, r Report) []entry {
	near := 0
	if r.Near != nil {
		near = int(r.Near.from)
	}
	urgentFirst := func(a, b entry) int {
		switch {
		case a.urgent == b.urgent:
			return 0
		case a.urgent:
			return -1
		}
		return 1
	}
	order := make([]int, len(entries))
	size := 0
	for i, e := range entries {
		order[i] = i
		size += len(e.text) + 1
	}
	if size > r.MaxBytes {
		distance := func(i int) int { return max(entries[i].at-near, near-entries[i].at) }
		slices.SortStableFunc(order, func(i, j int) int {
			if entries[i].urgent && entries[j].urgent {
				return 0
			}
			return cmp.Or(urgentFirst(entries[i], entries[j]), cmp.Compare(distance(i), distance(j)))
		})
		room, fit := r.MaxBytes-len(moreChanges)-len("000000"), 0
		for ; fit < len(order) && room > len(entries[order[fit]].text); fit++ {
			room -= len(entries[order[fit]].text) + 1
		}
		order = order[:fit]
		slices.Sort(order)
	}
	kept := make([]entry, len(order))
	for i, at := range order {
		kept[i] = entries[at]
	}
	slices.SortStableFunc(kept, urgentFirst)
	return kept
}
