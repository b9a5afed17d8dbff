package security_test

import (
	"maps"
	"testing"

	"github.com/skiff/skiff/security"
)

func TestEveryHeaderThatSignsInIsMasked(t *testing.T) {
	for _, name := range []string{"Authorization", "Proxy-Authorization", "Cookie", "set-cookie", "X-API-Key", "X-Auth-Token"} {
		sent := map[string]string{name: "heron", "Accept": "text/html"}
		want := map[string]string{name: security.Masked, "Accept": "text/html"}
		if got := security.MaskHeaders(sent); !maps.Equal(got, want) || sent[name] != "heron" {
			t.Errorf("got %v, and the original is now %v", got, sent)
		}
	}
}
