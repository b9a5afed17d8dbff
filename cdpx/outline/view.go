package outline

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// longNavigation is the size from which site navigation yields to the main content.
	longNavigation = 400
	// mapShare is the part of a first page that the map of the rest may take.
	mapShare = 6
)

// View picks what to show of a snapshot.
type View struct {
	Scope    *Node    // only this subtree; for a heading, its section
	Choices  []string // the options of the scope, if it is a closed list
	Query    string   // only matches, each with the row, card or form around it
	Offset   int      // lines to skip
	MaxBytes int
	URLs     bool
	Narrowing
}

// Searches reports whether the view holds only matches.
func (v View) Searches() bool { return v.Query != "" || v.Pattern != nil }

// Excerpt is the part of a view that fits its budget.
type Excerpt struct {
	Text       string
	NextOffset int // zero on the last page
	Lines      int // in the whole view
	Matches    int // lines that the query matched

	view []Line // all of it, for later pages
}

// Continue returns a later page of the same view, however the page has changed since.
func (e Excerpt) Continue(offset, maxBytes int) Excerpt {
	rest := e.view[min(offset, len(e.view)):]
	shown := fitting(rest, maxBytes)
	e.Text, e.NextOffset = strings.TrimSuffix(join(rest[:shown]), "\n"), 0
	if shown < len(rest) {
		e.NextOffset = offset + shown
	}
	return e
}

// Show returns one page of a view. Paging through it gives every line exactly
// once, whatever the size of each page.
func (s *Snapshot) Show(v View) Excerpt {
	if v.URLs {
		s = s.withURLs()
	}
	var out Excerpt
	lines := s.scoped(v.Scope)
	for _, choice := range v.Choices {
		lines = append(lines, Line{Text: Quote(Shorten(choice, longestRun)), Depth: 1, node: v.Scope})
	}
	switch {
	case v.Searches():
		lines, out.Matches = s.search(v)
	case v.ControlsOnly || v.MaxDepth > 0:
		lines = s.narrowed(v)
	case v.Scope == nil && (v.Offset > 0 || sizeOf(unfolded(lines)) > v.MaxBytes):
		lines = s.mainFirst()
	}
	if !v.Searches() && (v.Scope == nil || v.Scope.State().Cells == 0) {
		lines = unfolded(lines)
	}
	out.Lines = len(lines)
	rest := lines[min(v.Offset, len(lines)):]

	shown, footer := fitting(rest, v.MaxBytes), ""
	if shown < len(rest) && v.Offset == 0 {
		// The map's size depends on where the page ends, so reserve its share first.
		reserve := v.MaxBytes / mapShare
		if earlier := fitting(rest, v.MaxBytes-reserve); sizeOf(rest[:earlier]) <= v.MaxBytes-reserve {
			if footer = s.mapOf(rest[earlier:], reserve); footer != "" {
				shown = earlier
			}
		}
	}
	if shown < len(rest) {
		out.NextOffset, out.view = v.Offset+shown, withoutNodes(lines)
	}
	out.Text = strings.TrimSuffix(join(rest[:shown])+footer, "\n")
	return out
}

// withoutNodes copies lines so that they keep no tree in memory.
func withoutNodes(lines []Line) []Line {
	bare := make([]Line, len(lines))
	for i, line := range lines {
		bare[i] = Line{Text: line.Text, Depth: line.Depth}
	}
	return bare
}

// unfolded returns lines less those that another of them folds away.
func unfolded(lines []Line) []Line {
	isFolded := func(l Line) bool { return l.folded }
	if len(lines) == 0 || lines[0].folded || !slices.ContainsFunc(lines, isFolded) {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), isFolded)
}

func (l Line) indent() int { return min(l.Depth, deepestIndent) }

func (l Line) size() int { return l.indent() + len(l.Text) + 1 }

func sizeOf(lines []Line) (size int) {
	for _, line := range lines {
		size += line.size()
	}
	return size
}

// fitting returns how many lines fit in limit bytes, and at least one, so that paging always advances.
func fitting(lines []Line, limit int) int {
	for i, line := range lines {
		if limit -= line.size(); limit < 0 {
			return max(i, 1)
		}
	}
	return len(lines)
}

func join(lines []Line) string {
	var text strings.Builder
	text.Grow(sizeOf(lines))
	for _, line := range lines {
		for range line.indent() {
			text.WriteByte(' ')
		}
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}

// span returns the lines that a scope covers.
func (s *Snapshot) span(scope *Node) (from, to int) {
	if scope == nil {
		return 0, len(s.Lines)
	}
	from, to = min(int(scope.from), len(s.Lines)), min(int(scope.to), len(s.Lines))
	if scope.Role != "heading" {
		return from, to
	}
	for ; to < len(s.Lines) && s.Lines[to].Depth >= s.Lines[from].Depth; to++ {
		if next := s.Lines[to]; next.element && next.node.Role == "heading" && next.node.State().Level <= scope.State().Level {
			break
		}
	}
	return from, to
}

func (s *Snapshot) scoped(scope *Node) []Line {
	from, to := s.span(scope)
	if scope == nil {
		return s.Lines
	}
	lines := outdent(s.Lines[from:to])
	if value := scope.State().Value; len(value) > longestValue {
		whole := renderer{}
		whole.run(scope, 1, []*Node{textNode(value, scope.Doc)})
		lines = append(lines, whole.lines...)
	}
	return lines
}

// outdent returns a copy of lines with their common indent removed.
func outdent(lines []Line) []Line {
	lines = slices.Clone(lines)
	if len(lines) > 0 {
		least := slices.MinFunc(lines, func(a, b Line) int { return a.Depth - b.Depth }).Depth
		for i := range lines {
			lines[i].Depth -= least
		}
	}
	return lines
}

// mainStart returns the line of the main landmark or else of the main heading, or -1.
func (s *Snapshot) mainStart() (start int, hasMain bool) {
	if start = slices.IndexFunc(s.Lines, func(l Line) bool { return l.element && l.node.Role == "main" }); start >= 0 {
		return start, true
	}
	return slices.IndexFunc(s.Lines, func(l Line) bool { return l.element && l.node.Role == "heading" && l.state().Level == 1 }), false
}

// mainFirst returns the lines with long navigation moved from before the main content to the end.
func (s *Snapshot) mainFirst() []Line {
	start, hasMain := s.mainStart()
	var front, back []Line
	for i := 0; i < start; {
		line := s.Lines[i]
		end := int(line.node.to)
		isSiteMenu := line.node.Role == "navigation" || line.node.Role == "menubar" || hasMain && line.node.Role == "complementary"
		if line.element && isSiteMenu && end <= start && sizeOf(s.Lines[i:end]) > longNavigation {
			back, i = append(back, outdent(s.Lines[i:end])...), end
		} else {
			front, i = append(front, line), i+1
		}
	}
	if len(back) == 0 {
		return s.Lines
	}
	return slices.Concat(front, s.Lines[start:], back)
}

// mapOf lists the landmarks and top headings among lines within limit bytes,
// or returns "" if there are none. Its lines start with ">", as they are not the outline's own.
func (s *Snapshot) mapOf(lines []Line, limit int) string {
	const longestEntry, deepestLevel = 50, 4
	type entry struct {
		text  string
		level int
	}
	var entries []entry
	for _, line := range lines {
		n := line.node
		if !line.element || n.Role != "heading" && !isLandmark(n.Role) && n.Role != "dialog" && n.Role != "iframe" {
			continue
		}
		name := n.Name
		if name == "" && n.Role == "heading" {
			name = contentText(n)
		}
		level := max(n.State().Level, 2)
		if level <= deepestLevel {
			entries = append(entries, entry{"> " + Label(n.UID, n.Role, Shorten(name, longestEntry)) + "\n", level})
		}
	}
	const more = "> …\n"
	title := fmt.Sprintf("> %d more lines. Pass a uid from this map, a query or offset:\n", len(lines))
	if s.skimmed {
		title = "> Many more lines. Pass a uid from this map, a query or offset:\n"
	}
	var best string
	for level := 2; level <= deepestLevel; level++ {
		text, whole := title, true
		for _, e := range entries {
			if e.level > level {
				continue
			}
			if whole = len(text)+len(e.text)+len(more) <= limit; !whole {
				break
			}
			text += e.text
		}
		switch {
		case whole && text != title:
			best = text
		case !whole && best == "" && text != title:
			return text + more
		case !whole:
			return best
		}
	}
	return best
}
