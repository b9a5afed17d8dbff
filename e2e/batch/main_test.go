// Package batch tests skiff fetch and skiff worker as a shell would run them.
package batch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// patience turns a hang into a failure. It is no test of speed.
const patience = 3 * time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// process is a command that the test started, and kills at its end.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr string // paths
}

func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	dir := t.TempDir()
	p := &process{t, cmd, filepath.Join(dir, "stdout"), filepath.Join(dir, "stderr")}
	stdout, err := os.Create(p.stdout)
	check(t, err)
	defer stdout.Close()
	stderr, err := os.Create(p.stderr)
	check(t, err)
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	check(t, cmd.Start())
	t.Cleanup(func() {
		p.kill()
		if said := read(p.stderr); t.Failed() || strings.Contains(said, "DATA RACE") {
			t.Errorf("%.100s said:\n%s", strings.Join(cmd.Args[1:], " "), said)
		}
	})
	return p
}

func skiff(t *testing.T, stdin string, args ...string) *process {
	t.Helper()
	cmd := harness.Command(t, harness.Options{Args: args})
	cmd.Stdin = strings.NewReader(stdin)
	return start(t, cmd)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// ends waits for the exit status and for stderr to have said each text, and returns stdout.
func (p *process) ends(status int, texts ...string) string {
	p.t.Helper()
	defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	_ = p.cmd.Wait()
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("the exit status is %d, want %d", got, status)
	}
	for _, text := range texts {
		if !strings.Contains(read(p.stderr), text) {
			p.t.Errorf("stderr should say %q", text)
		}
	}
	return read(p.stdout)
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func linesIn(path string) int { return strings.Count(read(path), "\n") }

type record struct {
	URL, Health, Text, Change string
	OK                        bool
	Line, HTTPStatus          int
	Citation                  struct{ Title string }
	Records                   []map[string]string
	Error                     fault.Error
}

// records fails the test if a line is not JSON, or a URL is there twice.
func records(t *testing.T, lines string) map[string]record {
	t.Helper()
	found := map[string]record{}
	for line := range bytes.Lines([]byte(lines)) {
		var r record
		check(t, json.Unmarshal(line, &r))
		if _, twice := found[r.URL]; twice {
			t.Errorf("%s is there twice", r.URL)
		}
		found[r.URL] = r
	}
	return found
}

// stories is a site of numbered pages whose text a script writes.
type stories struct {
	*harness.Site
	urls []string

	mu    sync.Mutex
	asked map[string]int
}

// newStories calls before, if there is one, with the count of requests so far.
func newStories(t *testing.T, count int, before func(requests int, r *http.Request)) *stories {
	t.Helper()
	s := &stories{Site: harness.NewSite(t), asked: map[string]int{}}
	requests := 0
	s.Handle("/story/", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked[s.Origin+r.URL.Path]++
		requests++
		seen := requests
		s.mu.Unlock()
		if before != nil {
			before(seen, r)
		}
		fmt.Fprint(w, `<!doctype html><title>A story</title><article></article><script>
			document.querySelector('article').innerHTML = '<h1>A story</h1><p>This is ' + location.pathname + ' in full. ' + 'The ferry left at dawn, and nobody waved. '.repeat(12)
		</script>`)
	})
	for i := range count {
		s.urls = append(s.urls, fmt.Sprint(s.Origin, "/story/", i))
	}
	return s
}

func (s *stories) list() string { return strings.Join(s.urls, "\n") + "\n" }

func (s *stories) requests(url string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[url]
}

func (s *stories) expectAll(t *testing.T, found map[string]record) {
	t.Helper()
	for _, url := range s.urls {
		if r := found[url]; !r.OK || !strings.Contains(r.Text, "This is "+strings.TrimPrefix(url, s.Origin)+" in full.") {
			t.Errorf("%s gave %+v", url, r)
		}
	}
}
