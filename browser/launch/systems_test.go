package launch

import (
	"strings"
	"testing"
)

func TestEachSystemGetsItsFlags(t *testing.T) {
	for flag, only := range map[string]system{
		"--do-not-de-elevate":               {goos: "windows"},
		"--edge-skip-compat-layer-relaunch": {goos: "windows"},
		"MacAppCodeSignClone":               {goos: "darwin"},
		"--ozone-platform=wayland":          {goos: "linux", waylandOnly: true},
		"--no-sandbox":                      {goos: "linux", root: true},
	} {
		if !strings.Contains(strings.Join(commonFlags(only), " "), flag) || strings.Contains(strings.Join(commonFlags(system{goos: "linux"}), " "), flag) {
			t.Errorf("%s is not for %+v alone", flag, only)
		}
	}
	own := Options{Args: []string{"--disable-features=Own"}}
	for _, args := range [][]string{flags(own), everydayFlags(own)} {
		if line := strings.Join(args, " "); strings.Count(line, "--disable-features=") != 1 || !strings.Contains(line, "HttpsFirst") {
			t.Errorf("Chrome would read only the last list in %s", line)
		}
	}
}

func TestAMacsOwnChromeIsTheLastToRunHeadless(t *testing.T) {
	installed := []Executable{{Channel: "chrome"}, {Channel: DownloadedChannel}}
	for _, c := range []struct {
		goos    string
		options Options
		want    string
	}{
		{"darwin", Options{Headless: true}, DownloadedChannel},
		{"darwin", Options{}, "chrome"},
		{"darwin", Options{Headless: true, UserDataDir: "work"}, "chrome"}, // whose keychain item unlocks its cookies
		{"linux", Options{Headless: true}, "chrome"},
	} {
		if got := preferred(installed, c.options, c.goos)[0].Channel; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAMissingSandboxIsMendedAndNeverSwitchedOff(t *testing.T) {
	const program = "/home/ada/.cache/skiff/chrome-for-testing/150.0.1.2/chrome"
	output := "FATAL: No usable sandbox! You can try using --no-sandbox.\n" + strings.Repeat("#0 0x55d0 <unknown>\n", 100)
	if err := sandboxFailure(program, output); err == nil || strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
	if err := sandboxFailure(program, "libnss3.so is missing"); err != nil {
		t.Errorf("got %v", err)
	}
	if fix := sandboxFix(program, true); !strings.Contains(fix, `"`+program+`" flags=(unconfined) { userns, }`) {
		t.Errorf("the fix on Ubuntu is %s", fix)
	}
}
