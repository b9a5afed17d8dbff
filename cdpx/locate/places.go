package locate

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// byPlace returns the one element that l fits. It never settles for one of several, or for a likeness.
func byPlace(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l *place.Place) (read.Element, error) {
	matches, err := AtPlace(ctx, r, snapshot, l)
	switch {
	case err != nil:
		return read.Element{}, err
	case len(matches) == 0:
		miss, next := NearestTo(snapshot, l), "Take a snapshot to see what the page shows instead."
		if len(miss.Candidates) > 0 {
			next = "The nearest are " + strings.Join(miss.Candidates, "; ") + "."
		}
		return read.Element{}, fault.New(fault.NotFound, "nothing on the page fits %s", l).Then("%s", next).Because(errors.Join(ErrAbsent, miss))
	case len(matches) > 1:
		miss := &place.MissError{Candidates: candidates(ctx, snapshot, matches)}
		return read.Element{}, fault.New(fault.Ambiguous, "%s fits %d elements", l, len(matches)).
			Then("Narrow it to one of %s.", strings.Join(miss.Candidates, "; ")).Because(miss)
	}
	return matches[0].Doc.Element(matches[0]), nil
}

// NearestTo returns the elements most like l, which may be nil.
func NearestTo(snapshot *outline.Snapshot, l *place.Place) *place.MissError {
	miss := &place.MissError{}
	if l == nil {
		return miss
	}
	near := snapshot.Nearest(l.Role, l.Name+l.Label+l.Text+l.TestID, mostCandidates)
	if len(near) == 0 && l.Role != "" {
		near = place.ByRole(snapshot.Root, l.Role, "")
	}
	for _, n := range near[:min(len(near), mostCandidates)] {
		miss.Candidates = append(miss.Candidates, read.WithContext(n.Label(), n))
	}
	return miss
}

// AtPlace returns all that l fits now: what shows or, failing that, what is hidden.
func AtPlace(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l *place.Place) (matches []read.Found, err error) {
	scope, box := snapshot.Root, read.Element{Doc: r.DocumentOf(snapshot.Root)}
	if l.In != nil {
		if box, err = byPlace(ctx, r, snapshot, l.In); err != nil {
			return nil, fault.Unless(errors.Is(err, ErrAbsent), err)
		}
		scope = snapshot.At(box.Ref())
	}
	var nodes []*outline.Node
	switch {
	case l.Role != "" && scope != nil:
		nodes = place.ByRole(scope, l.Role, l.Name)
	case l.Role != "":
		nodes, err = byRoleUnder(ctx, snapshot, box, l)
	default:
		if matches, err = inDOM(ctx, r, box, scope, l); err != nil || l.Row == "" {
			return matches, err
		}
		nodes = nodesOf(snapshot.Root, matches)
	}
	// The outline has no line for a list item or a paragraph, so it cannot say that there is none.
	if err == nil && len(nodes) == 0 && l.Role != "" && !outline.IsShown(l.Role) {
		if matches, err = inDOM(ctx, r, box, scope, l); err != nil || l.Row == "" {
			return matches, err
		}
	}
	if l.Row != "" {
		nodes = place.InRow(nodes, l.Row)
	}
	matches = make([]read.Found, len(nodes))
	for i, n := range nodes {
		matches[i] = read.Found{ID: n.ID, Role: n.Role, Name: n.Name, Visible: true, Disabled: n.State().Disabled, Doc: r.DocumentOf(n)}
	}
	return matches, err
}

// byRoleUnder is place.ByRole for a box that has no line in the outline.
func byRoleUnder(ctx context.Context, snapshot *outline.Snapshot, box read.Element, l *place.Place) ([]*outline.Node, error) {
	inside, err := byStep(ctx, box, step{Kind: "selector", Selector: "*"}, wanted{})
	unfit := func(n *outline.Node) bool { return !place.HasRole(n, l.Role, l.Name) }
	return slices.DeleteFunc(nodesOf(snapshot.Root, inside), unfit), box.Doc.IgnoreMovedOn(err)
}

// nodesOf returns the elements of the outline that are among matches, in document order.
func nodesOf(root *outline.Node, matches []read.Found) (nodes []*outline.Node) {
	wanted := make(map[outline.Ref]bool, len(matches))
	for _, f := range matches {
		wanted[outline.Ref{Doc: &f.Doc.Document, ID: f.ID}] = true
	}
	for n := range root.Elements() {
		if wanted[n.Ref()] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// inDOM returns what l's role, label, test id, text or selector fits in box, and in the frames under its node, scope.
func inDOM(ctx context.Context, r *read.Reader, box read.Element, scope *outline.Node, l *place.Place) ([]read.Found, error) {
	var s step
	switch {
	case l.Role != "":
		s = step{Kind: "role", Role: l.Role}
		if l.Name != "" {
			s.Name = textPattern{l.Name, true}
		}
	case l.Label != "":
		s = step{Kind: "label", Pattern: &textPattern{l.Label, true}}
	case l.TestID != "":
		s = step{Kind: "attribute", Name: "data-testid", Pattern: &textPattern{l.TestID, true}}
	case l.Text != "":
		s = step{Kind: "text", Pattern: &textPattern{l.Text, true}}
	case l.Selector != "":
		s = step{Kind: "selector", Selector: l.Selector}
	default:
		return nil, fault.New(fault.InvalidArgument, "the locator names no element").Then("Give it a role, label, testId, text or selector.")
	}
	roots := []read.Element{box}
	if scope != nil {
		for n := range scope.Elements() {
			if n.Role == "iframe" && r.ContentOf(n) != nil {
				roots = append(roots, read.Element{Doc: r.ContentOf(n)})
			}
		}
	}
	var matches []read.Found
	for _, root := range roots {
		found, err := byStep(ctx, root, s, wanted{Showing: math.MaxInt32, Described: mostCandidates})
		if err != nil && !root.Doc.MovedOn(err) {
			return nil, err
		}
		matches = append(matches, found...)
	}
	return shownOrElseHidden(matches), nil
}
