package security

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func TestATypedPathAllowsItselfAndNoMore(t *testing.T) {
	dir := ResolveLinks(t.TempDir())
	p, err := New(Config{Workspace: t.TempDir(), Home: filepath.Join(dir, "home")})
	if err != nil {
		t.Fatal(err)
	}
	out, err := p.Writable(p.AllowTyped(dir, "new/out.txt", true))
	if err == nil {
		err = out.WriteFile([]byte("saved"), Ordinary)
	}
	if saved, _ := os.ReadFile(filepath.Join(dir, "new", "out.txt")); err != nil || string(saved) != "saved" {
		t.Fatalf("the file holds %q: %v", saved, err)
	}
	if _, err := p.URL(p.AllowTypedURL(dir, "./new/out.txt")); err != nil {
		t.Error(err)
	}
	if _, err := p.Readable(filepath.Join(dir, "new", "beside.txt")); !fault.Is(err, fault.Permission) {
		t.Errorf("a file beside it gave %v", err)
	}
	if _, err := p.Writable(p.AllowTyped(dir, "in.txt", false)); !fault.Is(err, fault.Permission) {
		t.Errorf("writing a path typed for reading gave %v", err)
	}
	for _, name := range []string{".env", "home/secrets.json"} {
		if _, err := p.Readable(p.AllowTyped(dir, name, false)); !fault.Is(err, fault.Permission) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	for _, address := range []string{"example.org/a", "//example.org", "https://example.org/", "localhost:3000"} {
		if got := p.AllowTypedURL(dir, address); got != address {
			t.Errorf("%s became %s", address, got)
		}
	}
}
