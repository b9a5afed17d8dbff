package address

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestJoiningAgreesWithParsing(t *testing.T) {
	pieces := []string{"../", "../", "./", "a", "B.html", "/", "#", ".", "..", "-", "?", "%2e", " ", ":"}
	random := rand.New(rand.NewPCG(1, 2))
	joined := 0
	for _, at := range []string{"http://a.example", "https://ann:pw@a.example:8/x//y/z.html?q=/1#f", "http://a.example/x/", "file:///x/y"} {
		base := NewBase(at)
		for range 5000 {
			var written strings.Builder
			for range random.IntN(6) {
				written.WriteString(pieces[random.IntN(len(pieces))])
			}
			link := written.String()
			got, ok := base.join(link)
			if want := base.parse(link); ok && got != want {
				t.Fatalf("%q from %s is %q, want %q", link, at, got, want)
			}
			if ok {
				joined++
			}
		}
	}
	if joined < 1000 {
		t.Errorf("only %d links were joined", joined)
	}
}
