package batch

import (
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// manual is a site under /docs/. A page is its body, a number for a status, or > and where it redirects.
type manual struct {
	*harness.Site
	url string

	mu    sync.Mutex
	pages map[string]string
	asked map[string]int
}

func newManual(t *testing.T, pages map[string]string) *manual {
	t.Helper()
	m := &manual{Site: harness.NewSite(t), pages: pages, asked: map[string]int{}}
	m.url = m.Handle("/docs/", m.serve)
	return m
}

func (m *manual) serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/docs/")
	m.mu.Lock()
	body, found := m.pages[name]
	m.asked[name]++
	m.mu.Unlock()
	tag := fmt.Sprintf(`"%d"`, crc32.ChecksumIEEE([]byte(body)))
	switch {
	case !found:
		http.NotFound(w, r)
	case body == "stall":
		<-r.Context().Done()
	case body == "sign in":
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>`)
	case body == "503":
		http.Error(w, "Back soon", http.StatusServiceUnavailable)
	case strings.HasPrefix(body, ">"):
		http.Redirect(w, r, body[1:], http.StatusMovedPermanently)
	case r.Header.Get("If-None-Match") == tag:
		w.WriteHeader(http.StatusNotModified)
	case path.Ext(name) != "":
		w.Header().Set("Cache-Control", "max-age=600")
		w.Header().Set("Content-Type", strings.Split(mime.TypeByExtension(path.Ext(name)), ";")[0])
		fmt.Fprint(w, body)
	default:
		w.Header().Set("ETag", tag)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html><title>On %s</title><main><p>This page of the harbour's manual is on %[1]s.</p>%s</main>", name, body)
	}
}

// change edits the pages, and forgets the requests so far.
func (m *manual) change(pages map[string]string, gone ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.Copy(m.pages, pages)
	for _, name := range gone {
		delete(m.pages, name)
	}
	clear(m.asked)
}

func (m *manual) requests(name string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked[name]
}

// expect compares each record's name, with its change after a colon.
func (m *manual) expect(t *testing.T, lines, want string) {
	t.Helper()
	var got []string
	for url, r := range records(t, lines) {
		got = append(got, strings.TrimSuffix("/"+strings.TrimPrefix(url, m.url)+":"+r.Change, ":"))
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func linksTo(targets ...string) (html string) {
	for _, target := range targets {
		html += fmt.Sprintf(`<p>There is more to read in <a href="%s">another part</a> of the manual.</p>`, target)
	}
	return html
}

func TestAKilledCrawlContinuesWithOneRecordAPage(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{
		"":      linksTo("tides#neap", "tides?utm_source=x", "tides?ref=y", "old", "index.html", "slow", "away", "../shop", "drafts/a", "chart.png"),
		"tides": linksTo("deep"), "deep": "", "old": ">/docs/tides", "away": ">/status?code=200", "slow": "stall", "drafts/a": "", "last": "",
	})
	out := filepath.Join(t.TempDir(), "docs.jsonl")
	crawl := func() *process {
		return skiff(t, "", "crawl", m.url, "--out", out, "--exclude", "/docs/drafts/*", "--render", "never")
	}
	first := crawl()
	await(t, "the page behind tides is saved", func() bool { return strings.Contains(read(out), "On deep") })
	first.kill()
	m.change(map[string]string{"slow": linksTo("last")})
	crawl().ends(0, "5 of 5 fetched", "100% by HTTP", "leave the scope: 1")
	m.expect(t, read(out), "/ /deep /last /slow /tides")
	if m.requests("")+m.requests("deep")+m.requests("drafts/a")+m.requests("chart.png") > 0 {
		t.Errorf("the second run asked for %v", m.asked)
	}
}

func TestARefreshKeepsAFolderInStepWithItsSite(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{
		"":     linksTo("a/tides", "fees#night", "shaky", "moving", "notes", "moved"),
		"fees": "", "a/tides": linksTo("../fees", "../winter"), "winter": "", "shaky": linksTo("behind"), "behind": "",
		"moving": "", "moved": ">/docs/fees", "notes": "",
	})
	dir := t.TempDir()
	file := func(name string) string { return read(filepath.Join(dir, name)) }
	for _, name := range []string{"notes.md", "llms.txt"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600))
	}
	crawl := func(more ...string) *process {
		return skiff(t, "", append([]string{"crawl", m.url, "--out", dir, "--refresh", "--retries", "0"}, more...)...)
	}
	crawl().ends(0, "8 added", "llms-skiff.txt")
	if index := file("index.md"); !strings.Contains(index, "(a/tides.md)") || !strings.Contains(index, "(fees.md#night)") ||
		strings.Contains(index, "](http") {
		t.Errorf("the first page is\n%s", index)
	}
	crawl("--executable-path", filepath.Join(dir, "no-browser")).ends(0, "0 changed", "8 the same")

	m.change(map[string]string{"fees": linksTo("summer"), "summer": "", "shaky": "503", "moving": ">/docs/fees"}, "winter", "notes")
	crawl().ends(3, "1 added, 1 changed, 3 removed", "kept from an earlier run")
	m.expect(t, file(".skiff/pages.jsonl"),
		"/:same /a/tides:same /behind:same /fees:changed /moving:removed /notes:removed /shaky:same /summer:added /winter:removed")
	if file("winter.md")+file("moving.md") != "" || file("shaky.md") == "" || file("behind.md") == "" || strings.Contains(file("llms-skiff.txt"), "winter") {
		t.Errorf("the index is\n%s", file("llms-skiff.txt"))
	}
	if tides := file("a/tides.md"); !strings.Contains(tides, "(../fees.md)") || !strings.Contains(tides, "("+m.url+"winter)") {
		t.Errorf("an unchanged page has the links\n%s", tides)
	}
	if file("notes.md")+file("llms.txt") != "minemine" {
		t.Error("a person's file was touched")
	}
}

// styledManual has pages with a menu, a notice and a tip, which their files decide on.
func styledManual(t *testing.T) *manual {
	t.Helper()
	const page = `<link rel=stylesheet href=site.css><p class=tip>Cash only.</p><script defer src=site.js></script>`
	return newManual(t, map[string]string{
		"": page + linksTo("gone", "chart"), "a": page, "b": page, "c": page, "chart.bin": "\x00\x01\x02", "chart": ">/docs/chart.bin",
		"site.css": `@import "tips.css"; @import "missing.css";`, "tips.css": "/* På sjøen */", "notice.json": `""`,
		"site.js": "\ufeff" + `document.body.insertAdjacentHTML('beforeend', '<nav><a href=a>Å</a> <a href=b>B</a> <a href=c>C</a></nav>');
			fetch('notice.json').then((got) => got.json()).then((notice) => document.querySelector('main').append(notice));`,
	})
}

func TestARefreshNoticesWhatStylesAndScriptsChange(t *testing.T) {
	t.Parallel()
	m, out := styledManual(t), filepath.Join(t.TempDir(), "docs.jsonl")
	crawl := func(more ...string) *process {
		return skiff(t, "", append([]string{"crawl", m.url, "--out", out, "--refresh"}, more...)...)
	}
	crawl().ends(3, "4 added")
	m.change(nil)
	crawl("--executable-path", out+"no-browser").ends(3, "0 changed", "100% by HTTP", "cannot be read as text: 1")
	if m.requests("tips.css") != 1 {
		t.Errorf("an unchanged site was asked for %v", m.asked)
	}
	m.change(map[string]string{"tips.css": ".tip { display: none }"})
	if crawl().ends(3, "4 changed"); strings.Contains(read(out), "Cash only") {
		t.Errorf("after a change of style:\n%s", read(out))
	}
	m.change(map[string]string{"notice.json": `"Closed today"`})
	if crawl().ends(3, "4 changed"); strings.Count(read(out), "Closed today") != 4 {
		t.Errorf("after a change of data:\n%s", read(out))
	}
}

func TestAWorkerKeepsNoStylesForTheNextRun(t *testing.T) {
	t.Parallel()
	const page = `<link rel=stylesheet href=site.css><p class=tip>Cash only.</p>`
	m := newManual(t, map[string]string{"": page + linksTo("a", "b"), "a": page, "b": page, "site.css": ""})
	server, out := startNATS(t, "-1", t.TempDir()), filepath.Join(t.TempDir(), "docs.jsonl")
	skiff(t, "", "worker", "--queue", server.url())
	crawl := []string{"crawl", m.url, "--out", out, "--refresh", "--queue", server.url()}
	skiff(t, "", crawl...).ends(0, "3 added")
	m.change(map[string]string{"site.css": ".tip { display: none }"})
	if skiff(t, "", crawl...).ends(0, "3 changed"); strings.Contains(read(out), "Cash only") {
		t.Errorf("after a change of style:\n%s", read(out))
	}
}

func TestASessionThatEndsFailsACrawl(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{"": linksTo("fees", "logout"), "fees": "sign in", "logout": ""})
	session := filepath.Join(t.TempDir(), "state.json")
	check(t, os.WriteFile(session, []byte(`{"cookies":[{"name":"id","value":"expired-by-now","domain":"127.0.0.1","path":"/"}]}`), 0o600))
	m.expect(t, skiff(t, "", "crawl", m.url, "--render", "never", "--session", session).ends(3, "has expired"), "/ /fees")
}

func TestFetchRefreshesItsList(t *testing.T) {
	t.Parallel()
	m, dir := newManual(t, map[string]string{"a": linksTo("b"), "b": "", "c": ""}), t.TempDir()
	for _, out := range []string{"pages.csv", "pages/"} {
		fetch := func(more ...string) *process {
			return skiff(t, "", append([]string{"fetch", "--render", "never", "--out", dir + "/" + out, m.url + "a", m.url + "b"}, more...)...)
		}
		fetch(m.url + "c").ends(0)
		m.change(map[string]string{"b": out})
		fetch("--refresh").ends(0, "1 changed, 0 removed, 1 the same")
	}
	pages, _ := filepath.Glob(filepath.Join(dir, "pages", "*", "docs", "*.md"))
	if len(savedURLs(t, filepath.Join(dir, "pages.csv"))) != 3 || len(pages) != 3 || !strings.Contains(read(pages[0]), "(b.md)") {
		t.Errorf("the folder has %v", pages)
	}
}

func TestWorkersShareACrawl(t *testing.T) {
	t.Parallel()
	pages := map[string]string{"": linksTo("0")}
	for n := range 30 {
		pages[fmt.Sprint(n)] = linksTo("./", fmt.Sprint(min(2*n+1, 29)), fmt.Sprint(min(2*n+2, 29)))
	}
	m, server := newManual(t, pages), startNATS(t, "-1", t.TempDir())
	for range 2 {
		skiff(t, "", "worker", "--queue", server.url())
	}
	found := records(t, skiff(t, "", "crawl", m.url, "--queue", server.url()).ends(0, "31 of 31 fetched"))
	for name := range pages {
		if !found[m.url+name].OK || m.requests(name) != 1 {
			t.Errorf("%q was asked for %d times, and gave %+v", name, m.requests(name), found[m.url+name])
		}
	}
}

func TestAMapJoinsListsAndLinks(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{"": linksTo("tides", "old", "broken", "../shop"), "tides": "", "old": ">/docs/tides"})
	serve := func(path, text string) {
		m.Handle(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) })
	}
	serve("/robots.txt", "Sitemap: /maps.xml")
	serve("/maps.xml", fmt.Sprintf("<sitemapindex><sitemap><loc>%s/1.gz</loc></sitemap><sitemap><loc>%slost.xml</loc></sitemap></sitemapindex>",
		m.Origin, m.url))
	serve("/1.gz", gzipped(t, fmt.Sprintf("<urlset><url><loc>%sdeep-dredging</loc></url><url><loc>%s/shop</loc></url></urlset>", m.url, m.Origin)))
	serve("/docs/llms.txt", "# Harbour\n\n- [Where to tie up](moorings): by the night\n- [Tides](tides.md)\n")

	got := strings.Fields(strings.ReplaceAll(skiff(t, "", "map", m.url, "--render", "never").ends(0, "lost.xml"), m.url, "/"))
	if slices.Sort(got[1:]); strings.Join(got, " ") != "/ /deep-dredging /moorings /tides" {
		t.Errorf("got %v", got)
	}
	client := harness.Shared(t)
	client.MustCall("web_map", harness.Args{"url": m.url}).Says("On tides", "Where to tie up", "deep-dredging").Omits("broken", "shop")
	client.MustCall("web_map", harness.Args{"url": m.url, "query": "dredging"}).Says("deep-dredging").Omits("tides")
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(text))
	check(t, errors.Join(err, writer.Close()))
	return packed.String()
}
