package access

import (
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/security/trust/trusttest"
)

// stagingSite wants a login and a header for everything, and repeats both on its pages.
func stagingSite(t *testing.T, wrong *tally, away string) (origin string) {
	page := func(title, links string) string {
		return fmt.Sprintf(`<title>%s</title><h1>%[1]s</h1><p>Debug: saw %s and %s.</p>%s`, title, password, token, links)
	}
	app := http.NewServeMux()
	app.Handle("/robots.txt", behindLogin(wrong, "User-agent: *\nDisallow: /private"))
	app.Handle("/{$}", behindLogin(wrong, page("Lobby", `<a href=/rooms>Rooms</a> <a href=/private>Private</a> <a href=/away>Away</a>`)))
	app.Handle("/rooms", behindLogin(wrong, page("Four rooms", "")))
	app.Handle("/private", behindLogin(wrong, page("Wages", "")))
	app.Handle("/away", http.RedirectHandler(away, http.StatusFound))
	authority := trusttest.New(t, "office", trusttest.Authority(), nil)
	return trusttest.New(t, "staging", trusttest.Server(), authority).Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" && r.Header.Get("X-Preview-Key") != token {
			http.Error(w, "No key", http.StatusForbidden)
			return
		}
		app.ServeHTTP(w, r)
	}))
}

func TestTheCommandsThatErrorsNameLetCrawlsAndFlowsIn(t *testing.T) {
	t.Parallel()
	var wrong, strayed tally
	partner := harness.NewSite(t).Handle("/partner", func(w http.ResponseWriter, r *http.Request) {
		strayed.add(r.Header.Get("Authorization") + r.Header.Get("X-Preview-Key"))
		fmt.Fprint(w, "Partner")
	})
	origin, s, env := stagingSite(t, &wrong, partner), harness.Start(t, harness.Options{}), confined(t, harness.Shell)
	// skiff returns what a command printed, whether or not it succeeded.
	skiff := func(words ...string) string {
		out, _ := harness.Command(t, harness.Options{Args: words, Env: env, Home: s.Home, Workspace: s.Workspace}).CombinedOutput()
		return string(out)
	}
	crawl := func(render string, more ...string) string {
		return skiff(append([]string{"crawl", origin + "/", "--render", render, "--polite-loopback", "--rate", "0", "--retries", "0"}, more...)...)
	}
	find := func(pattern, text string) []string {
		t.Helper()
		match := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("no %s in %s", pattern, text)
		}
		return match
	}

	save := find(`openssl s_client .*? -out site\.pem`, crawl("never", "--out", "output/refused/"))[0]
	find(regexp.QuoteMeta(save), skiff("fetch", origin, "--retries", "0"))
	saving := exec.Command("sh", "-c", save)
	saving.Dir = s.Workspace
	if out, err := saving.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	env = append(env, "SKIFF_TRUST_CERT=site.pem")
	cure := find(`skiff (secret bind (\w+) \S+ --as basic)`, crawl("never"))
	setValue(s, cure[2], login)
	run(t, s, strings.Fields(cure[1])...)
	bind(t, s, "PREVIEW", token, origin, "header:X-Preview-Key")

	for _, render := range []string{"never", "auto", "always"} {
		out := crawl(render)
		if find(`Four rooms.*secret:PREVIEW`, out); strings.Contains(out, "Wages") || strings.Contains(out, password) {
			t.Errorf("--render %s passed over robots.txt, or shows the password: %s", render, out)
		}
	}
	crawl("never", "--out", "output/site/")
	find("Four rooms", string(s.ReadFile("output/site/rooms.md")))
	s.WriteFile("flows/rooms.yaml", "version: 1\nname: rooms\nsteps:\n  - goto: "+origin+"/rooms\n  - assert: page\n    text: Four rooms\n")
	find("1 passed", skiff("test"))

	checkNoFileHolds(t, []string{s.Home, s.Workspace}, password, token)
	if got := slices.Compact(strayed.all()); !slices.Equal(got, []string{""}) || len(wrong.all()) > 0 {
		t.Errorf("the partner got %q, and wrong logins went to %q", got, wrong.all())
	}
}
