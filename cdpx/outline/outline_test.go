package outline

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// page stands in for a tab: it gives uids to one tree after another.
type page struct {
	registry *Registry
	doc      *Document
}

func newPage() *page {
	var last UID
	return &page{registry: NewRegistry(func() UID { last++; return last }), doc: &Document{BaseURL: "https://shop.example/a/"}}
}

func (p *page) show(tb testing.TB, tree string) *Snapshot {
	tb.Helper()
	root, err := Decode(tree, p.doc)
	if err != nil {
		tb.Fatal(err)
	}
	Prune(root)
	p.registry.Assign(root)
	return Render(root)
}

// act notes that input goes to the node with that id.
func (p *page) act(id int) { p.registry.Touch(Ref{p.doc, id}) }

func whole(s *Snapshot) string { return s.Show(View{MaxBytes: 1 << 30}).Text }

// item is a node as the page sends it.
type item map[string]any

var awkwardWords = []string{"kettle", "Delete", `say "hi"`, "a|b", "[x](ax-1)", "\nax-1 button", `back\slash`, "灯台", "👩‍🚀", "\u2028", strings.Repeat("long ", 300)}

// randomTree returns a tree in which every run of text ends in a word of its own, such as w12z.
func randomTree(random *rand.Rand, nextID *int, depth int) any {
	*nextID++
	text := fmt.Sprintf("%s w%dz ", awkwardWords[random.IntN(len(awkwardWords))], *nextID)
	node := item{"i": *nextID}
	children := func(most int) (all []any) {
		for range random.IntN(most) + 1 {
			all = append(all, randomTree(random, nextID, depth+1))
		}
		return all
	}
	switch kind := random.IntN(10 - min(depth, 4)*3/2); kind {
	case 0, 1:
		return text
	case 2:
		node["r"], node["n"] = "link", text
	case 3:
		node["r"], node["n"], node["s"] = "button", text, item{"disabled": random.IntN(2) == 0}
	case 4:
		node["r"], node["n"], node["s"] = "heading", text, item{"level": 1 + random.IntN(3)}
	case 5:
		node["r"], node["c"] = "table", []any{item{"k": Row, "c": []any{item{"k": Cell, "c": children(2)}, item{"k": Cell, "c": children(2), "d": 2}}}}
	case 6:
		node["r"], node["c"] = []string{"navigation", "main", "dialog"}[random.IntN(3)], children(6)
	default:
		node["u"], node["c"] = kind == 7, children(6)
	}
	return node
}

func randomPage(random *rand.Rand) (parts []any, nextID int) {
	for range 12 {
		parts = append(parts, randomTree(random, &nextID, 0))
	}
	return parts, nextID
}

func encode(tb testing.TB, parts []any) string {
	tb.Helper()
	tree, err := json.Marshal(item{"c": parts})
	if err != nil {
		tb.Fatal(err)
	}
	return string(tree)
}

func sortedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, ">") {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestPagingGivesEveryLineOnceAtAnySize(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		parts, _ := randomPage(random)
		snapshot := newPage().show(t, encode(t, parts))
		var paged []string
		for offset := 0; ; {
			limit := 1 + random.IntN(1<<random.IntN(14))
			excerpt := snapshot.Show(View{Offset: offset, MaxBytes: limit})
			if len(excerpt.Text) > limit && strings.Contains(excerpt.Text, "\n") || !utf8.ValidString(excerpt.Text) {
				t.Fatalf("seed %d: %d bytes for a limit of %d:\n%s", seed, len(excerpt.Text), limit, excerpt.Text)
			}
			paged = append(paged, excerpt.Text)
			if offset = excerpt.NextOffset; offset == 0 {
				break
			}
		}
		if !slices.Equal(sortedLines(strings.Join(paged, "\n")), sortedLines(whole(snapshot))) {
			t.Fatalf("seed %d: the pages do not add up to the outline", seed)
		}
	}
}

func TestEveryWordIsShownOnceAndForgesNothing(t *testing.T) {
	ownWord := regexp.MustCompile(`w\d+z`)
	for seed := range uint64(150) {
		parts, _ := randomPage(rand.New(rand.NewPCG(seed, 2)))
		tree := encode(t, parts)
		snapshot := newPage().show(t, tree)
		sent, shown := ownWord.FindAllString(tree, -1), ownWord.FindAllString(whole(snapshot), -1)
		slices.Sort(sent)
		slices.Sort(shown)
		if !slices.Equal(sent, shown) {
			t.Fatalf("seed %d: %d words were sent and %d shown", seed, len(sent), len(shown))
		}
		checkGrammar(t, snapshot)
	}
}

const (
	escaped  = `(?:[^"\\\[\]|\n]|\\["\\\[\]|n])`
	withLink = `(?:` + escaped + `|\[` + escaped + `*\]\(ax-\d+\))`
)

var lineGrammar = regexp.MustCompile(`^(?:ax-\d+ \w+(?: "` + escaped + `*")?(?: \w+(?:=(?:[\w.,:/~?-]+|"` + escaped + `*"))?)*|"` + withLink + `+"|(?:\|` + withLink + `*)+\|)$`)

func checkGrammar(tb testing.TB, s *Snapshot) {
	tb.Helper()
	for _, line := range s.Lines {
		if !lineGrammar.MatchString(line.Text) || strings.ContainsAny(line.Text, "\r\u2028\u2029") {
			tb.Fatalf("this is no line of an outline: %q", line.Text)
		}
	}
}

func FuzzPageTextCannotForgeALine(f *testing.F) {
	for _, word := range awkwardWords {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, text string) {
		link := item{"i": 1, "r": "link", "n": text}
		field := item{"i": 2, "r": "slider", "n": text, "s": item{"value": text, "min": text, "invalid": true, "problem": text}}
		table := item{"i": 3, "r": "table", "c": []any{item{"k": Row, "c": []any{item{"k": Cell, "c": []any{text}}}}}}
		checkGrammar(t, newPage().show(t, encode(t, []any{text, link, text, field, table})))
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"c":["a",{"i":1,"r":"table","c":[{"k":1,"c":[{"k":2,"w":3,"d":2,"c":["b"]}]}]},null,{"k":3,"c":["x"]}]}`)
	f.Fuzz(func(_ *testing.T, tree string) {
		p := newPage()
		if root, err := Decode(tree, p.doc); err == nil {
			Prune(root)
			p.registry.Assign(root)
			Render(root).Show(View{MaxBytes: 100, Query: "a", URLs: true})
		}
	})
}

func TestTheOldOutlinePlusItsChangesIsTheNewOne(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 3))
		p := newPage()
		parts, nextID := randomPage(random)
		before := p.show(t, encode(t, parts))
		for range 1 + random.IntN(4) {
			i, j := random.IntN(len(parts)), random.IntN(len(parts))
			switch random.IntN(3) {
			case 0:
				parts[i], parts[j] = parts[j], parts[i]
			case 1:
				parts[i] = randomTree(random, &nextID, 0)
			default:
				if node, ok := parts[i].(item); ok && node["r"] != nil {
					node["s"] = item{"busy": true}
				}
			}
		}
		after := p.show(t, encode(t, parts))

		rebuilt, taken := make([]string, len(after.Lines)), map[int]bool{}
		for _, change := range Diff(before, after) {
			if taken[change.Was] = true; change.Op != Removed {
				rebuilt[change.At] = change.Line.Text
			}
		}
		for i, line := range before.Lines {
			if !taken[i] {
				rebuilt[slices.Index(rebuilt, "")] = line.Text
			}
		}
		if !slices.EqualFunc(rebuilt, after.Lines, func(text string, line Line) bool { return text == line.Text }) {
			t.Fatalf("seed %d: the changes do not lead from the old outline to the new one", seed)
		}
	}
}

func rows(people ...string) string {
	var parts []string
	for i, person := range people {
		parts = append(parts, fmt.Sprintf(`{"u":true,"c":[{"c":[%q]},{"i":%d,"r":"button","n":"Delete"}]}`, person, i+1))
	}
	return `{"c":[` + strings.Join(parts, ",") + `]}`
}

func TestARecycledRowRetiresItsUID(t *testing.T) {
	for name, test := range map[string]struct {
		before, after []string
		retired       []UID
	}{
		"unchanged":          {before: []string{"Alder", "Birch"}, after: []string{"Alder", "Birch"}},
		"a row added after":  {before: []string{"Alder"}, after: []string{"Alder", "Birch"}},
		"the last row gone":  {before: []string{"Alder", "Birch"}, after: []string{"Alder"}},
		"sorted":             {before: []string{"Alder", "Birch", "Cedar"}, after: []string{"Cedar", "Birch", "Alder"}, retired: []UID{1, 3}},
		"a row added before": {before: []string{"Alder"}, after: []string{"Birch", "Alder"}, retired: []UID{1}},
		"the first row gone": {before: []string{"Alder", "Birch"}, after: []string{"Birch"}, retired: []UID{1}},
		"a count changed":    {before: []string{"Alder: 1", "Birch"}, after: []string{"Alder: 2", "Birch"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage()
			p.show(t, rows(test.before...))
			p.show(t, rows(test.after...))
			for uid := UID(1); int(uid) <= len(test.before); uid++ {
				if got := p.registry.Lookup(uid).Retired; got != slices.Contains(test.retired, uid) {
					t.Errorf("%s: retired is %t", uid, got)
				}
			}
		})
	}
}

func TestAReportKeepsAlertsAndWhatIsNear(t *testing.T) {
	p := newPage()
	button := `{"i":1,"r":"button","n":"More"}`
	before := p.show(t, `{"c":[`+button+`]}`)
	var added []string
	for i := range 200 {
		added = append(added, fmt.Sprintf(`{"c":["line %d"]}`, i))
	}
	after := p.show(t, `{"c":[`+strings.Join(added, ",")+`,`+button+`,{"i":2,"r":"alert","c":["Saved"]}]}`)
	report := Changes(before, after, Report{Near: after.Find(1), MaxBytes: 300})
	if len(report) > 300 || !strings.HasPrefix(report, `+ ax-2 alert "Saved"`) || !strings.Contains(report, `"line 199"`) || !strings.Contains(report, "more changes") {
		t.Errorf("%d bytes:\n%s", len(report), report)
	}
}
