package record

import "testing"

func TestARecordIsOnlyOfTheOptionsThatItStates(t *testing.T) {
	stated := Options{Format: "markdown", Session: "marit"}
	page := Record{URL: "https://a.example/", OK: true, Text: "Ropes", Options: stated}
	if !stated.Made(page) {
		t.Errorf("%s did not make its own record", stated)
	}
	for _, other := range []Options{
		{Format: "text", Session: "marit"},
		{Format: "markdown", Session: "jonas"},
		{Format: "markdown"},
		{Format: "markdown", Session: "marit", Media: true},
	} {
		if other.Made(page) {
			t.Errorf("%s would continue a file of %s", other, stated)
		}
	}
}
