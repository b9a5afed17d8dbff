package storage

import (
	"os"
	"strings"
	"testing"
)

func TestPlaywrightsPasskeysAreWrittenBackAsTheyWere(t *testing.T) {
	data, err := os.ReadFile("testdata/playwright-credentials.json")
	if err != nil {
		t.Fatal(err)
	}
	file := strings.TrimSpace(string(data))
	state, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	if written, err := state.Encode(); err != nil || strings.TrimSpace(string(written)) != file {
		t.Errorf("written as %s (%v)", written, err)
	}
	for host, want := range map[string]bool{"shop.example": true, "id.shop.example": true, "workshop.example": false} {
		if state.Passkeys[0].Serves(host) != want {
			t.Errorf("it serves %s: %v", host, !want)
		}
	}
	for old, damaged := range map[string]string{`"MIGH`: `"AAAA`, `"E4cu`: `"E4c!`, `"shop.example"`: `""`} {
		if _, err := Parse(strings.Replace(file, old, damaged, 1)); err == nil || !strings.Contains(err.Error(), "credentials") {
			t.Errorf("with %s it gave %v", damaged, err)
		}
	}
}
