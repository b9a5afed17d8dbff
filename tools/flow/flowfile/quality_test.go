package flowfile

import (
	"os"
	"strings"
	"testing"
)

func TestQualityChecksAreWrittenAsTheyAreRead(t *testing.T) {
	data, err := os.ReadFile("testdata/quality.yaml")
	if err != nil {
		t.Fatal(err)
	}
	flow, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Marshal(flow); string(again) != string(data) {
		t.Errorf("%v\n%s", err, again)
	}
}

func TestACheckThatCouldNotFailIsRefused(t *testing.T) {
	const head = "version: 2\nsteps:\n- assert: page\n  "
	for text, want := range map[string]string{
		head + "noErrors: false":                                   "assert needs",
		head + "audit: true":                                       "audit must be",
		head + "vitals: {}":                                        "vitals needs",
		head + "vitals: {lcp: 2.5s}":                               "lcp must be a number",
		head + "vitals: {cls: NaN}":                                "cls must be a number",
		head + "vitals: {fid: 100}":                                `takes no "fid"`,
		head + "text: a\n  ignore: [list]":                         "ignore goes with audit",
		head + "text: a\n  maxChangedPixels: 5":                    "goes with screenshot",
		"version: 2\nsteps: [{assert: {text: a}, noErrors: true}]": "the whole page",
		"version: 1\nsteps: [{assert: page, noErrors: true}]":      "version 2",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
