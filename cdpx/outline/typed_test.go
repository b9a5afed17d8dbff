package outline

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A search box, and two cards whose lookalike buttons are redrawn with each new generation of ids.
func typedTree(search string, generation int) string {
	id := 10 * generation
	return fmt.Sprintf(`{"c":[{"i":1,"r":"textbox","n":"Search","s":{"value":%q}},{"i":%d,"r":"button","n":"Go"},{"i":%d,"r":"button","n":"Go"},
		{"l":true,"c":["Kettle",{"i":%d,"r":"button","n":"Delete"}]},{"l":true,"c":["Lamp",{"i":%d,"r":"button","n":"Delete"}]}]}`,
		search, id+2, id+3, id+4, id+5)
}

func TestPostponedTypingEndsInTheSameOutline(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 2))
	eager, lazy := newPage(), newPage()
	search, generation := "", 1
	eager.show(t, typedTree(search, generation))
	got := lazy.show(t, typedTree(search, generation))
	for step := range 200 {
		before := got
		if random.IntN(3) > 0 {
			search = fmt.Sprint("word ", step)
			eager.act(1)
			lazy.act(1)
			field := got.At(Ref{lazy.doc, 1})
			if !lazy.registry.Postpone(got.Root, []*Node{field}) {
				t.Fatal("typing in a field of no row was not postponed")
			}
			field.Enter(&States{Value: search})
			got = got.Retyped([]*Node{field})
			if report, want := Changes(before, got, Report{MaxBytes: 1000}), "~ "+got.Lines[0].Text; report != want {
				t.Fatalf("the report is %q, want %q", report, want)
			}
		} else {
			generation++
			lazy.registry.CatchUp(got.Root)
			got = lazy.show(t, typedTree(search, generation))
		}
		if want := eager.show(t, typedTree(search, generation)); whole(got) != whole(want) {
			t.Fatalf("at step %d the outline is\n%s\nwant\n%s", step, whole(got), whole(want))
		}
	}
}

func TestAValueThatTheClientDidNotTypeIsNotPostponed(t *testing.T) {
	p := newPage()
	s := p.show(t, typedTree("", 1))
	p.act(14)
	if p.registry.Postpone(s.Root, []*Node{s.At(Ref{p.doc, 1})}) {
		t.Error("a value that the page set may be another record's")
	}
}
