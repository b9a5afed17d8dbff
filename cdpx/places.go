package cdpx

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
)

// byPlace returns the one element that l fits. It never settles for one of several, or for a likeness.
func (p *Page) byPlace(ctx context.Context, snapshot *outline.Snapshot, l *place.Locator) (element, error) {
	matches, err := p.atPlace(ctx, snapshot, l)
	switch {
	case err != nil:
		return element{}, err
	case len(matches) == 0:
		miss, next := nearestTo(snapshot, l), "Take a snapshot to see what the page shows instead."
		if len(miss.Candidates) > 0 {
			next = "The nearest are " + strings.Join(miss.Candidates, "; ") + "."
		}
		return element{}, fault.New(fault.NotFound, "nothing on the page fits %s", l).Then("%s", next).Because(errors.Join(errAbsent, miss))
	case len(matches) > 1:
		return element{}, p.fitsSeveral(snapshot, l, matches)
	}
	return element{doc: matches[0].doc, id: matches[0].ID, label: p.identify(matches[0]).Label()}, nil
}

func (p *Page) fitsSeveral(snapshot *outline.Snapshot, l *place.Locator, matches []found) error {
	miss := &place.MissError{}
	for _, match := range matches[:min(len(matches), mostCandidates)] {
		id := p.identify(match)
		miss.Candidates = append(miss.Candidates, withContext(id.Label(), snapshot.Find(id.UID)))
	}
	return fault.New(fault.Ambiguous, "%s fits %d elements", l, len(matches)).
		Then("Narrow it to one of %s.", strings.Join(miss.Candidates, "; ")).Because(miss)
}

// nearestTo returns the elements most like l, which may be nil.
func nearestTo(snapshot *outline.Snapshot, l *place.Locator) *place.MissError {
	miss := &place.MissError{}
	if l == nil {
		return miss
	}
	near := snapshot.Nearest(l.Role, l.Name+l.Label+l.Text+l.TestID, mostCandidates)
	if len(near) == 0 && l.Role != "" {
		near = place.ByRole(snapshot.Root, l.Role, "")
	}
	for _, n := range near[:min(len(near), mostCandidates)] {
		miss.Candidates = append(miss.Candidates, withContext(n.Label(), n))
	}
	return miss
}

// atPlace returns all that l fits now: what shows or, failing that, what is hidden.
func (p *Page) atPlace(ctx context.Context, snapshot *outline.Snapshot, l *place.Locator) (matches []found, err error) {
	scope, box := snapshot.Root, element{doc: p.documents[snapshot.Root.Doc]}
	if l.In != nil {
		if box, err = p.byPlace(ctx, snapshot, l.In); err != nil {
			return nil, unless(errors.Is(err, errAbsent), err)
		}
		scope = nodeAt(snapshot, box.ref())
	}
	var nodes []*outline.Node
	switch {
	case l.Role != "" && scope != nil:
		nodes = place.ByRole(scope, l.Role, l.Name)
	case l.Role != "":
		nodes, err = p.byRoleUnder(ctx, snapshot, box, l)
	default:
		if matches, err = p.inDOM(ctx, box, scope, l); err != nil || l.Row == "" {
			return matches, err
		}
		nodes = nodesOf(snapshot.Root, matches)
	}
	// The outline has no line for a list item or a paragraph, so it cannot say that there is none.
	if err == nil && len(nodes) == 0 && l.Role != "" && !outline.IsShown(l.Role) {
		if matches, err = p.inDOM(ctx, box, scope, l); err != nil || l.Row == "" {
			return matches, err
		}
	}
	if l.Row != "" {
		nodes = place.InRow(nodes, l.Row)
	}
	matches = make([]found, len(nodes))
	for i, n := range nodes {
		matches[i] = found{ID: n.ID, Role: n.Role, Name: n.Name, Visible: true, Disabled: n.State().Disabled, doc: p.documents[n.Doc]}
	}
	return matches, err
}

// byRoleUnder is place.ByRole for a box that has no line in the outline.
func (p *Page) byRoleUnder(ctx context.Context, snapshot *outline.Snapshot, box element, l *place.Locator) ([]*outline.Node, error) {
	inside, err := p.walkChain(ctx, []element{box}, chainStep{Kind: "selector", Selector: "*"})
	return slices.DeleteFunc(nodesOf(snapshot.Root, inside), func(n *outline.Node) bool { return n.Role != l.Role || l.Name != "" && n.Name != l.Name }), err
}

// nodesOf returns the elements of the outline that are among matches, in document order.
func nodesOf(root *outline.Node, matches []found) (nodes []*outline.Node) {
	wanted := make(map[outline.Ref]bool, len(matches))
	for _, f := range matches {
		wanted[outline.Ref{Doc: &f.doc.Document, ID: f.ID}] = true
	}
	for n := range root.Elements() {
		if wanted[n.Ref()] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// chainStep mirrors the kinds of ChainStep in types.d.ts that a place needs.
type chainStep struct {
	Kind     string       `json:"kind"`
	Selector string       `json:"selector,omitzero"`
	Role     string       `json:"role,omitzero"`
	Name     any          `json:"name,omitzero"` // of an attribute or, for a role, a textPattern
	Pattern  *textPattern `json:"pattern,omitzero"`
	Visible  bool         `json:"visible,omitzero"`
}

type textPattern struct {
	Text  string `json:"text"`
	Exact bool   `json:"exact"`
}

// inDOM returns what l's role, label, test id, text or selector fits in box, and in the frames under its node, scope.
func (p *Page) inDOM(ctx context.Context, box element, scope *outline.Node, l *place.Locator) ([]found, error) {
	var step chainStep
	switch {
	case l.Role != "":
		step = chainStep{Kind: "role", Role: l.Role}
		if l.Name != "" {
			step.Name = textPattern{l.Name, true}
		}
	case l.Label != "":
		step = chainStep{Kind: "label", Pattern: &textPattern{l.Label, true}}
	case l.TestID != "":
		step = chainStep{Kind: "attribute", Name: "data-testid", Pattern: &textPattern{l.TestID, true}}
	case l.Text != "":
		step = chainStep{Kind: "text", Pattern: &textPattern{l.Text, true}}
	case l.Selector != "":
		step = chainStep{Kind: "selector", Selector: l.Selector}
	default:
		return nil, fault.New(fault.InvalidArgument, "the locator names no element").Then("Give it a role, label, testId, text or selector.")
	}
	roots := []element{box}
	if scope != nil {
		for n := range scope.Elements() {
			if n.Role == "iframe" && len(n.Children) > 0 && n.Children[0].Doc != n.Doc && p.documents[n.Children[0].Doc] != nil {
				roots = append(roots, element{doc: p.documents[n.Children[0].Doc]})
			}
		}
	}
	shown, err := p.walkChain(ctx, roots, step, chainStep{Kind: "visible", Visible: true})
	for i := range shown {
		shown[i].Visible = true
	}
	if err != nil || len(shown) > 0 {
		return shown, err
	}
	return p.walkChain(ctx, roots, step)
}

// walkChain returns what steps lead to from each root. Only the first few of a document are described.
func (p *Page) walkChain(ctx context.Context, roots []element, steps ...chainStep) (matches []found, err error) {
	for _, root := range roots {
		got, err := runMasked[followed](ctx, root.doc, "followChain", steps, root.id, Reading{}, mostCandidates)
		switch {
		case got.Invalid != "" && steps[0].Role != "":
			return nil, fault.New(fault.InvalidArgument, "%s", got.Invalid).Then("Spell the role as the outline does, and repeat the call.")
		case got.Invalid != "":
			return nil, invalidSelector(steps[0].Selector, got.Invalid)
		case err != nil && !p.movedOn(root.doc, err):
			return nil, err
		}
		for i, id := range got.IDs {
			match := found{ID: id}
			if i < len(got.First) {
				match = got.First[i]
			}
			match.doc = root.doc
			matches = append(matches, match)
		}
	}
	return matches, nil
}
