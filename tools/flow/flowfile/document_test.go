package flowfile

import (
	"strings"
	"testing"
)

const oneStep = "version: 1 #first\nsteps:\n- "

func TestATextIsNeverCutAtAHash(t *testing.T) {
	for _, step := range []string{
		"assert: page\n  text: Saved #1234",
		"assert: page\n  text: Saved # 1234\n  timeoutMs: 100",
		"assert: page\n  text: Order #",
		"assert: page\n  text: Your order\n    is #12",
		"fill: {label: Tags}\n  value: 5 #sale\n- back",
		"select: {label: Seat}\n  values:\n  - Row #1\n  - Aisle",
		"click:\n    selector: form #save",
		"click: {role: link, name: Order #12}",
	} {
		if flow, err := Parse([]byte(oneStep + step)); err == nil || !strings.Contains(err.Error(), "quote") {
			t.Errorf("%q gave %+v, %v", step, flow, err)
		}
	}
}

func TestCommentsThatCannotBeMistakenStayComments(t *testing.T) {
	for step, want := range map[string]string{
		"text: Saved # the toast":       "Saved",
		"text: Saved  #1234":            "Saved",
		"text: Saved#1234":              "Saved#1234",
		`text: "Saved #1234" #5`:        "Saved #1234",
		"text: Saved\n  #1234":          "Saved",
		"text: Saved\n  url: /done #12": "Saved",
		"text: Saved # caf\xe9":         "Saved",
	} {
		if flow, err := Parse([]byte(oneStep + "assert: page #2\n  " + step)); err != nil || flow.Steps[0].Text != want {
			t.Errorf("%q gave %+v, %v", step, flow, err)
		}
	}
}
