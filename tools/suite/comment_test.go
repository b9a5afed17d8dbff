package suite

import (
	"strings"
	"testing"
)

func TestAnAllowanceIsNeverCutAtAHash(t *testing.T) {
	const head = "version: 1 #caf\xe9\nintegrity:\n  allow:\n  - text: "
	if c, err := decodeConfig([]byte(head + "NaN #12")); err == nil || !strings.Contains(err.Error(), `line 4`) {
		t.Errorf("got %+v, %v", c, err)
	}
	if c, err := decodeConfig([]byte(head + "NaN # on purpose")); err != nil || c.Integrity.Allow[0].Text != "NaN" {
		t.Errorf("got %+v, %v", c, err)
	}
}
