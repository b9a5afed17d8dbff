package outline

import (
	"slices"
	"strings"
)

// longestName bounds a name on its line. The rest of it follows as text.
const longestName = 400

// Rename gives n the name that Chrome computed. Visible text that the old name
// stood for, and the new one lacks, is put back.
func (n *Node) Rename(name string) {
	if n.Echoed && !repeats(name, n.Name) {
		n.Children = []*Node{textNode(n.Name, n.Doc)}
	}
	n.Name = name
}

// Prune removes from a freshly decoded tree whatever it says twice.
func Prune(n *Node) {
	n.Name = withoutIcons(n.Name)
	for _, child := range n.Children {
		Prune(child)
	}
	dropCaptions(n)
	dropAvatars(n)
	if last := len(n.Children) - 1; n.Code && last >= 0 && n.Children[last].Kind == Text {
		n.Children[last].Name = strings.TrimRight(n.Children[last].Name, "\n") // the block ends its line
	}
	if n.Role == "" || n.Kind == Cell || n.Kind == Row {
		return
	}
	if isTable(n.Role) {
		arrangeGrid(n, map[int32]*Node{})
	}
	tidyName(n)
	if len(n.Children) > 0 {
		pruneContent(n)
	}
	if len(n.Name) > longestName {
		head, rest := splitNear(n.Name, longestName)
		n.Name = strings.TrimSpace(head)
		n.Children = slices.Insert(n.Children, 0, &Node{Doc: n.Doc, Children: []*Node{textNode(rest, n.Doc)}})
	}
	dropPlaceholder(n)
}

func dropPlaceholder(n *Node) {
	if s := n.States; s != nil && s.Placeholder == n.Name {
		s.Placeholder = ""
	}
}

func pruneContent(n *Node) {
	if n.Role == "combobox" && n.State().Value == "" && isPassive(n.Children...) {
		// A custom select draws its value as text, and sometimes its arrow too.
		states := n.State()
		if shown := strings.TrimRight(contentText(n), " ▼▾▲▴⌄"); strings.ContainsFunc(shown, isDrawn) {
			states.Value = shown
		}
		n.States, n.Children = &states, nil
		return
	}
	switch {
	case !takesNameFromContent(n.Role):
		if listsOwnControls(n) {
			n.Name = ""
		} else if n.Name != "" {
			dropLeadingText(n, n.Name)
		}
	case n.Role == "tooltip" && !isPassive(n.Children...) && repeats(n.Name, contentText(n)):
		n.Name = "" // it is a menu or a panel, whose name would run through all that it holds
	case n.Role != "link" && n.Role != "clickable" && holdsLink(n):
		nameAroundLinks(n)
	case isPassive(n.Children...) && repeats(n.Name, contentText(n)):
		n.Children = nil
	default:
		dropRepeats(n, essence(n.Name))
	}
	if wrapsOwnFace(n) {
		n.Children = nil
	}
}

func contentText(n *Node) string { return (&Node{Children: n.Children}).PlainText() }

// isPassive reports whether nodes hold nothing to act on.
func isPassive(nodes ...*Node) bool {
	for _, node := range nodes {
		for n := range node.Elements() {
			if n.Role != "image" && n.Role != "heading" && (n.Role != "generic" || n.States != nil) {
				return false
			}
		}
	}
	return true
}

// holdsLink reports whether a link lies in n's own name, as opposed to a submenu's.
func holdsLink(n *Node) bool {
	return slices.ContainsFunc(n.Children, func(child *Node) bool {
		return child.Role == "link" && repeats(n.Name, child.Name) || child.Role == "" && holdsLink(&Node{Name: n.Name, Children: child.Children})
	})
}

// nameAroundLinks keeps links out of n's name. Words before the links stay the
// name; a link in mid-sentence leaves n nameless, with its text below it.
func nameAroundLinks(n *Node) {
	var before, after strings.Builder
	var elements []*Node
	var gather func(*Node)
	gather = func(m *Node) {
		switch {
		case m.Role != "":
			elements = append(elements, m)
		case m.Kind == Text && len(elements) == 0:
			before.WriteString(m.Name)
		case m.Kind == Text:
			after.WriteString(m.Name)
		}
		for _, child := range m.Children {
			if m.Role == "" {
				gather(child)
			}
		}
	}
	gather(&Node{Children: n.Children})
	n.Name = ""
	if IsField(n.Role) {
		n.Name = squeeze(before.String() + " " + after.String())
		n.Children = elements
	} else if !HasWords(after.String()) {
		n.Name = strings.TrimRight(squeeze(before.String()), " [(")
		n.Children = elements
	}
}

// dropRepeats removes the passive parts of n that its name already says.
func dropRepeats(n *Node, name string) {
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool {
		if isPassive(child) && strings.Contains(name, essence(child.PlainText())) {
			return true
		}
		if child.Role == "" {
			dropRepeats(child, name)
		}
		return false
	})
}

// dropLeadingText removes the legend or caption that gives n its name.
func dropLeadingText(n *Node, name string) {
	if len(n.Children) == 0 {
		return
	}
	if first := n.Children[0]; isCaption(first, name) {
		n.Children = n.Children[1:]
	} else if first.Role == "" && first.Kind == Block {
		dropLeadingText(first, name)
	}
}

// dropCaptions removes the text beside a field or an image that is its name.
func dropCaptions(n *Node) {
	for i, child := range n.Children {
		if child.Name == "" || !IsField(child.Role) && child.Role != "radiogroup" && child.Role != "group" {
			continue
		}
		for _, at := range []int{i - 1, i + 1} {
			if at >= 0 && at < len(n.Children) && isCaption(n.Children[at], child.Name) {
				n.Children[at] = &Node{Doc: n.Doc}
				break
			}
		}
	}
}

// dropAvatars removes a picture that has only the name of the link after it.
func dropAvatars(n *Node) {
	for i, child := range n.Children {
		if child.Role != "image" || child.State() != (States{}) || len(child.Children) > 0 {
			continue
		}
		next := slices.IndexFunc(n.Children[i+1:min(i+3, len(n.Children))], func(m *Node) bool { return m.Kind != Text || HasWords(m.Name) })
		if next >= 0 && n.Children[i+1+next].Role == "link" && n.Children[i+1+next].Name == child.Name {
			n.Children[i] = textNode(" ", n.Doc)
		}
	}
}

func isCaption(n *Node, name string) bool {
	for n.Role == "" && n.Kind == Block && len(n.Children) == 1 {
		n = n.Children[0]
	}
	return n.Kind == Text && essence(n.Name) == essence(name)
}

// wrapsOwnFace reports whether n is a control that holds only its icon, or parts of itself that say the same.
func wrapsOwnFace(n *Node) bool {
	return IsControl(n.Role) && len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !isFaceOf(n, child) })
}

func isFaceOf(control, part *Node) bool {
	var isFace bool
	switch part.Role {
	case "":
		isFace = repeats(control.Name, part.Name)
	case "image":
		return control.Role == "button" && HasWords(control.Name)
	case "clickable":
		isFace = (control.Role != "clickable" || part.Name == control.Name) && repeats(control.Name, part.Name)
	case control.Role:
		isFace = part.Name == control.Name && part.Name != "" && part.State() == control.State()
	}
	return isFace && !slices.ContainsFunc(part.Children, func(child *Node) bool { return !isFaceOf(control, child) })
}
