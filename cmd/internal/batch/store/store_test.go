package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const site = "https://a.example/"

func openAt(path string, refresh bool) *Store {
	return must(Open(Config{
		Path: path, Options: record.Options{Format: "markdown"}, Refresh: refresh,
		ID: crawl.PageID, Covers: func(string) bool { return true }, Count: func(record.Record, int) {}, PathOf: new(crawl.Scope).Path,
	}))
}

func page(name, text string) record.Record {
	return record.Record{URL: site + name, OK: true, Text: text, Trace: record.Trace{Links: []string{site + "next"}, Version: text, Kind: "k"}}
}

func saved(path string) (all []string) {
	s := openAt(path, false)
	defer s.close()
	for r := range s.Records() {
		all = append(all, strings.TrimPrefix(r.URL, site)+":"+r.Text+":"+string(r.Change))
	}
	slices.Sort(all)
	return all
}

func TestAKilledRefreshLeavesTheOutputAndGoesOn(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.json", "out.csv"} {
		path := filepath.Join(t.TempDir(), name)
		s := openAt(path, false)
		for _, name := range []string{"a", "b", "moved", "unasked"} {
			must(0, s.Put(page(name, "old")))
		}
		must(0, s.Close(true))
		before := string(must(os.ReadFile(path)))

		s = openAt(path, true)
		must(0, s.Put(page("a", "new")))
		must(0, s.close())
		if string(must(os.ReadFile(path))) != before {
			t.Errorf("half a refresh changed %s", name)
		}

		s = openAt(path, true)
		if !must(s.Saved(site+"a")).Found || must(s.Earlier(site+"b")).Trace.Version != "old" {
			t.Errorf("%s: the refresh started over", name)
		}
		must(0, s.Put(page("b", "old")))
		must(0, s.PutRedirect(site+"moved", site+"a", ""))
		must(0, s.Close(true))
		if got, want := saved(path), []string{"a:new:changed", "b:old:same", "moved::removed", "unasked:old:"}; !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", name, got, want)
		}
	}
}

func TestASiteThatLeadsToOneNoticeKeepsItsPages(t *testing.T) {
	path, names := filepath.Join(t.TempDir(), "out.jsonl"), []string{"a", "b", "c", "d"}
	s := openAt(path, false)
	for _, name := range names {
		must(0, s.Put(page(name, "old")))
	}
	must(0, s.Close(true))
	s = openAt(path, true)
	for _, name := range names {
		must(0, s.PutRedirect(site+name, site+"maintenance", ""))
	}
	must(0, s.Close(true))
	if got := strings.Join(saved(path), " "); got != "a:old:same b:old:same c:old:same d:old:same" {
		t.Errorf("got %s", got)
	}
	if said := strings.Count(string(must(os.ReadFile(path))), "now leads to one page"); said != len(names) {
		t.Errorf("%d records say why they were kept", said)
	}
}

func TestWhatAFormatCannotHoldIsNoChange(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.csv"} {
		path := filepath.Join(t.TempDir(), name)
		for _, refresh := range []bool{false, true} {
			s := openAt(path, refresh)
			must(0, s.Put(page("a", "=one\r\ntwo \xff")))
			must(0, s.Close(true))
		}
		if got := saved(path); !strings.HasSuffix(got[0], ":same") {
			t.Errorf("%s has %q", name, got)
		}
	}
}

func TestAPageTakesTheFileNameOfTheCopyThatItReplaces(t *testing.T) {
	dir := t.TempDir()
	s := openAt(dir, false)
	must(0, s.Put(page("x/index.htm", "Tea")))
	must(0, s.MakeCopy(crawl.PageID(site+"x/index.htm"), crawl.PageID(site+"x/")))
	must(0, s.Put(page("x/", "Tea")))
	must(0, s.Close(true))
	if files := must(filepath.Glob(filepath.Join(dir, "a.example", "x", "*"))); len(files) != 1 || filepath.Base(files[0]) != "index.md" {
		t.Errorf("got %v", files)
	}
}

func TestARedoneRecordReplacesTheFirstEvenAfterAKill(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.jsonl")
	s := openAt(path, false)
	must(0, s.Put(page("a", "by HTTP")))
	must(0, s.Put(page("b", "by HTTP")))
	must(0, s.Distrust("k"))
	must(0, s.Put(record.Record{URL: site + "a", OK: true, Text: "rendered"}))
	must(0, s.close())

	s = openAt(path, false)
	if must(s.Saved(site+"a")).Redo || !must(s.Saved(site+"b")).Redo {
		t.Error("only b is still to be redone")
	}
	must(0, s.Close(true))
	if lines := strings.Count(string(must(os.ReadFile(path))), "\n"); lines != 2 || saved(path)[0] != "a:rendered:" {
		t.Errorf("%d lines hold %v", lines, saved(path))
	}
}

func TestNotesCountOnlyForTheirOwnRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.jsonl")
	s := openAt(path, false)
	must(0, s.Put(page("a", "first")))
	must(0, s.Close(true))
	must(0, os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), "first", "older", 1)), 0o600))
	s = openAt(path, true)
	defer s.close()
	if version := must(s.Earlier(site + "a")).Trace.Version; version != "" {
		t.Errorf("a 304 for version %q would confirm another text", version)
	}
}

func TestStoredNotesCutAtAnyByteStillOpen(t *testing.T) {
	dir, notes := t.TempDir(), must(os.ReadFile("testdata/v1.notes"))
	path := filepath.Join(dir, "out.jsonl")
	must(0, os.WriteFile(path, must(os.ReadFile("testdata/v1.jsonl")), 0o600))
	var got Visit
	for cut := range len(notes) + 1 {
		must(0, os.WriteFile(filepath.Join(dir, ".out.jsonl.notes"), notes[:cut], 0o600))
		s := openAt(path, false)
		got = must(s.Saved(site + "old"))
		must(0, s.close())
	}
	if got.FinalURL != site+"a" || got.Text != "Tea" || !got.Redo || !slices.Equal(got.Trace.Links, []string{site + "b", "https://b.example/"}) {
		t.Errorf("got %+v", got)
	}
}
