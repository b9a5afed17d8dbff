package access

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	password = "lantern:é-4417"
	login    = "ines:" + password
	token    = "pv-83c1d07e"
)

// behindLogin answers with body to the right login, and notes each wrong one.
func behindLogin(wrong *tally, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		user, given, sent := r.BasicAuth()
		if user+":"+given == login {
			fmt.Fprint(w, body)
			return
		}
		if sent {
			wrong.add(r.URL.Path)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff", charset="UTF-8"`)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, "<h1>Who are you?</h1>")
	}
}

func inEachBrowser(t *testing.T, test func(*testing.T, harness.Options)) {
	t.Run("launched", func(t *testing.T) { test(t, harness.Options{Browser: harness.Full}) })
	t.Run("attached", func(t *testing.T) {
		test(t, harness.Options{Args: []string{"--cdp-endpoint", harness.StartChrome(t, harness.Shell).Endpoint}})
	})
}

func TestALoginOpensItsOriginAndIsNeverShown(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, options harness.Options) {
		options.Args = append(options.Args, "--tools", "all", "--cdp-log", "--journal")
		s, site := harness.Start(t, options), harness.NewSite(t)
		var wrong tally
		encoded := base64.StdEncoding.EncodeToString([]byte(login))
		staff := site.Handle("/staff", behindLogin(&wrong, "<p>Ines has the early shift. Checked "+password+" as "+encoded+".</p>"))
		site.Handle("/picture", behindLogin(&wrong, ""))
		elsewhere := site.Handle("/elsewhere", http.RedirectHandler(site.OtherOrigin+"/staff", http.StatusFound).ServeHTTP)

		// The command in the reply is the cure, once the value is right.
		asked := s.Call("browser_goto", args{"url": staff}).Omits("@host").String()
		cure := regexp.MustCompile(`skiff (secret bind (\w+) \S+ --as basic)`).FindStringSubmatch(asked)
		if cure == nil {
			t.Fatalf("no command in %s", asked)
		}
		s.MustCall("web_fetch", args{"url": staff}).Says(cure[0])
		setValue(s, cure[2], "ines:mistaken-1234")
		run(t, s, strings.Fields(cure[1])...)
		pictures := `<img src="/picture?1"><img src="/picture?2"><img src="/picture?3"><img src="/picture?4">`
		s.MustCall("browser_goto", args{"url": site.Page(pictures), "waitUntil": "load"})
		s.Call("browser_goto", args{"url": staff}).Says("did not accept " + cure[2])
		s.MustCall("web_fetch", args{"url": staff}).Says("did not accept " + cure[2])
		if tried := wrong.all(); len(tried) != 1 {
			t.Errorf("the wrong login went to %q, want one request", tried)
		}

		setValue(s, cure[2], login)
		s.Goto(staff).Says("early shift").Omits(password, encoded)
		s.MustCall("web_fetch", args{"url": staff}).Says("early shift").Omits(password, encoded)
		for _, id := range regexp.MustCompile(`net-\w+`).FindAllString(s.MustCall("browser_list_network_requests", nil).String(), -1) {
			s.Call("browser_get_network_request", args{"requestId": id, "showSecrets": true}).Omits(password, encoded)
		}
		s.MustCall("browser_export_har", args{"path": "output/all.har", "showSecrets": true})
		s.Call("browser_goto", args{"url": elsewhere}).Says(site.OtherOrigin + " --as basic").Omits("early shift")
		s.MustCall("web_fetch", args{"url": elsewhere}).Says(site.OtherOrigin + " --as basic").Omits("early shift")
		field := s.Goto(site.Page(`<input aria-label="Note">`)).Find("Note", "textbox")
		s.MustFail(fault.Permission, "browser_fill", args{"uid": field.UID, "secret": cure[2]})
		s.Stop()
		checkNoFileHolds(t, []string{s.Home, s.Workspace}, password, encoded)
	})
}

func checkNoFileHolds(t *testing.T, folders []string, secrets ...string) {
	t.Helper()
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || entry.Name() == ".env" {
				return err
			}
			data, err := os.ReadFile(path)
			if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(string(data), secret) }) {
				t.Errorf("%s holds the secret", path)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAHeaderGoesToItsOriginAlone(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, options harness.Options) {
		options.Args = append(options.Args, "--tools", "all")
		s, site := harness.Start(t, options), harness.NewSite(t)
		var got tally
		site.Handle("/seen/", func(w http.ResponseWriter, r *http.Request) {
			got.add("http://"+r.Host, strings.TrimPrefix(r.URL.Path, "/seen/"), r.Header.Get("X-Preview-Key"))
			if to := r.URL.Query().Get("to"); to != "" {
				http.Redirect(w, r, to, http.StatusTemporaryRedirect)
				return
			}
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, "<p>The key was "+r.Header.Get("X-Preview-Key"))
		})
		site.Handle("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprintf(w, `for (const at of [%q, %q]) fetch(at + '/seen/' + name, {mode: 'no-cors'})`, site.Origin, site.OtherOrigin)
		})
		bind(t, s, "PREVIEW", "Bearer "+token, site.Origin, "header:x-preview-key")
		s.MustCall("browser_add_network_rule", args{"pattern": "*/seen/changed", "action": "change", "headers": args{"X-More": "1"}})
		s.MustCall("browser_add_network_rule", args{"pattern": "*/divert", "action": "change", "newUrl": site.OtherOrigin + "/seen/diverted"})
		s.Goto(site.Page(fmt.Sprintf(`<script>
			const [own, other] = [%q, %q];
			for (const [at, away] of [[own, other], [other, own]]) {
				document.write('<img src="' + at + '/seen/picture"><iframe src="' + at + '/seen/frame"></iframe>');
				fetch(at + '/seen/leaving?to=' + away + '/seen/arriving', {mode: 'no-cors', method: 'POST', body: 'a'});
				fetch(at + '/seen/changed', {mode: 'no-cors'});
				open(at + '/seen/popup');
			}
			fetch('/divert');
			new Worker('/worker.js', {name: 'worker'});
			</script>`, site.Origin, site.OtherOrigin)))
		s.MustCall("web_fetch", args{"url": site.Origin + "/seen/fetched?to=" + site.OtherOrigin + "/seen/fetched"}).Omits("secret:")
		s.Goto(site.Origin + "/seen/echo").Says("<secret:PREVIEW>").Omits(token)

		want := []string{site.Origin + " echo Bearer " + token, site.OtherOrigin + " diverted "}
		for _, kind := range []string{"picture", "frame", "leaving", "arriving", "changed", "popup", "worker", "fetched"} {
			want = append(want, site.Origin+" "+kind+" Bearer "+token, site.OtherOrigin+" "+kind+" ")
		}
		slices.Sort(want)
		seen := func() []string { return slices.Compact(slices.Sorted(slices.Values(got.all()))) }
		harness.Eventually(t, "every request", func() bool { return len(seen()) >= len(want) })
		if !slices.Equal(seen(), want) {
			t.Errorf("the site saw\n%s\nwant\n%s", strings.Join(seen(), "\n"), strings.Join(want, "\n"))
		}
	})
}
