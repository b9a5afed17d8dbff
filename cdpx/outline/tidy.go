package outline

import "strings"

// tidyName is the one step that may alter a name that Chrome gave. One that is empty or only
// a glyph gives way to the tooltip or the caption, and one that an icon doubles is said once.
func tidyName(n *Node) {
	n.Name = strings.TrimSpace(n.Name)
	if !HasWords(n.Name) && n.Caption != "" {
		n.Name, n.Children = n.Caption, nil
		return
	}
	half := n.Name[:len(n.Name)/2]
	if half != "" && strings.EqualFold(n.Name[len(half):], " "+half) && !n.Echoed && strings.EqualFold(ownText(n), half) {
		n.Name = ownText(n)
	}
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
