package batch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/extract/source"
)

// A markupMaker nests at random the elements whose look extract/source takes for granted.
type markupMaker struct {
	random *rand.Rand
	tags   []string
}

func newMarkupMaker() markupMaker {
	isOfHead := func(tag string) bool {
		return slices.Contains(strings.Fields("html head body script style link meta title base"), tag)
	}
	tags := slices.DeleteFunc(source.NewSampling().PlainTags, isOfHead)
	slices.Sort(tags)
	return markupMaker{rand.New(rand.NewPCG(1, 2)), append(tags, strings.Fields(strings.Repeat("p a span code pre li td div b sup ", 4))...)}
}

func (m markupMaker) pick(choices ...string) string { return choices[m.random.IntN(len(choices))] }

func (m markupMaker) make(depth int) string {
	if depth == 0 || m.random.IntN(4) == 0 {
		return m.pick("word", "two words ", " 12", "a\n b", " ", "x&nbsp;y", "¶", "*", "")
	}
	tag, inner := m.pick(m.tags...), m.make(depth-1)+m.make(depth-1)
	attribute := m.pick("", "", "", " class=k", " title=Tip", " aria-label=Label", " href=/x", " href=#f", " alt=Alt src=/i.png",
		" aria-hidden=true", " role=cell", " open", " type=checkbox checked")
	element := "<" + tag + attribute + ">" + inner + "</" + tag + ">"
	switch tag {
	case "td":
		return "<table><tr><th>Berth<th>Depth<tr>" + element + "<td>2 m</table>"
	case "li":
		return "<ul>" + element + "</ul>"
	}
	return element
}

// Markup with no traits is never checked against the browser, so it has to read the same.
func testPlainMarkupReadsAlike(t *testing.T, s *harness.Skiff) {
	const pieces, cut = 300, "Next piece"
	var made []string
	for maker := newMarkupMaker(); len(made) < pieces; {
		piece := "<section><h1>" + cut + "</h1>L" + maker.make(3) + "R</section>"
		page, err := source.Parse([]byte("<!doctype html>"+piece), "text/html; charset=utf-8", "http://127.0.0.1/")
		check(t, err)
		if reading := new(source.Styles).Read(page); !reading.Doubtful && len(reading.StyleTraits) == 1 { // its encoding
			made = append(made, piece)
		}
	}
	url := newFamily(t, "", "").page("plain", strings.Join(made, ""))
	readBy := func(render string) []string {
		return strings.Split(fetchBy(t, s, url, harness.Args{"render": render, "fullPage": true, "whole": true}).Text, cut)[1:]
	}
	own, browser := readBy("never"), readBy("always")
	if len(own) != pieces || len(browser) != pieces {
		t.Fatalf("of %d pieces, the source gave %d and the browser %d", pieces, len(own), len(browser))
	}
	for i, piece := range made {
		if own[i] != browser[i] {
			t.Errorf("%q\nreads %q,\nand   %q in the browser", piece, own[i], browser[i])
		}
	}
}
