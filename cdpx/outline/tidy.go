package outline

import "strings"

// tidyName alters a name that Chrome gave. One that is empty or only a glyph
// gives way to the tooltip or the caption, and one that an icon doubles is said once.
func tidyName(n *Node) {
	if n.Name = strings.TrimSpace(n.Name); !strings.ContainsFunc(n.Name, isDrawn) {
		n.Name = ""
	}
	if !HasWords(n.Name) && n.Caption != "" {
		n.Name, n.Children = n.Caption, nil
		return
	}
	half := n.Name[:len(n.Name)/2]
	if half != "" && strings.EqualFold(n.Name[len(half):], " "+half) && !n.Echoed && strings.EqualFold(ownText(n), half) {
		n.Name = ownText(n)
	}
}

// listsOwnControls reports whether n's name only runs through what n holds, as when a menu is labelled by itself.
func listsOwnControls(n *Node) bool {
	const fewest = 3 // a question may well end in its two answers
	if n.Name == "" || IsField(n.Role) {
		return false
	}
	rest, count := essence(n.Name), 0
	for m := range n.Elements() {
		if m == n || !IsControl(m.Role) || IsField(m.Role) || !HasWords(m.Name) {
			continue
		}
		var found bool
		if _, rest, found = strings.Cut(rest, essence(m.Name)); !found {
			return false
		}
		count++
	}
	return count >= fewest && rest == ""
}

// ownText returns the text under n, less the names of its icons.
func ownText(n *Node) string {
	var text strings.Builder
	for m := range n.All() {
		if m.Kind == Text {
			text.WriteString(m.Name)
		}
	}
	return squeeze(text.String())
}
