package auth

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAFileNamedAfterATitleHoldsNoSecretInItsName(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--tools", "all"}}), harness.NewSite(t)
	page := s.Goto(site.Page(`<input type=password aria-label=Key oninput="document.title = 'Receipt ' + value">`))
	s.Fill(page.Find("Key", "textbox"), "Heron-Quay-7741")
	s.MustCall("browser_pdf", args{"path": "output/"})
	saved, _ := filepath.Glob(filepath.Join(s.Workspace, "output", "Receipt*.pdf"))
	if len(saved) != 1 || strings.Contains(saved[0], "Heron") {
		t.Errorf("saved as %q", saved)
	}
}

func TestOnlyItsOwnerReadsAnArchiveOfRequests(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--tools", "all"}}), harness.NewSite(t)
	s.Goto(site.Page(`<h1>Account</h1>`))
	saved := s.MustCall("browser_export_har", args{"path": "output/run.har", "showSecrets": true})
	info, err := os.Stat(harness.Field[string](saved, "path"))
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}
