package security

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestOfManyWhoCreateAFileOneSucceeds(t *testing.T) {
	policy, err := New(Config{Workspace: t.TempDir(), Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	file, err := policy.Writable("output/a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	errs := make([]error, 16)
	var writers sync.WaitGroup
	for i := range errs {
		writers.Go(func() { errs[i] = file.Create([]byte{'a' + byte(i)}, Ordinary) })
	}
	writers.Wait()
	held, _ := os.ReadFile(file.Path())
	entries, _ := os.ReadDir(filepath.Dir(file.Path()))
	if len(held) != 1 || len(entries) != 1 {
		t.Fatalf("the file holds %q, among %v", held, entries)
	}
	for i, err := range errs {
		if won := held[0] == 'a'+byte(i); won && err != nil || !won && !errors.Is(err, fs.ErrExist) {
			t.Errorf("writer %d got %v, and the file holds %q", i, err, held)
		}
	}
}

func TestSkiffsOwnWritesSpareAReadOnlyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	if err := os.WriteFile(path, []byte("kept"), 0o400); err != nil {
		t.Fatal(err)
	}
	err := WriteOwn(path, []byte("new"))
	if held, _ := os.ReadFile(path); !errors.Is(err, fs.ErrPermission) || string(held) != "kept" {
		t.Errorf("got %v, and the file holds %q", err, held)
	}
}
