//go:build linux

package snap

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhichProgramsAreSnaps(t *testing.T) {
	script := func(text string) string {
		path := filepath.Join(t.TempDir(), "chromium-browser")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	link := filepath.Join(t.TempDir(), "browser")
	if err := os.Symlink("/snap/bin/brave", link); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ program, want string }{
		{"/snap/bin/chromium", "chromium"},
		{"/var/lib/snapd/snap/bin/chromium", "chromium"},
		{"/snap/chromium/3010/usr/lib/chromium-browser/chrome", "chromium"},
		{link, "brave"},
		{script("if ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium \"$@\"\n"), "chromium"},
		{script("# unlike /snap/bin/chromium\nexec /usr/lib/chromium/chromium \"$@\"\n"), ""},
		{"/home/ada/snap/chromium-builds/chrome", ""},
	} {
		if got := Of(c.program, "/home/ada").name; got != c.want {
			t.Errorf("%s is of %q, want %q", c.program, got, c.want)
		}
	}
}

func TestWhatASnapSees(t *testing.T) {
	home := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(home, "elsewhere")); err != nil {
		t.Fatal(err)
	}
	s := Snap{home, "chromium"}
	for path, want := range map[string]bool{
		"cv.pdf": true, "work/.hidden/cv.pdf": true, "snap/chromium/common/x": true,
		".local/state/skiff": false, "../cv.pdf": false, "snap/brave/common/x": false, "elsewhere/new/cv.pdf": false,
	} {
		path = filepath.Join(home, path)
		if place := s.Place(path); s.Sees(path) != want || (place == path) != want || !s.Sees(place) {
			t.Errorf("%s: seen %t, and placed at %s", path, s.Sees(path), place)
		}
	}
	if s.Place("/a/work") == s.Place("/b/work") {
		t.Error("two profiles share a folder")
	}
}
