package fetch

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skiff/skiff/extract/source"
)

func linksTo(addresses ...string) (links []Link) {
	for _, address := range addresses {
		links = append(links, Link{URL: address})
	}
	return links
}

// provenKind has scripts that add a link to a menu.
func provenKind() *kind {
	k := newKind("k", true)
	k.judge(comparison{sameText: true, own: linksTo("tags"), browser: linksTo("tags", "menu")})
	k.judge(comparison{sameText: true, own: linksTo("fees"), browser: linksTo("fees", "menu")})
	return k
}

func TestScriptsMayAddOnlyLinksThatAreKnown(t *testing.T) {
	k := provenKind()
	for _, added := range [][]string{{"tags"}, {"fees"}, nil} {
		k.judge(comparison{sameText: true, own: linksTo("own"), browser: linksTo(append(added, "own", "menu")...)})
	}
	if k.distrusted || !slices.Equal(k.added, linksTo("menu")) {
		t.Errorf("distrusted is %v, and every page gets %v", k.distrusted, k.added)
	}
	for _, browser := range [][]Link{linksTo("own", "menu", "new"), linksTo("menu")} {
		k := provenKind()
		if k.judge(comparison{sameText: true, own: linksTo("own"), browser: browser}); !k.distrusted {
			t.Errorf("the kind is still trusted after %v", browser)
		}
	}
}

func TestChecksEndWhereEveryPageNeedsItsOwn(t *testing.T) {
	k, long := provenKind(), candidate{size: 2 * shortPage}
	checks := 0
	for i := range 200 {
		reading := source.Reading{ScriptTraits: source.Traits{fmt.Sprint("section ", i): nil}}
		if p := k.plan(reading, long); p.route == sample {
			checks++
			k.judge(comparison{reading: reading, isExcerpt: true, observed: true, watched: p.watch, sameText: true})
			p.done()
			k.plan(reading, long)
		}
	}
	if checks == 0 || checks > usualChecks {
		t.Errorf("%d of 200 pages were checked", checks)
	}
}

func TestATraitThatWasBlamedIsCheckedOnAWholePage(t *testing.T) {
	k := provenKind()
	odd := source.Reading{ScriptTraits: source.Traits{"aside": nil, "code": nil}}
	k.judge(comparison{reading: odd, suspects: []string{"aside", "code"}})
	if p := k.plan(source.Reading{ScriptTraits: source.Traits{"aside": nil}}, candidate{size: 2 * shortPage}); p.route != compare {
		t.Errorf("the route is %v", p.route)
	}
}
