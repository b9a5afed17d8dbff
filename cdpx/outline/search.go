package outline

import (
	"cmp"
	"slices"
	"strings"
)

// The most bytes of context that a match brings along.
const (
	longestUnit  = 2500 // its row, card or form
	longestGroup = 500  // any other box around it
)

// search returns the lines that v asks for, each with its context, and how many matched.
func (s *Snapshot) search(v View) (lines []Line, matches int) {
	from, to := s.span(v.Scope)
	var hits []int
	if v.Pattern != nil {
		hits = s.matchingPattern(from, to, v.Pattern)
	} else {
		hits = s.matching(from, to, strings.ToLower(squeeze(v.Query)))
	}
	shown := from // lines before this one are already taken
	for _, hit := range hits[:min(len(hits), cmp.Or(v.MaxMatches, len(hits)))] {
		if hit < shown {
			continue
		}
		start, end := s.around(hit)
		start, end = max(start, shown), min(end, to)
		if header := s.headerOf(hit); header >= shown && header < start {
			lines = append(lines, outdent(s.Lines[header:header+1])...)
		}
		lines, shown = append(lines, outdent(s.Lines[start:end])...), end
	}
	return lines, len(hits)
}

// matching returns the lines that hold query; failing that, those with that
// role; failing that, those that hold all its words.
func (s *Snapshot) matching(from, to int, query string) []int {
	words := strings.Fields(query)
	var byText, byRole, byWords []int
	for i := from; i < to; i++ {
		line := s.Lines[i]
		text := strings.ToLower(line.plain())
		switch {
		case strings.Contains(text, query):
			byText = append(byText, i)
		case len(byText) > 0:
		case line.element && line.node.Role == query:
			byRole = append(byRole, i)
		case len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
			return !strings.Contains(text, word) && (!line.element || word != line.node.Role)
		}):
			byWords = append(byWords, i)
		}
	}
	for _, hits := range [][]int{byText, byRole} {
		if len(hits) > 0 {
			return hits
		}
	}
	return byWords
}

// plain returns the page text on a line, without uids, roles or escapes.
func (l Line) plain() string {
	var text strings.Builder
	inText := !l.element
	for i := 0; i < len(l.Text); i++ {
		switch c := l.Text[i]; {
		case c == '\\' && i+1 < len(l.Text):
			if i++; l.Text[i] == 'n' {
				text.WriteByte(' ')
			} else {
				text.WriteByte(l.Text[i])
			}
		case c == '"':
			inText = !inText || !l.element
			text.WriteByte(' ')
		case c == ']':
			i += max(strings.IndexByte(l.Text[i:], ')'), 0)
		case c != '[' && inText:
			text.WriteByte(c)
		}
	}
	return text.String()
}

// around returns the lines of the row, card or form that holds the given line.
func (s *Snapshot) around(at int) (from, to int) {
	from, to = at, at+1
	line := s.Lines[at]
	grouped := false
	for n := line.node; n != nil; n = n.parent {
		start, end := int(n.from), min(int(n.to), len(s.Lines))
		if start > at || end <= at {
			continue
		}
		if fitting(s.Lines[start:end], longestUnit) < end-start {
			break
		}
		isUnit := n.Unit || n.Kind == Row || n.Role == "form" || n.Role == "search" || isUrgent(n.Role) || isLive(n.Role)
		if isUnit && (end-start > 1 || !n.Unit) {
			return start, end
		}
		if !grouped && end-start > 1 && (n == line.node && line.element || sizeOf(s.Lines[start:end]) <= longestGroup) {
			from, to = start, end
			grouped = n.Role != "heading"
		}
	}
	if line.element && line.node.Role == "heading" && !grouped {
		_, end := s.span(line.node)
		to = max(to, at+fitting(s.Lines[at:end], longestGroup))
	}
	return from, to
}

// headerOf returns the first row of the table that the line is a row of, or -1.
func (s *Snapshot) headerOf(at int) int {
	inRow := false
	for n := s.Lines[at].node; n != nil; n = n.parent {
		inRow = inRow || n.Kind == Row
		if first := int(n.from) + 1; inRow && isTable(n.Role) && first < len(s.Lines) && strings.HasPrefix(s.Lines[first].Text, "|") {
			return first
		}
	}
	return -1
}

// Nearest returns up to limit elements that are most like the given role and name.
func (s *Snapshot) Nearest(role, name string, limit int) []*Node {
	pairs := pairsIn(name)
	return s.best(limit, func(n *Node) float64 { return likeness(n, role, pairs) })
}

// likeness scores n against a role and the letter pairs of a name. It is zero if they are too unlike to offer.
func likeness(n *Node, role string, name map[[2]rune]bool) float64 {
	score := overlap(name, n.Name)
	if n.Role == role {
		score += 0.3
	}
	if score < 0.45 {
		return 0
	}
	return score
}

// best returns up to limit elements with the highest scores above zero.
func (s *Snapshot) best(limit int, scoreOf func(*Node) float64) []*Node {
	type candidate struct {
		node  *Node
		score float64
	}
	var candidates []candidate
	for n := range s.Root.Elements() {
		if score := scoreOf(n); score > 0 {
			candidates = append(candidates, candidate{n, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	nodes := make([]*Node, min(limit, len(candidates)))
	for i := range nodes {
		nodes[i] = candidates[i].node
	}
	return nodes
}

func pairsIn(text string) map[[2]rune]bool {
	pairs := map[[2]rune]bool{}
	previous := ' '
	for _, r := range strings.ToLower(text) + " " {
		pairs[[2]rune{previous, r}] = true
		previous = r
	}
	return pairs
}

// overlap is the Dice coefficient of two texts' letter pairs, from 0 to 1.
func overlap(wanted map[[2]rune]bool, text string) float64 {
	pairs, shared := pairsIn(text), 0
	for pair := range pairs {
		if wanted[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(wanted)+len(pairs))
}

// Context returns the text of n's row, or "" if it has none that says more than its name.
func (n *Node) Context() string {
	if n.row == nil || n.row.PlainText() == n.Name {
		return ""
	}
	return n.row.PlainText()
}
