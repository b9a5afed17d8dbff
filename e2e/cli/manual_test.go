package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

var (
	fenced   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	codeSpan = regexp.MustCompile("`[^`\n]+`")
	link     = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)`)
	toolCall = regexp.MustCompile("(?m)(?:^|^> |`)([a-z]+_[a-z_]+) \\{[\"}]")

	// sampleSite matches the made-up sites of the manual, for which one on loopback stands in.
	sampleSite = regexp.MustCompile(`https?://(localhost:3000|[a-z.]*example(\.org)?)|goto [a-z.]*example(\.org)?`)

	// onlySkiff matches a block that needs no other program.
	onlySkiff = regexp.MustCompile(`\A((skiff|\./skiff|echo) .*\n)+\z`)

	// needsMore matches the commands that want another machine, a client, ffmpeg, the user's files or a person.
	// Other packages test them, and cmd/skiff parses these lines.
	needsMore = regexp.MustCompile(`skiff (install|uninstall|agent|serve|stream|view|record-\w+|extension|session update)\b|--extension|--queue`)
)

// TestTheManualsExamplesWork follows each page from top to bottom, in a workspace of its own.
func TestTheManualsExamplesWork(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(harness.Path(t, "docs/*.md"))
	check(t, err)
	for _, path := range append(pages, harness.Path(t, "README.md"), harness.Path(t, "CHANGELOG.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page := readText(t, path)
			checkLinks(t, path, page)
			checkToolCalls(t, page)
			if blocks := fenced.FindAllStringSubmatch(page, -1); len(blocks) > 0 {
				r := newReader(t)
				for _, block := range blocks {
					r.try(block[1], block[2])
				}
			}
		})
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func checkLinks(t *testing.T, path, page string) {
	t.Helper()
	prose := codeSpan.ReplaceAllString(fenced.ReplaceAllString(page, ""), "")
	for _, found := range link.FindAllStringSubmatch(prose, -1) {
		file, anchor := found[1], found[2]
		if strings.Contains(file, "://") {
			continue
		}
		target := path
		if file != "" {
			target = filepath.Join(filepath.Dir(path), file)
		}
		if _, err := os.Stat(target); err != nil {
			t.Errorf("the link to %s leads nowhere", file)
		} else if anchor != "" && !slices.Contains(anchors(readText(t, target)), anchor) {
			t.Errorf("the link to %s#%s names no heading", file, anchor)
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(found[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// checkToolCalls decodes each call, such as browser_click {"uid":"ax-8"}, as the server would.
func checkToolCalls(t *testing.T, page string) {
	t.Helper()
	catalog, err := tools.Catalog(call.Selection{Toolsets: []string{call.AllSet}})
	check(t, err)
	policy, err := security.New(security.Config{Workspace: t.TempDir(), Home: t.TempDir()})
	check(t, err)
	for _, at := range toolCall.FindAllStringSubmatchIndex(page, -1) {
		name := page[at[2]:at[3]]
		var args json.RawMessage
		if err := json.NewDecoder(strings.NewReader(page[at[3]:])).Decode(&args); err != nil {
			t.Errorf("the arguments of %s: %v", name, err)
		} else if spec := catalog.Lookup(name); spec == nil {
			t.Errorf("there is no tool %s", name)
		} else if warnings, err := spec.Check(args, policy); err != nil || len(warnings) > 0 {
			t.Errorf("%s %s: %v %v", name, args, err, warnings)
		}
	}
}

// A reader tries the examples of one page.
type reader struct {
	*terminal
	t    *testing.T
	shop string // the origin that stands in for each sample site
}

func newReader(t *testing.T) *reader {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/shop.html") })
	mux.HandleFunc("POST /orders/1", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<h1>Order placed</h1>") })
	shop := httptest.NewServer(mux)
	t.Cleanup(shop.Close)

	r := &reader{newTerminal(t), t, shop.URL}
	r.dir = r.options.Workspace
	r.write("urls.csv", "url\n"+shop.URL+"/tea/green\n")
	return r
}

func (r *reader) write(name, content string) string {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	check(r.t, os.MkdirAll(filepath.Dir(path), 0o750))
	check(r.t, os.WriteFile(path, []byte(content), 0o700))
	return path
}

// try runs a block, by what it looks like. One that shows output is passed over.
func (r *reader) try(language, code string) {
	r.t.Helper()
	local := sampleSite.ReplaceAllStringFunc(code, func(site string) string {
		if strings.HasPrefix(site, "goto ") {
			return "goto " + r.shop
		}
		return r.shop
	})
	switch {
	case language == "sh" && onlySkiff.MatchString(code):
		r.typeLines(local)
	case language == "js" && !strings.Contains(code, "// Playwright"):
		r.ok("-e", local)
	case language == "json":
		r.tryJSON(code)
	case language == "yaml":
		r.tryYAML(local)
	}
}

func (r *reader) typeLines(lines string) {
	r.t.Helper()
	for line := range strings.Lines(lines) {
		if needsMore.MatchString(line) {
			continue
		}
		if strings.Count(line, "://") > strings.Count(line, r.shop) {
			r.t.Fatalf("this would leave the machine: %s", line)
		}
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "./"), " | ")
		cmd := r.command()
		cmd.Args = []string{"sh", "-c", `skiff() { "$0" "$@"; }; ` + line, cmd.Path}
		cmd.Path = "/bin/sh"
		start(r.t, cmd).ends(0)
	}
}

func (r *reader) tryJSON(code string) {
	r.t.Helper()
	if !strings.HasPrefix(code, "{") {
		code = "{" + code + "}" // one member of a reply
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(code), &members); err != nil {
		r.t.Fatalf("%v:\n%s", err, code)
	}
	switch {
	case members["version"] != nil, members["profiles"] != nil:
		r.ok("--config", r.write("config.json", code))
	case members["cookies"] != nil:
		r.ok("import-storage-state", r.write("state.json", code))
	}
}

func (r *reader) tryYAML(code string) {
	r.t.Helper()
	switch {
	case strings.Contains(code, "\nsteps:"):
		r.ok("test", r.write("sample/flows/checkout.yaml", code))
	case strings.Contains(code, "\ntestMode:"): // around the flow that came before it
		r.write("sample/skiff-suite.yaml", code)
		r.write("sample/manage", "#!/bin/sh\ncase $2 in off) touch off;; on) rm off;; is-off) test -e off;; esac\n")
		r.ok("test", "sample")
	case strings.HasPrefix(code, "  - "): // further steps, whose limits of time a busy machine would miss
		_, err := flowfile.Parse([]byte("version: 2\nname: steps\nsteps:\n" + code))
		check(r.t, err)
	}
}
