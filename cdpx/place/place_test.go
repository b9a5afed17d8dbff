package place

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/skiff/skiff/cdpx/outline"
)

func indexed(root *outline.Node) *outline.Node {
	id := 0
	for n := range root.All() {
		id++
		n.ID = id
	}
	outline.NewRegistry(func() outline.UID { return 1 }).Assign(root)
	return root
}

func fits(root *outline.Node, l *Place) []*outline.Node {
	if l.In != nil {
		scopes := fits(root, l.In)
		if len(scopes) != 1 {
			return nil
		}
		root = scopes[0]
	}
	if l.Row != "" {
		return InRow(ByRole(root, l.Role, l.Name), l.Row)
	}
	return ByRole(root, l.Role, l.Name)
}

func randomTree(r *rand.Rand, depth int) *outline.Node {
	name := []string{"Kettle", "Mug", "Lid", "Teapot", "Cup", ""}[r.IntN(6)]
	switch {
	case depth > 0 && r.IntN(4) > 0:
	case r.IntN(2) == 0:
		return &outline.Node{Kind: outline.Text, Name: name}
	default:
		return &outline.Node{Role: "button", Name: []string{"Add", "Remove", ""}[r.IntN(3)]}
	}
	n := []outline.Node{{}, {Unit: true}, {Kind: outline.Row}, {Role: "form", Name: name}, {Role: "iframe", Name: name}}[r.IntN(5)]
	for range 1 + r.IntN(3) {
		n.Children = append(n.Children, randomTree(r, depth-1))
	}
	return &n
}

func TestALocatorFitsItsElementAlone(t *testing.T) {
	r, scoped := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		root := indexed(&outline.Node{Children: []*outline.Node{randomTree(r, 4), randomTree(r, 4)}})
		for n := range root.Elements() {
			l := Of(root, n)
			if l == nil {
				continue
			}
			if got := fits(root, l); !slices.Equal(got, []*outline.Node{n}) {
				t.Fatalf("%s fits %d elements", l, len(got))
			}
			if l.Row != "" && l.In != nil {
				scoped++
			}
		}
	}
	if scoped == 0 {
		t.Error("no locator needed both a row and a scope")
	}
}

func TestURLFits(t *testing.T) {
	const address = "https://shop.example/orders/17?new=1"
	for pattern, want := range map[string]bool{
		address: true, "/orders/17?new=1": true, "/orders/*": true, "*/orders/*=1": true, "https://*.example/*": true,
		"/orders": false, "/orders/17": false, "/": false, "https://shop.example": false, "/orders/*17*17*": false, "*1?new=1*1": false,
	} {
		if URLFits(pattern, address) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestURLFitsHoweverItIsEscaped(t *testing.T) {
	for pattern, want := range map[string]bool{"/a?q=b+c%2A%27": true, "/a?q=b%20c*": true, "/a?q=b%2A": false, "/a%3Fq=*": false} {
		if URLFits(pattern, "https://shop.example/a?q=b%20c*'") != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func BenchmarkOfAmong10000Rows(b *testing.B) {
	root := &outline.Node{}
	for i := range 10_000 {
		root.Children = append(root.Children, &outline.Node{Kind: outline.Row, Children: []*outline.Node{
			{Kind: outline.Text, Name: "Item " + strconv.Itoa(i)}, {Kind: outline.Text, Name: "In stock"}, {Role: "button", Name: "Remove"},
		}})
	}
	indexed(root)
	for b.Loop() {
		Of(root, root.Children[5000].Children[2])
	}
}
