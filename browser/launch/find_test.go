package launch

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestTheShellIsChosenOnlyWhenHeadless(t *testing.T) {
	dir, suffix := t.TempDir(), ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	t.Setenv("PATH", dir)
	shell := filepath.Join(dir, "chrome-headless-shell"+suffix)
	for _, path := range []string{shell, filepath.Join(dir, "chromium"+suffix)} {
		if err := os.WriteFile(path, nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, options := range []Options{{Headless: true}, {}, {Headless: true, Channel: "chromium"}} {
		path, err := Find(options)
		if wantShell := options.Headless && options.Channel == ""; err != nil || (path == shell) != wantShell {
			t.Errorf("Find(%+v) = %q, %v", options, path, err)
		}
	}
}

func TestFeatureListsAreJoined(t *testing.T) {
	got := mergeLists([]string{"--disable-features=A", "--x", "--disable-features=B,C", "--enable-features=D"})
	if want := []string{"--x", "--disable-features=A,B,C", "--enable-features=D"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
