package main

import "testing"

func TestEveryLabelGivesASemanticVersion(t *testing.T) {
	for label, want := range map[string]string{
		"v1.2.3":                  "1.2.3",
		"1.2.3-rc.1":              "1.2.3-rc.1",
		"v1.2.3-4-g0abc123-dirty": "1.2.3-4-g0abc123-dirty",
		"0123456":                 "0.0.0-dev-0123456",
		"1234567":                 "0.0.0-dev-1234567",
		"v1.2":                    "0.0.0-dev-v1-2",
		"nightly_05":              "0.0.0-dev-nightly-05",
	} {
		if got := semantic(label); got != want {
			t.Errorf("semantic(%q) = %q, want %q", label, got, want)
		}
	}
}
