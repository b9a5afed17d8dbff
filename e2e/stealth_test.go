package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// probe is a script that tells the site what it can see of the browser.
func probe(place string) string {
	return fmt.Sprintf(`navigator.userAgentData.getHighEntropyValues(['fullVersionList']).then(hints =>
		fetch('/seen?place=%s&script=' + encodeURIComponent(JSON.stringify([navigator.userAgent, hints, navigator.webdriver ?? 'none']))))`, place)
}

// watchProbes returns what a probe saw, with the headers of its request.
func watchProbes(t *testing.T, site *harness.Site) func(place string) string {
	t.Helper()
	arrived, seen := make(chan [2]string, 100), map[string]string{}
	site.Handle("/seen", func(_ http.ResponseWriter, r *http.Request) {
		arrived <- [2]string{r.FormValue("place"), fmt.Sprint(r.FormValue("script"), r.Header["User-Agent"], r.Header["Sec-Ch-Ua"])}
	})
	return func(place string) string {
		t.Helper()
		harness.Eventually(t, "a report from the "+place, func() bool {
			for len(arrived) > 0 {
				report := <-arrived
				seen[report[0]] = report[1]
			}
			return seen[place] != ""
		})
		return seen[place]
	}
}

func TestStealthHoldsEverywhere(t *testing.T) {
	for name, kind := range map[string]harness.Kind{"shell": harness.Shell, "full": harness.Full} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Start(t, harness.Options{Browser: kind, Env: []string{"GEMINI_CLI_MCP_STEALTH=yes"}}), harness.NewSite(t)
			seen := watchProbes(t, site)
			for _, place := range []string{"worker", "shared", "service"} {
				site.Handle("/"+place+".js", func(w http.ResponseWriter, r *http.Request) {
					// No command reaches the browser's own request for a service worker's script.
					if agent := fmt.Sprint(r.Header); strings.Contains(agent, "Headless") && place != "service" {
						t.Errorf("the %s was fetched with %s", place, agent)
					}
					w.Header().Set("Content-Type", "text/javascript")
					fmt.Fprint(w, probe(place))
				})
			}
			for _, place := range []string{"frame", "popup"} {
				site.Handle("/"+place, func(w http.ResponseWriter, r *http.Request) {
					if agent := fmt.Sprint(r.Header); strings.Contains(agent, "Headless") {
						t.Errorf("the %s was fetched with %s", place, agent)
					}
					fmt.Fprint(w, "<!doctype html><script>"+probe(place)+"</script>")
				})
			}
			s.Goto(site.Page(`<iframe src="` + site.OtherOrigin + `/frame"></iframe><script>open('/popup');
				new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');` + probe("page") + `</script>`))
			for _, place := range []string{"page", "frame", "popup", "worker", "shared", "service"} {
				if got := seen(place); strings.Contains(got, "Headless") || !strings.Contains(got, `"none"`) || !strings.Contains(got, "Chrome/") {
					t.Errorf("the %s saw %s", place, got)
				}
			}

			s.MustCall("browser_launch", harness.Args{"stealth": false})
			s.Goto(site.Page("<script>" + probe("plain") + "</script>"))
			if got := seen("plain"); !strings.Contains(got, "Headless") {
				t.Errorf("without stealth, the page saw %s", got)
			}
		})
	}
}

func TestStealthReloadsNoTabOfTheUsers(t *testing.T) {
	site := harness.NewSite(t)
	chrome := harness.StartChrome(t, harness.Shell, site.Page(`<button onclick="report('driver', typeof navigator.webdriver)">Ask</button>
		<script>report('loads', sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1)</script>`))
	site.Expect("loads", "1")
	s := harness.Start(t, harness.Options{Args: []string{"--stealth", "--cdp-port", chrome.Port}})
	s.Click(s.MustCall("browser_select_page", harness.Args{"pageId": 1}).Find("Ask", "button"))
	site.Expect("driver", "undefined")
	site.Expect("loads", "1")
}

// A loaded machine can only lengthen the pause, so a lower bound is safe.
func TestSlowMoPausesBeforeAnAction(t *testing.T) {
	const pause = 700 * time.Millisecond
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.MustCall("browser_launch", harness.Args{"slowMoMs": pause.Milliseconds()})
	button := s.Goto(site.Page(`<button onclick="report('hit', 'yes')">Go</button>`)).Find("Go", "button")
	began := time.Now()
	s.Click(button)
	if took := time.Since(began); took < pause {
		t.Errorf("the click took only %v", took)
	}
	site.Expect("hit", "yes")
}
