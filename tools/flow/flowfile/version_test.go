package flowfile

import (
	"slices"
	"strings"
	"testing"
)

// The steps that a skiff which reads only version 1 refuses.
var laterSteps = []string{
	"copy: a",
	"select_text: page, text: a, caret: after, occurrence: 2",
	"click: {role: link}, text: a",
	"hover: {role: link}, text: a",
	"drag: page, x: 1, y: 2, to: {text: b}",
	"drag: {text: a}, toX: 1, toY: 2",
	"drag: {text: a}, dx: 1",
	"drag: {text: a}, dy: 0",
	"drag: {text: a}, through: [{x: 1, y: 2}], to: {text: b}",
	"wait: page, state: settled",
	"open: /, context: guest",
	"assert: page, noErrors: true",
	"assert: page, audit: minor, ignore: [list]",
	"assert: page, vitals: {cls: 0}",
	"assert: page, screenshot: a.png, maxChangedPixels: 3",
}

// The keys of version 1 that testdata/v1.yaml does not show.
const moreOfVersion1 = `
- {type: {role: textbox}, secret: KEY, submit: true}
- {scroll: page, x: 0}
- {assert: {role: textbox}, value: a}`

func TestAFlowIsWrittenInTheOldestVersionThatHoldsIt(t *testing.T) {
	var tried []Step
	check := func(steps, want string) {
		flow, err := Parse([]byte("version: 2\nsteps: " + steps))
		if err != nil {
			t.Fatalf("%s: %v", steps, err)
		}
		if written, err := Marshal(flow); !strings.HasPrefix(string(written), want) {
			t.Errorf("want %q: %v\n%s", want, err, written)
		}
		tried = append(tried, flow.Steps...)
	}
	_, everyStep, _ := strings.Cut(fixture(t), "steps:")
	check(everyStep, "version: 1\n")
	check(moreOfVersion1, "version: 1\n")
	for _, step := range laterSteps {
		check("[{"+step+"}]", "version: 2\n")
	}

	for _, g := range grammars() {
		for _, key := range slices.Concat([]string{""}, g.oneOf, g.optional) {
			if !slices.ContainsFunc(tried, func(s Step) bool { return s.Action == g.action && (key == "" || isSet(s.field(key))) }) {
				t.Errorf("%s %s is new: count it in Flow.version, and add it to laterSteps", g.action, key)
			}
		}
	}
}

func TestAStepAddedByHandNeedsNoChangeOfVersion(t *testing.T) {
	if _, err := Parse([]byte("version: 1\nsteps: [copy: a]")); err != nil {
		t.Error(err)
	}
}
