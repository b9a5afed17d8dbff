package outline

import "slices"

// mostLayers bounds the outlines that are kept under dialogs.
const mostLayers = 4

// modalIn returns the dialog that hides the rest of the page, or nil.
func modalIn(root *Node) *Node {
	if len(root.Children) > 0 && root.Children[0].State().Modal {
		return root.Children[0]
	}
	return nil
}

// layer is the uid of the modal dialog that s shows, or zero for the page itself.
func (s *Snapshot) layer() UID {
	if dialog := modalIn(s.Root); dialog != nil {
		return dialog.UID
	}
	return 0
}

// Covered holds what a client last knew of the page and the dialogs under a modal dialog, the lowest first.
type Covered []*Snapshot

// Under returns the outline that now uncovers, or nil.
func (c Covered) Under(now *Snapshot) *Snapshot {
	if at := c.index(now); at >= 0 {
		return c[at]
	}
	return nil
}

func (c Covered) index(now *Snapshot) int {
	return slices.IndexFunc(c, func(s *Snapshot) bool { return s.Root.Doc == now.Root.Doc && s.layer() == now.layer() })
}

// After returns what is covered once the client, which knew last, knows now. last may be nil.
func (c Covered) After(last, now *Snapshot) Covered {
	switch at := c.index(now); {
	case last == nil || last.Root.Doc != now.Root.Doc || now.layer() == 0:
		return nil
	case at >= 0:
		return slices.Clone(c[:at])
	case last.layer() == now.layer():
		return c
	}
	return append(slices.Clone(c[:min(len(c), mostLayers-1)]), last)
}
