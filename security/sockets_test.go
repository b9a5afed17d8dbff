package security_test

import (
	"slices"
	"testing"

	"github.com/skiff/skiff/security"
)

// A name with a final dot is the same host to DNS, but another to a URL pattern.
func TestABlockedHostTakesNoSocketUnderEitherSpelling(t *testing.T) {
	rules := newDisk(t).policy(security.Config{BlockOrigins: []string{"ads.example", "*.track.example"}}).SocketRules()
	for _, host := range []string{"ads.example", "ads.example.", "*.track.example", "*.track.example."} {
		for _, scheme := range []string{"ws", "wss"} {
			if want := (security.SocketRule{Pattern: scheme + "://" + host + ":*/*", Refused: true}); !slices.Contains(rules, want) {
				t.Errorf("%v lacks %v", rules, want)
			}
		}
	}
}
