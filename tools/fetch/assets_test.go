package fetch

import (
	"fmt"
	"maps"
	"testing"

	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
)

func TestOnlyAKnownCountersReadsAreLeftOut(t *testing.T) {
	for script, counts := range map[string]bool{
		"https://www.googletagmanager.com/gtag/js": false, "https://plausible.io/js/script.js": false,
		"https://implausible.io/a.js": true, "https://a.example/plausible.io/a.js": true, "": true,
	} {
		if observation := withScripts(source.Observation{Reads: []source.Read{{Script: script}}}, nil); (len(observation.Reads) == 1) != counts {
			t.Errorf("of %q, these reads count: %v", script, observation.Reads)
		}
	}
}

func TestFilesThatCannotBeAskedForAgainProveNothing(t *testing.T) {
	first := files(nil).with([]render.Asset{{URL: "a", Body: "1"}})
	got := first.with([]render.Asset{{URL: "a", Body: "2"}, {URL: "b", IsSent: true}})
	if !maps.Equal(got, files{"a": digestOf([]byte("1")), "b": ""}) || len(first) != 1 {
		t.Errorf("%v became %v", first, got)
	}
	for n := range mostFiles {
		first = first.with([]render.Asset{{URL: fmt.Sprint(n)}})
	}
	if new(visit).hasSameFiles(t.Context(), version{Files: first}) {
		t.Errorf("too many files became %v", first)
	}
}
