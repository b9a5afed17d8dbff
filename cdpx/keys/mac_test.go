package keys

import (
	"strings"
	"testing"
)

func TestControlMeansOnAMacWhatItDoesElsewhere(t *testing.T) {
	for text, want := range map[string]string{
		"Control+a":         "Meta+a selectAll",
		"ctrl+A":            "Meta+a selectAll",
		"Control+c":         "Control+c copy",
		"Control+v":         "Control+v paste",
		"Control+z":         "Control+z undo",
		"Control+Shift+End": "Control+Shift+End moveToEndOfDocumentAndModifySelection",
		"Control+Alt+a":     "Control+Alt+a ",
	} {
		chord, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := chord.OnMac().String() + " " + strings.Join(chord.Commands(), ","); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}
