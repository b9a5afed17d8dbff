package notebook

import (
	"cmp"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// Call is a tool call that has succeeded, and is to be noted.
type Call struct {
	*Notebook
	Where     Where
	Targets   []place.Target // the elements that it found, in that order
	Workspace string
}

// Target returns the element that the call found i-th, or one that cannot be named.
func (c Call) Target(i int) place.Target {
	if i >= len(c.Targets) {
		return place.Target{Label: "its element"}
	}
	return c.Targets[i]
}

// Step notes a step in the call's tab.
func (c Call) Step(step flowfile.Step) {
	if err := step.Validate(); err != nil {
		c.Skip(string(step.Action) + ", since " + err.Error())
		return
	}
	if step.Target != nil && !place.Lasts(step.Target.Selector) {
		c.Skip(string(step.Action) + ", since its selector holds a uid")
		return
	}
	// A replay is never less patient than usual. A script passes what is left of its limit, so round that up.
	const second = 1000
	if step.TimeoutMs = (step.TimeoutMs + second - 1) / second * second; step.TimeoutMs <= flowfile.UsualPatienceMs {
		step.TimeoutMs = 0
	}
	c.Note(c.Where, step)
}

// InTab notes a step in another tab, or in none for 0.
func (c Call) InTab(tab int, step flowfile.Step) {
	c.Where.Tab = tab
	c.Note(c.Where, step)
}

// On notes a step on an element.
func (c Call) On(target place.Target, step flowfile.Step) {
	if step.Target = target.Place; step.Target == nil {
		c.Skip(string(step.Action) + " on " + target.Label + ", which has no name, row or test id of its own")
		return
	}
	c.Step(step)
}

// OnFirstIf notes a step on the call's first element if the call named one, and else on the page.
func (c Call) OnFirstIf(named bool, step flowfile.Step) {
	if named {
		c.On(c.Target(0), step)
	} else {
		c.Step(step)
	}
}

// Entry notes a step that enters text. What goes into a password, card, code or key field becomes the key of a secret.
func (c Call) Entry(target place.Target, text string, step flowfile.Step) {
	switch {
	case step.Secret != "":
	case target.Secret && utf8.RuneCountInString(text) == 1:
		c.Skip(string(step.Action) + " of one character of a secret")
		return
	case target.Secret && text != "":
		step.Action, step.Clear = flowfile.Fill, false
		step.Secret = c.KeyFor(cmp.Or(target.Place, &place.Place{}).Name, text)
	default:
		step.Value = &text
	}
	c.On(target, step)
}
