package read

import (
	"context"

	"github.com/skiff/skiff/cdpx/outline"
)

// noteTyped keeps the new states of fields for the reading to apply. It reports false if the tree has no node for one.
func (d *Document) noteTyped(ctx context.Context, typed []outline.Typed) bool {
	for _, field := range typed {
		n := d.tree.At(outline.Ref{Doc: &d.Document, ID: field.ID})
		if n == nil || !outline.IsField(n.Role) {
			return false
		}
		maskTree(ctx, &outline.Node{States: field.States})
		if d.typed == nil {
			d.typed = map[*outline.Node]*outline.States{}
		}
		d.typed[n] = field.States
	}
	return true
}

// typedFields returns the nodes that enterTyped will change.
func typedFields(documents []*Document) (fields []*outline.Node) {
	for _, d := range documents {
		for n := range d.typed {
			fields = append(fields, n)
		}
	}
	return fields
}

func enterTyped(documents []*Document) {
	for _, d := range documents {
		for n, states := range d.typed {
			n.Enter(states)
		}
		d.typed = nil
	}
}
