package crawl

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const origin = "https://a.example"

// A site returns the text and the links of the page at a path.
type site func(path string) (text string, links []string)

// walk crawls a site from its root, and returns the paths that have a record, and how many were asked for.
func (s site) walk(t *testing.T, limits Limits, delay func() time.Duration) (kept []string, asked int, c *Crawl) {
	t.Helper()
	scope, _ := NewScope(nil, nil)
	c = New(scope, limits, origin+"/")
	visit := func(_ context.Context, url string) (Page, error) {
		if delay != nil {
			time.Sleep(delay())
		}
		text, links := s(strings.TrimPrefix(url, origin))
		page := Page{OK: true, Text: text}
		for _, link := range links {
			page.Links = append(page.Links, Anchor{URL: origin + link})
		}
		return page, nil
	}
	err := Walk(t.Context(), c, 4, visit, func(from Link, page Page) error {
		asked++
		outcome := c.Add(from, page)
		if outcome.Replaces != 0 {
			kept = slices.DeleteFunc(kept, func(path string) bool { return PageID(origin+path) == outcome.Replaces })
		}
		if !outcome.Repeat && outcome.SameAs == 0 {
			kept = append(kept, strings.TrimPrefix(outcome.URL, origin))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return kept, asked, c
}

// words spells a number without digits, as a page with something to say would.
func words(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n))
}

func numbered(format string, from, to int) (links []string) {
	for n := from; n < to; n++ {
		links = append(links, fmt.Sprintf(format, n))
	}
	return links
}

func scan(path, format string, into ...any) bool {
	_, err := fmt.Sscanf(path, format, into...)
	return err == nil
}

func monthly(path string) (string, []string) {
	year, month, day := 2024, 5, 0
	if scan(path, "/events/%d/%d/%d", &year, &month, &day) {
		return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Format("Nothing on Monday, 2 January 2006"), nil
	}
	now := time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)
	links := numbered(now.Format("/events/2006/1/")+"%d", 1, 29)
	for _, months := range []int{-12, -1, 1, 12} {
		links = append(links, now.AddDate(0, months, 0).Format("/events/2006/1"))
	}
	return now.Format("# January 2006"), links
}

func filtered(path string) (string, []string) {
	_, query, _ := strings.Cut(path, "?")
	var links []string
	for n := range 12 {
		if filter := words(n) + "x=on&"; !strings.Contains("&"+query+"&", "&"+filter) {
			links = append(links, "/list?"+filter+query)
		}
	}
	return "Filtered by " + query, links
}

func TestTrapsEndAndSpareTheRest(t *testing.T) {
	for name, endless := range map[string]site{
		"a calendar": monthly,
		"calendar": func(path string) (string, []string) {
			month := 0
			if scan(path, "/event/%d", &month) {
				return "The weekly meeting", nil
			}
			scan(path, "/calendar?month=%d", &month)
			return "Four meetings", append(numbered("/event/%d", 4*month, 4*month+4), fmt.Sprint("/calendar?month=", month+1))
		},
		"a series": func(path string) (string, []string) {
			n := 0
			scan(path, "/week?offset=%d", &n)
			return fmt.Sprint("Nothing in week ", n), []string{fmt.Sprint("/week?offset=", n-1), fmt.Sprint("/week?offset=", n+1)}
		},
		"ever deeper": func(path string) (string, []string) {
			return "Not here", []string{path + "/more", path + "/other", path + "/also"}
		},
		"deeper paths": func(path string) (string, []string) {
			var menu []string
			for n := range 15 {
				menu = append(menu, strings.TrimSuffix(path, "/")+"/x"+words(n)+"/")
			}
			return "You are in " + strings.ReplaceAll(path, "/", " > "), menu
		},
		"filters": filtered,
		"copies": func(string) (string, []string) {
			return "Your basket", []string{fmt.Sprint("/basket?s=", rand.Int()), fmt.Sprint("/basket?s=", rand.Int())}
		},
	} {
		const chapters = 1500
		kept, asked, c := site(func(path string) (string, []string) {
			n := 0
			switch {
			case path == "/":
				return "Home", []string{"/trap", "/chapter/0"}
			case scan(path, "/chapter/%d", &n):
				return "On " + words(n), numbered("/chapter/%d", n+1, min(n+2, chapters))
			}
			return endless(path)
		}).walk(t, Limits{Depth: -1, Pages: 20_000}, nil)
		if !slices.Contains(kept, fmt.Sprint("/chapter/", chapters-1)) || asked-chapters >= 1000 {
			t.Errorf("%s: %d pages were asked for, and %d kept", name, asked, len(kept))
		}
		if said := c.Traps(); !strings.Contains(strings.Join(said, " "), name) {
			t.Errorf("%s: the summary says %q", name, said)
		}
	}
}

func TestLargeSitesAreNotCut(t *testing.T) {
	const size = 12_000
	for name, c := range map[string]struct {
		site
		want int
	}{
		"a catalogue that pages on": {func(path string) (string, []string) {
			n := 0
			if scan(path, "/item/%d", &n) {
				return fmt.Sprint("Item ", n), nil
			}
			scan(path, "/?page=%d", &n)
			return fmt.Sprint("Page ", n), append(numbered("/item/%d", 5*n, 5*n+5), numbered("/?page=%d", n+1, min(n+2, size/6))...)
		}, size},
		"a chain of pages that differ only in their names": {func(path string) (string, []string) {
			name := path[1:]
			if len(name) == 1500 {
				return "The end", nil
			}
			return "This is the page " + name, []string{path + "z"}
		}, 1501},
		"a tree": {func(path string) (string, []string) {
			n := 0
			scan(path, "/p%d", &n)
			return fmt.Sprint("Page ", n), numbered("/p%d", 2*n+1, min(2*n+3, size))
		}, size},
		"a diary that goes back day by day": {func(path string) (string, []string) {
			day, err := time.Parse("/2006/01/02", path)
			if err != nil {
				return "Home", []string{"/2009/12/31"}
			} else if day.Year() < 2000 {
				return "The end", nil
			}
			return "We saw " + words(int(day.Unix())), []string{day.AddDate(0, 0, -1).Format("/2006/01/02")}
		}, 3655},
		"a manual in many versions that say the same": {func(path string) (string, []string) {
			version, rest, _ := strings.Cut(path[1:], "/")
			switch {
			case path == "/":
				return "Home", numbered("/v%d/", 0, 10)
			case rest == "":
				return "Contents", append(numbered("/"+version+"/part%d/", 0, 20), "/"+version+"/api/")
			case rest == "api/":
				return "Modules", []string{path + "api", "/" + version + "/part0/"}
			case strings.HasSuffix(rest, "/"):
				return "A part", numbered(path+"page%d", 0, 20)
			}
			return "On " + words(int(Hash(rest)>>1)), nil
		}, 1 + 10*(3+20*21)},
		"reports by date, from an index": {func(path string) (string, []string) {
			year, month := 0, 0
			if path == "/" {
				return "Home", numbered("/%d/1", 1990, 2020)
			} else if strings.Count(path, "/") == 2 && scan(path, "/%d/%d", &year, &month) {
				return fmt.Sprint("Reports of ", year), numbered(path+"/%d", 1, 29)
			}
			return "Rain: " + path, nil
		}, 1 + 30*29},
	} {
		if kept, _, crawl := c.walk(t, Limits{Depth: -1, Pages: 2 * size}, nil); len(kept) != c.want || len(crawl.Traps()) > 0 {
			t.Errorf("%s: %d pages were kept, want %d: %q", name, len(kept), c.want, crawl.Traps())
		}
	}
}

func TestOfCopiesTheBestAddressStays(t *testing.T) {
	kept, _, _ := site(func(path string) (string, []string) {
		switch path {
		case "/":
			return "Home", []string{"/fees?ref=home", "/fees/", "/fees", "/fees?year=2", "/terms"}
		case "/fees?year=2":
			return "Twelve crowns", nil
		}
		return "Ten crowns [top](" + origin + path + "#top)", nil
	}).walk(t, Limits{Depth: -1, Pages: 99, InOrder: true}, nil)
	if want := []string{"/", "/fees", "/fees?year=2", "/terms"}; !slices.Equal(kept, want) {
		t.Errorf("got %v, want %v", kept, want)
	}
}

func TestAnotherSpellingIsAskedForOnlyIfTheFirstFails(t *testing.T) {
	scope, _ := NewScope(nil, nil)
	c := New(scope, Limits{Depth: -1, Pages: 99}, origin+"/")
	var asked []string
	visit := func(_ context.Context, url string) (Page, error) {
		page := Page{OK: url != origin+"/b/", Text: url}
		for _, path := range []string{"/a/", "/a/index.html", "/b/", "/b/index.html"} {
			page.Links = append(page.Links, Anchor{URL: origin + path})
		}
		return page, nil
	}
	err := Walk(t.Context(), c, 4, visit, func(from Link, page Page) error {
		asked = append(asked, strings.TrimPrefix(from.URL, origin))
		c.Add(from, page)
		return nil
	})
	if slices.Sort(asked); err != nil || strings.Join(asked, " ") != "/ /a/ /b/ /b/index.html" {
		t.Errorf("asked for %v (%v)", asked, err)
	}
}

func TestACanonicalLinkMergesOnlyEqualPages(t *testing.T) {
	c, canonical := newContents(), origin+"/tea"
	c.compare(canonical, Page{Text: "Tea", Canonical: canonical})
	if sameAs, _ := c.compare(origin+"/p", Page{Text: "Tea", Canonical: canonical}); sameAs != PageID(canonical) {
		t.Error("a copy was kept")
	}
	if sameAs, replaces := c.compare(origin+"/coffee", Page{Text: "Coffee", Canonical: canonical}); sameAs != 0 || replaces != 0 {
		t.Error("a page was lost to a wrong canonical link")
	}
}

func TestLimitsGiveTheSamePagesWhateverAnswersFirst(t *testing.T) {
	web := site(func(path string) (string, []string) {
		random := rand.New(rand.NewPCG(uint64(Hash(path)), 1))
		return words(random.Int()), []string{"/" + words(random.IntN(200)), "/" + words(random.IntN(200)), "/" + words(random.IntN(200))}
	})
	for _, limits := range []Limits{{Depth: 4, Pages: 999, InOrder: true}, {Depth: -1, Pages: 40, InOrder: true}} {
		synctest.Test(t, func(t *testing.T) {
			want, _, _ := web.walk(t, limits, nil)
			got, _, _ := web.walk(t, limits, func() time.Duration { return rand.N(time.Second) })
			if !slices.Equal(got, want) || len(got) > limits.Pages || len(got) < 40 {
				t.Errorf("%+v gave %v, and then %v", limits, want, got)
			}
		})
	}
}
