package outline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func paragraphs(format string, count int) string {
	var all []string
	for i := range count {
		all = append(all, box(fmt.Sprintf(`"`+format+`"`, i)))
	}
	return strings.Join(all, ",")
}

func TestAChangeAnywhereInALongValueIsShown(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 4))
		words := strings.Split(strings.Repeat(pick(random, "beans ", "灯台灯台灯台灯台灯台", "é\n")+"|", 400), "|")
		p := newPage()
		before := p.show(t, box(field(1, strings.Join(words, ""))))
		words[random.IntN(len(words))], words[random.IntN(len(words))] = "leeks ", "leeks " // as long as "beans "
		report := Changes(before, p.show(t, box(field(1, strings.Join(words, "")))), Report{MaxBytes: 6000})
		if !strings.Contains(report, "leeks") || len(report) > 2*longestValue || !utf8.ValidString(report) {
			t.Fatalf("seed %d: %s", seed, report)
		}
	}
}

func TestAnEditOfALongTextShowsOnlyThatPart(t *testing.T) {
	p, beans := newPage(), strings.Repeat("beans ", 60)
	before := p.show(t, box(`"`+beans+`kale `+beans+`end"`))
	report := Changes(before, p.show(t, box(`"`+beans+`leeks `+beans+`end"`)), Report{MaxBytes: 6000})
	was, now, _ := strings.Cut(report, "\n")
	if !strings.HasPrefix(was, `- "…beans`) || !strings.Contains(was, "kale") || !strings.Contains(now, "leeks") || len(report) > longestValue {
		t.Errorf("the report is\n%s", report)
	}
}

func TestTimesThatTickTakeOneLine(t *testing.T) {
	p := newPage()
	before := p.show(t, table(1, "Sync", "Ash|3 seconds ago", "Elm|4 seconds ago", "Oak|59 seconds ago", "Yew|1 hour ago"))
	after := p.show(t, table(5, "Sync", "Ash|4 seconds ago", "Elm|5 seconds ago", "Oak|a minute ago", "Yew|just now"))
	want := "- | Yew | 1 hour ago | |\n+ | Yew | just now | |\n> Only the time changed in 3 more lines."
	if got := Changes(before, after, Report{Near: after.Find(4), MaxBytes: 6000}); got != want || IsNewView(before, after) {
		t.Errorf("the report is\n%s", got)
	}
}

func TestWhatCountsAsANewView(t *testing.T) {
	page := func(parts ...string) string {
		return box(paragraphs("Menu %d", 30), `{"i":1,"r":"main","c":[`+strings.Join(parts, ",")+`]}`)
	}
	gate, lamp, shared := paragraphs("Gate %d", 6), paragraphs("Lamp %d", 6), paragraphs("Both %d", 3)
	for name, test := range map[string]struct {
		before, after string
		isNew         bool
	}{
		"swapped":       {page(gate, shared), page(lamp, shared), true},
		"added to":      {page(shared), page(shared, lamp), false},
		"a part":        {page(gate, paragraphs("Both %d", 9)), page(lamp, paragraphs("Both %d", 9)), false},
		"a dialog":      {page(gate), box(dialog(2, lamp)), false},
		"never seen":    {box(dialog(2, lamp)), page(gate), true},
		"a single line": {page(box(`"Idle"`)), page(box(`"Sent"`)), false},
	} {
		p := newPage()
		if IsNewView(p.show(t, test.before), p.show(t, test.after)) != test.isNew {
			t.Errorf("%s: want %t", name, test.isNew)
		}
	}
}

func TestEachClosingDialogUncoversWhatWasKnown(t *testing.T) {
	p := newPage()
	var covered Covered
	var last *Snapshot
	tell := func(tree string) (report string) {
		now := p.show(t, tree)
		if last != nil {
			report = Changes(last, now, Report{Under: covered.Under(now), MaxBytes: 6000})
		}
		last, covered = now, covered.After(last, now)
		return report
	}
	plots, settings := paragraphs("Plot %d", 20), dialog(1, paragraphs("Setting %d", 20))
	tell(box(plots))
	tell(box(settings))
	tell(box(dialog(2, `"Sure?"`)))
	tell(box(dialog(2, `"Really?"`)))
	if got := tell(box(settings)); got != "- ax-2 dialog" {
		t.Errorf("closing the second says\n%s", got)
	}
	if got := tell(box(plots, box(`"Saved"`))); got != "- ax-1 dialog\n+ \"Saved\"" || covered != nil {
		t.Errorf("closing the first says\n%s", got)
	}
}
