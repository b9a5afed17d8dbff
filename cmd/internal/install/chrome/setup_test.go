//go:build unix

package chrome

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheSetupThatComesForWindowsIsRun(t *testing.T) {
	for status, succeeds := range map[string]bool{"78": true, "79": false} {
		dir := t.TempDir()
		script := "#!/bin/sh\n[ \"$1\" = \"--configure-browser-in-directory=${0%/*}\" ] && exit " + status
		if err := os.WriteFile(filepath.Join(dir, "setup.exe"), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := admitSandbox(t.Context(), dir); (err == nil) != succeeds {
			t.Errorf("status %s gave %v", status, err)
		}
	}
}
