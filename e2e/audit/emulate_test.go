package audit

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// surroundings reports, under the page's path and query, all that it can tell of where it runs.
const surroundings = `<script>
const place = new Promise((resolve) => navigator.geolocation.getCurrentPosition(
  ({ coords }) => resolve(coords.latitude + ',' + coords.longitude), ({ code }) => resolve(code === 1 ? 'refused' : 'unknown')));
const media = ['print', '(prefers-reduced-motion)'].filter((query) => matchMedia(query).matches).length;
const seen = Promise.all([place, navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, media, %q])
  .then((all) => all.join(' '));
seen.then((all) => report(location.pathname + location.search, all));
</script>`

func TestEmulation(t *testing.T) {
	s, site := begin(t)
	page := site.Handle("/where", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, sound(surroundings), r.Header.Get("Accept-Language"))
	})
	s.Goto(page)
	own, agent := evaluate[string](s, "", "seen"), evaluate[string](s, "", "navigator.userAgent + navigator.userAgentData.brands.length")

	s.MustCall("browser_emulate", harness.Args{
		"geolocation": harness.Args{"latitude": 0, "longitude": -77.5}, "locale": "de_DE", "timezone": "America/Lima",
		"reducedMotion": "reduce", "media": "print",
	}).Says(`"permissions":["geolocation"]`, "Reload")
	const lima = "0,-77.5 de-DE 1.234,5 America/Lima 2 de-DE,de;q=0.9"
	s.Goto(site.PageAt("/outer", `<iframe allow="geolocation" src="`+site.OtherOrigin+`/where?framed"></iframe>`))
	site.Expect("/where?framed", lima)

	for _, bad := range []harness.Args{
		{"timezone": "Mars/Olympus", "locale": "fr"}, {"locale": "not a tag"}, {"geolocation": harness.Args{"latitude": 91, "longitude": 0}},
		{"permissions": []string{"camera"}, "timezone": "Asia/Tokyo"}, {},
	} {
		s.MustFail(fault.InvalidArgument, "browser_emulate", bad)
	}
	s.Goto(page + "?after-refusals")
	site.Expect("/where?after-refusals", lima)
	if now := evaluate[string](s, "", "navigator.userAgent + navigator.userAgentData.brands.length"); now != agent {
		t.Errorf("the user agent went from %q to %q", agent, now)
	}

	// The permission is the whole context's, but must not give away the machine's place.
	s.MustCall("browser_new_page", harness.Args{"url": page + "?other-tab"})
	site.Expect("/where?other-tab", "unknown"+own[len("refused"):])
	s.MustCall("browser_close_page", harness.Args{"pageId": 2})

	s.MustCall("browser_emulate", harness.Args{"reset": true, "permissions": []string{"notifications"}, "cpuSlowdown": 2}).Says(`"cpuSlowdown":2`)
	s.Goto(page + "?reset")
	site.Expect("/where?reset", own)
	if state := evaluate[string](s, "", "navigator.permissions.query({ name: 'notifications' }).then(({ state }) => state)"); state != "granted" {
		t.Errorf("notifications are %s", state)
	}
}

func TestTheUsersBrowserGrantsAndTracesNothing(t *testing.T) {
	t.Parallel()
	site, chrome := harness.NewSite(t), harness.StartChrome(t, harness.Shell)
	s := harness.Start(t, harness.Options{Args: append([]string{"--cdp-endpoint", chrome.Endpoint}, axe.Args...)})
	s.Goto(site.Page("Seeds"))
	s.MustFail(fault.Permission, "browser_emulate", harness.Args{"permissions": []string{"notifications"}})
	s.MustCall("browser_emulate", harness.Args{"geolocation": harness.Args{"latitude": 1, "longitude": 2}}).Says("the user allows")
	if state := evaluate[string](s, "", "navigator.permissions.query({ name: 'geolocation' }).then(({ state }) => state)"); state == "granted" {
		t.Error("the page may ask where it is")
	}
	s.MustFail(fault.Permission, "browser_vitals", harness.Args{"path": "output/load.json"})
}
