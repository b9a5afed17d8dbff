package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// withoutHTTPS returns a public-looking address of site's page, and the flag that leads both of its ports there.
func withoutHTTPS(site *harness.Site) (address, flag string) {
	site.PageAt("/ropes", "<h1>Ropes</h1>")
	loopback, _ := url.Parse(site.Origin)
	return "http://chandlery.example.org/ropes", "--host-resolver-rules=MAP chandlery.example.org " + loopback.Host + ",MAP * ~NOTFOUND"
}

func TestASiteWithoutHTTPSOpensInALaunchedBrowser(t *testing.T) {
	address, flag := withoutHTTPS(harness.NewSite(t))
	script := filepath.Join(t.TempDir(), "chromium")
	rollout := `--enable-features=HttpsFirstBalancedMode,HttpsFirstBalancedModeAutoEnable`
	if err := os.WriteFile(script, []byte("#!/bin/sh\nexec "+harness.Browser(t, harness.Full)+" '"+flag+"' "+rollout+` "$@"`), 0o700); err != nil {
		t.Fatal(err)
	}
	harness.Start(t, harness.Options{Args: []string{"--executable-path", script}}).Goto(address).Says("Ropes")
}

func TestTheBrowsersOwnWarningIsNotBlamedOnThePolicy(t *testing.T) {
	address, flag := withoutHTTPS(harness.NewSite(t))
	profile := t.TempDir()
	if err := os.Mkdir(filepath.Join(profile, "Default"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(profile, "Default", "Preferences"), []byte(`{"https_only_mode_enabled":true}`), 0o600); err != nil {
		t.Fatal(err)
	}
	s := harness.Start(t, harness.Options{Args: []string{"--cdp-port", harness.StartChromeIn(t, harness.Full, profile, flag).Port}})
	s.MustFail(fault.Navigation, "browser_goto", harness.Args{"url": address}).Says("HTTPS-First")
}

func TestAFetchThatThePolicyStopsOnItsWayIsARefusal(t *testing.T) {
	site, closed := harness.NewSite(t), harness.NewSite(t)
	s := harness.Start(t, harness.Options{Args: []string{"--allow-origins", site.Origin}})
	for _, address := range []string{site.Origin + "/delay?to=" + closed.Origin, site.Page(`<script>location = '` + closed.Origin + `'</script>`)} {
		s.MustFail(fault.Permission, "web_fetch", harness.Args{"url": address})
	}
}
