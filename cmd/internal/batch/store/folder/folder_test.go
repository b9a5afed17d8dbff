package folder

import (
	"math/rand/v2"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

func TestOnlyLinksOutsideCodeAreRewritten(t *testing.T) {
	for text, want := range map[string]string{
		`[a](http://in/x) [b](http://out/x) [c](http://in/x "Title")`:  `[a](x.md) [b](http://out/x) [c](x.md "Title")`,
		`[a](http://in/f(1)) [b](<http://in/f(1>) [c](http://in/a\|b)`: `[a](f(1).md) [b](f(1.md) [c](a|b.md)`,
		"`[a](http://in/x)` [`b`](http://in/x)":                        "`[a](http://in/x)` [`b`](x.md)",
		"````\n```\n[a](http://in/x)\n````\n[b](http://in/x)":          "````\n```\n[a](http://in/x)\n````\n[b](x.md)",
		"\\` [a](http://in/x) \\` \\](http://in/x) ](http://in/x":      "\\` [a](x.md) \\` \\](http://in/x) ](http://in/x",
	} {
		got := relink(text, func(url string) string {
			if name, inside := strings.CutPrefix(url, "http://in/"); inside {
				return name + extension
			}
			return ""
		})
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzTextWithoutLocalLinksStays(f *testing.F) {
	f.Add("[a](<http://a/\\>) `` ` \\")
	f.Fuzz(func(t *testing.T, text string) {
		if got := relink(text, func(string) string { return "" }); got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestEveryPageHasAFileOfItsOwn(t *testing.T) {
	parts := []string{
		"a", "A", "a.md", "a.html", "index", "", "..", "%2F..", "é", "e\u0301", "É", "con", "a b(1)", "a?x=1", "a_x-1", "llms.txt", ".skiff",
		"mine", "a:b", strings.Repeat("long", 70),
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"mine", "MINE.md"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	owners, previous := map[string]string{"mine.md": "a person"}, "a/b/c.md"
	for range 600 {
		var segments []string
		for len(segments) == 0 || random.IntN(2) == 0 {
			segments = append(segments, parts[random.IntN(len(parts))])
		}
		pagePath := strings.Join(segments, "/")
		r := record.Record{URL: "https://a.example/" + pagePath, OK: true, Title: "a: \"b\" #c\u2028\x7f" + pagePath}
		name, err := f.Place(crawl.Hash(r.URL), r, func(string) string { return pagePath })
		if err != nil {
			t.Fatal(err)
		}
		spelling := strings.ReplaceAll(strings.ToLower(name), "e\u0301", "é")
		if owner, taken := owners[spelling]; taken && owner != r.URL || !filepath.IsLocal(name) || name[0] == '.' {
			t.Fatalf("%s got %s, which is %q's", r.URL, name, owner)
		}
		owners[spelling] = r.URL
		link, _ := url.PathUnescape(relative(previous, name, ""))
		content, _ := os.ReadFile(filepath.Join(dir, path.Dir(previous), link))
		var front struct{ URL, Title string }
		if err := yaml.Unmarshal(content, &front); err != nil || front.URL != r.URL || front.Title != r.Title {
			t.Fatalf("the link from %s to %s leads to %q: %v", previous, name, content, err)
		}
		previous = name
	}
}
