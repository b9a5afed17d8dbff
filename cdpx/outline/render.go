package outline

import (
	"net/url"
	"strings"
	"unicode"
)

const (
	// longestRun bounds the page text on one line, so that any text can be paged.
	longestRun = 1000
	// deepestIndent keeps a very deep page from spending its budget on blanks.
	deepestIndent = 20
)

// Line is one line of an outline.
type Line struct {
	Text  string // without its indent
	Depth int

	node    *Node // the element, or the group or row that the text lies in
	element bool
	folded  bool // within a run of like cells, and so shown only to a query or a scope
	// The element's as they were then. A later snapshot may give its node others.
	uid    UID
	states *States
}

func (l Line) state() States { return (&Node{States: l.states}).State() }

// Snapshot is a page's whole outline at one moment.
type Snapshot struct {
	Root  *Node
	Lines []Line

	byUID   map[UID]*Node
	skimmed bool // most lines after the first page are missing
}

// Render lays out a tree whose uids are assigned.
func Render(root *Node) *Snapshot {
	r := renderer{}
	r.block(root, 0)
	s := &Snapshot{Root: root, Lines: r.lines, byUID: map[UID]*Node{}}
	for n := range root.Elements() {
		s.byUID[n.UID] = n
	}
	return s
}

// withURLs returns the same lines, with the targets of links added.
func (s *Snapshot) withURLs() *Snapshot {
	r := renderer{urls: true}
	r.block(s.Root, 0)
	return &Snapshot{Root: s.Root, Lines: r.lines, byUID: s.byUID}
}

// Find returns the element with that uid, or nil if the outline does not show it.
func (s *Snapshot) Find(uid UID) *Node { return s.byUID[uid] }

type renderer struct {
	urls   bool
	folded bool
	lines  []Line
}

func (r *renderer) emit(n *Node, depth int, text string, element bool) {
	r.lines = append(r.lines, Line{Text: text, Depth: depth, node: n, element: element, folded: r.folded, uid: n.UID, states: n.States})
	r.folded = r.folded || element && n.State().Cells > 0
}

func (r *renderer) here() int32 { return int32(len(r.lines)) }

// block renders a node that does not share a line with its neighbours.
func (r *renderer) block(n *Node, depth int) {
	n.from = r.here()
	folded := r.folded
	if n.Indented {
		depth++
	}
	switch {
	case n.Kind == Row:
		r.row(n, depth, nil)
	case n.Role == "":
		r.flow(n, depth)
	case isLive(n.Role) && n.Name == "" && isPlainText(n) && len(contentText(n)) <= longestRun:
		r.emit(n, depth, r.elementLine(n, contentText(n)), true)
	case isTable(n.Role):
		r.emit(n, depth, r.elementLine(n, n.Name), true)
		r.table(n, depth+1, new(spans))
	default:
		r.emit(n, depth, r.elementLine(n, n.Name), true)
		if n.Kind != Cell || !isPlainText(n) {
			r.flow(n, depth+1)
		}
	}
	n.to, r.folded = r.here(), folded
}

func isPlainText(n *Node) bool {
	for m := range n.Elements() {
		if m != n {
			return false
		}
	}
	return true
}

func (r *renderer) elementLine(n *Node, name string) string {
	line := n.UID.String() + " " + n.Role
	if name != "" {
		line += " " + Quote(name)
	}
	if n.States != nil {
		line += n.States.String()
	}
	if r.urls && n.Href != "" {
		line += " url=" + Quote(linkTarget(n))
	}
	return line
}

// isInline reports whether n can be written within text as [name](uid).
func isInline(n *Node) bool {
	return n.Role == "link" && n.Name != "" && len(n.Children) == 0 && (n.States == nil || n.States.String() == "")
}

func (r *renderer) inlineLink(n *Node) string {
	link := "[" + escape(n.Name) + "](" + n.UID.String()
	if r.urls && n.Href != "" {
		link += " " + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(escape(linkTarget(n)))
	}
	return link + ")"
}

func linkTarget(n *Node) string {
	const longestURL = 2000
	target := strings.TrimSpace(n.Href)
	if base, err := url.Parse(n.Doc.BaseURL); err == nil {
		if resolved, err := base.Parse(target); err == nil {
			target = resolved.String()
		}
	}
	return Shorten(target, longestURL)
}

// flow renders n's children, joining text and links that stand side by side.
func (r *renderer) flow(n *Node, depth int) {
	var run []*Node
	var add func(children []*Node)
	add = func(children []*Node) {
		for _, child := range children {
			switch {
			case child.Kind == Text || isInline(child):
				run = append(run, child)
			case child.Kind == Span && child.Role == "":
				child.from = r.here()
				add(child.Children)
				child.to = r.here() + 1
			default:
				r.run(n, depth, run)
				run = run[:0]
				r.block(child, depth)
			}
		}
	}
	add(n.Children)
	r.run(n, depth, run)
}

// run renders text and links as quoted lines. Links with no text between them get their own lines.
func (r *renderer) run(owner *Node, depth int, run []*Node) {
	if !hasText(run) {
		for _, n := range run {
			if n.Kind != Text {
				r.block(n, depth)
			}
		}
		return
	}
	var line strings.Builder
	size := 0 // of the page's own text, so that lines break at the same places with and without URLs
	flush := func() {
		if text := strings.TrimSpace(line.String()); text != "" {
			if owner.Code {
				text = strings.TrimRight(line.String(), " ")
			}
			r.emit(owner, depth, `"`+text+`"`, false)
		}
		line.Reset()
		size = 0
	}
	for _, n := range run {
		if size > 0 && size+len(n.Name) > longestRun {
			flush()
		}
		n.from, n.to = r.here(), r.here()+1
		if n.Kind != Text {
			line.WriteString(r.inlineLink(n))
			size += len(n.Name) + len("[](ax-0000)")
			continue
		}
		for head, rest := splitNear(n.Name, longestRun); ; head, rest = splitNear(rest, longestRun) {
			if size == 0 {
				head = strings.TrimLeft(head, "\n")
			}
			if rest == "" && n != run[len(run)-1] {
				line.WriteString(escape(head))
				size += len(head)
				break
			}
			line.WriteString(escape(strings.TrimRight(head, " \n")))
			if flush(); rest == "" {
				break
			}
		}
	}
	flush()
}

func hasText(run []*Node) bool {
	for _, n := range run {
		if n.Kind == Text && strings.ContainsFunc(n.Name, isDrawn) {
			return true
		}
	}
	return false
}

// At returns the element that stands for ref, or nil.
func (s *Snapshot) At(ref Ref) *Node { return s.Root.At(ref) }

// isDrawn reports whether r is more than a blank or a mark of direction.
func isDrawn(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }
