package record

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileWith(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func keepAll(Record) (bool, error) { return true, nil }

// complete adds the records that the file lacks or has not settled, and returns the file.
func complete(path string, options Options, all []Record) []byte {
	done := map[string]bool{}
	f := must(Open(path, options, func(r Record) (bool, error) {
		done[r.URL] = r.Settled()
		return r.Settled(), nil
	}))
	for _, r := range all {
		if !done[r.URL] {
			must(0, f.Add(r))
		}
	}
	_ = f.file.Close() // without the sync, which is slow
	_ = f.Close()
	return must(os.ReadFile(path))
}

func recordsIn(fixture string) (all []Record) {
	for line := range bytes.Lines(must(os.ReadFile(fixture))) {
		all = append(all, must(Decode(line)))
	}
	return all
}

var (
	forText  = Options{Format: "markdown"}
	forCards = Options{Selector: ".card", Fields: "title=h2,tags=.tag[]"}

	pages = []Record{
		{URL: "https://a.example/", OK: true, HTTPStatus: 200, Title: "=1+1", Text: "Ropes, \"new\"\n\nand used\n", Options: forText},
		{URL: "=gone", HTTPStatus: 404, Error: fault.New(fault.Navigation, "the server answered HTTP 404"), Options: forText},
	}
	cards = []Record{
		{URL: "https://a.example/", OK: true, Records: []byte(`[{"title":"Pot","tags":["a","b"]},{"title":null,"tags":[]}]`), Options: forCards},
		{URL: "https://b.example/", OK: true, Records: []byte(`[]`), Options: forCards},
	}
)

func TestARunCutAtAnyByteEndsWithTheSameFile(t *testing.T) {
	for fixture, all := range map[string][]Record{
		"v1.jsonl": recordsIn("testdata/v1.jsonl"), "v1.json": pages, "v1.csv": pages, "v1-fields.csv": cards,
		"v1-via.csv": pages, "v1-via-fields.csv": cards,
	} {
		whole := must(os.ReadFile("testdata/" + fixture))
		path := fileWith(t, strings.ToUpper(fixture), nil)
		first := 0
		if strings.HasSuffix(fixture, ".csv") && !strings.Contains(fixture, "via") {
			first = bytes.IndexByte(whole, '\n') + 1 // it takes its header to tell a file with fewer columns
		}
		for cut := first; cut <= len(whole); cut++ {
			must(0, os.WriteFile(path, whole[:cut], 0o600))
			if got := complete(path, all[0].Options, all); !bytes.Equal(got, whole) {
				t.Fatalf("%s cut at byte %d:\n%s", fixture, cut, got)
			}
		}
	}
}

func TestARecordReadsBackAsItWasWritten(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.json", "out.csv"} {
		for _, all := range [][]Record{pages, cards} {
			first, second := fileWith(t, name, nil), fileWith(t, name, nil)
			want := complete(first, all[0].Options, all)
			f := must(Open(first, all[0].Options, keepAll))
			back := []Record{must(f.Read(0)), must(f.Read(1))}
			if got := complete(second, all[0].Options, back); !bytes.Equal(got, want) || !f.Alike(back[0], all[0]) || f.Alike(back[0], all[1]) {
				t.Errorf("%s came back as\n%s\nwant\n%s", name, got, want)
			}
			must(0, f.Close())
		}
	}
}

func TestAFailureGivesWayToItsRetry(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.json", "out.csv"} {
		busy := Record{URL: pages[0].URL, HTTPStatus: 503, Options: forText}
		path := fileWith(t, name, nil)
		complete(path, forText, []Record{busy, pages[1]})
		got := complete(path, forText, pages)
		if want := complete(fileWith(t, name, nil), forText, []Record{pages[1], pages[0]}); !bytes.Equal(got, want) {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
		if left := must(filepath.Glob(filepath.Join(filepath.Dir(path), "*.draft"))); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	}
}

func TestJSONLinesContinueUnderAnyName(t *testing.T) {
	whole := must(os.ReadFile("testdata/v1.jsonl"))
	first, _, _ := bytes.Cut(whole, []byte("\n"))
	for _, name := range []string{"out.json", "out.csv"} {
		if got := complete(fileWith(t, name, first), forText, recordsIn("testdata/v1.jsonl")); !bytes.Equal(got, whole) {
			t.Errorf("%s is\n%s", name, got)
		}
	}
}

func TestARecordWithoutOptionsIsJudgedByItsContent(t *testing.T) {
	stored := recordsIn("testdata/v1.jsonl")
	for options, want := range map[Options][2]bool{
		forText: {true, false}, {Fields: "name=h2"}: {false, true}, {Selector: "table"}: {false, true}, forCards: {false, false},
	} {
		if got := [2]bool{options.Made(stored[0]), options.Made(stored[1])}; got != want {
			t.Errorf("%v: got %v, want %v", options, got, want)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	ours := func(fixture string) string { return string(must(os.ReadFile("testdata/" + fixture))) }
	for _, c := range []struct{ name, content, want string }{
		{"a.jsonl", "my notes", "line 1"},
		{"a.jsonl", "\x00\x00", "line 1"},
		{"a.jsonl", `{"url":"https://a.example"}` + "\n", "line 1"},
		{"a.jsonl", ours("v1.jsonl") + "a note", "line 4"},
		{"a.jsonl", `{"skiff":1,"ur` + "\n" + ours("v1.jsonl"), "line 1"},
		{"a.jsonl", `{"skiff":2,"url":7}`, "newer skiff"},
		{"a.json", `{"name":"x"}`, "not a JSON array"},
		{"a.json", `["https://a.example"]`, "item 1"},
		{"a.json", `[{"url":"https://a.example"}]`, "item 1"},
		{"a.json", ours("v1.json") + "a note", "item 3"},
		{"a.json", strings.Replace(ours("v1.json"), `"ok":`, `"ok`, 1), "item 1"},
		{"a.csv", "url\nhttps://a.example\n", "columns"},
		{"a.csv", ours("v1-fields.csv"), "columns"},
		{"a.csv", ours("v1.csv") + "a note\n", "line 7"},
		{"a.csv", ours("v1-via.csv") + "a note\n", "line 7"},
	} {
		path := fileWith(t, c.name, []byte(c.content))
		if _, err := Open(path, forText, keepAll); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.content, err, c.want)
		}
		if got := must(os.ReadFile(path)); string(got) != c.content {
			t.Errorf("%q became %q", c.content, got)
		}
	}
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	path := fileWith(t, "out.jsonl", nil)
	must(0, os.Chmod(path, 0o400))
	if _, err := Open(path, forText, keepAll); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("got %v", err)
	}
}

func TestOneRunAtATime(t *testing.T) {
	path := fileWith(t, "out.jsonl", must(os.ReadFile("testdata/v1.jsonl")))
	first := must(Open(path, forText, func(Record) (bool, error) { return false, nil }))
	for range 2 { // before and after the file is replaced
		if _, err := Open(path, forText, keepAll); err == nil || !strings.Contains(err.Error(), "another skiff") {
			t.Errorf("a second run got %v", err)
		}
		must(0, first.Add(pages[0]))
	}
	must(0, first.Close())
	_ = must(Open(path, forText, keepAll)).Close()
}

func FuzzScan(f *testing.F) {
	for _, fixture := range must(filepath.Glob("testdata/v1*")) {
		f.Add(must(os.ReadFile(fixture)))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, format := range []format{jsonLines, jsonArray, newTable(forText).format(), newTable(forCards).format()} {
			var end int64
			_ = format.scan(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), func(_ Record, at span) {
				if at.start < end || at.end <= at.start || at.end > int64(len(content)) {
					t.Errorf("a record at %v follows %d", at, end)
				}
				end = at.end
			})
		}
	})
}
