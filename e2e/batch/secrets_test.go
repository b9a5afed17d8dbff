package batch

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	password = "Heron-Quay-7741"
	apiKey   = "k7Qm2xV9pL4tR8wZ"
)

// withSecrets returns a way to run skiff with an API key and the word "admin" bound to origin.
func withSecrets(t *testing.T, origin string) func(stdin string, args ...string) *process {
	t.Helper()
	home := t.TempDir()
	run := func(stdin string, args ...string) *process {
		cmd := harness.Command(t, harness.Options{Home: home, Workspace: home, Args: args})
		cmd.Stdin = strings.NewReader(stdin)
		return start(t, cmd)
	}
	check(t, os.WriteFile(filepath.Join(home, ".env"), []byte("KEY="+apiKey+"\nROUTER=admin\n"), 0o600))
	run("", "secret", "bind", "KEY", origin).ends(0)
	run("", "secret", "bind", "ROUTER", origin).ends(0)
	return run
}

func expectNoSecret(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, password) || strings.Contains(text, apiKey) || strings.Contains(text, "marit") {
		t.Errorf("a secret shows in:\n%s", text)
	}
}

func TestSecretsInListedURLsStayOutOfRecords(t *testing.T) {
	t.Parallel()
	s := newStories(t, 0, nil)
	members := s.Handle("/members", func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `<html><p>Ask the admin of the <a href="/club">badminton club</a>.`)
	})
	signedIn := func(url, password string) string { return strings.Replace(url, "//", "//marit:"+password+"@", 1) }
	list := strings.Join([]string{
		signedIn(members, password), s.Origin + "/story/admin?key=" + apiKey,
		signedIn(s.Origin, password) + "/status?code=500&key=" + apiKey,
		signedIn(members, "a#"+password), "marit:" + password + "@shop.example",
	}, "\n")
	run, out := withSecrets(t, s.Origin), filepath.Join(t.TempDir(), "out.jsonl")
	for _, summary := range []string{"2 of 5 fetched", "out.jsonl: 2."} {
		fetch := run(list, "fetch", "--from", "-", "--out", out, "--retries", "0")
		fetch.ends(3, summary)
		expectNoSecret(t, read(out)+read(fetch.stderr))
	}
	found := records(t, read(out))
	if want := "Ask the admin of the [badminton club](" + s.Origin + "/club)."; found[members].Text != want {
		t.Errorf("got %+v, want %q", found[members], want)
	}
	if !found[s.Origin+"/story/admin?key=<secret:KEY>"].OK || s.requests(s.Origin+"/story/admin") != 1 {
		t.Errorf("got %+v", found)
	}
	expectNoSecret(t, run("", "fetch", signedIn(members, password), "--selector", "p", "--fields", "link=a@href").ends(0))
}

func TestRunsOnOneWorkerShareNothing(t *testing.T) {
	t.Parallel()
	s, server := newStories(t, 1, func(_ int, r *http.Request) {
		if len(r.Cookies()) > 0 {
			t.Errorf("another run's cookies were sent: %v", r.Cookies())
		}
	}), startNATS(t, "-1", t.TempDir())
	skiff(t, "", "worker", "--queue", server.url(), "--concurrency", "1")
	run := withSecrets(t, s.Origin)
	run("", "fetch", "--queue", server.url(), s.Page(`<p>Invited<script>document.cookie = 'member=1; path=/'</script>`)).ends(0)
	run("", "fetch", "--queue", server.url(), s.urls[0], s.urls[0]+"?key="+apiKey).ends(3, "1 of 2 fetched", "not sent over the queue")
	check(t, filepath.WalkDir(server.store, func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(read(path), apiKey) {
			t.Errorf("the secret is in %s", path)
		}
		return err
	}))
}
