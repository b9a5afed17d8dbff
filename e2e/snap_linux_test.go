package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// A stand-in is started as Ubuntu starts its snap. It confines nothing, so the test looks at where the browser's files are.
func TestASnapGetsItsFilesWhereItSeesThem(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	wrapper := filepath.Join(root, "chromium-browser")
	if err := os.MkdirAll(filepath.Join(root, "snap", "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, runs := range map[string]string{wrapper: root + "/snap/bin/chromium", root + "/snap/bin/chromium": harness.Browser(t, harness.Shell)} {
		if err := os.WriteFile(path, []byte("#!/bin/sh\nexec "+runs+` "$@"`), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(pattern string) string {
		t.Helper()
		paths, _ := filepath.Glob(filepath.Join(home, "snap", "chromium", "common", "skiff", pattern))
		if len(paths) != 1 {
			t.Fatalf("want one %s, got %q", pattern, paths)
		}
		return paths[0]
	}
	s := harness.Start(t, harness.Options{Env: []string{"HOME=" + home}, Args: []string{"--executable-path", wrapper, "--allow-read", home}})
	site := harness.NewSite(t)
	page := s.Goto(site.Page(`<a href="/download?name=invoice.txt&text=paid">Invoice</a>
		<input type="file" onchange="files[0].text().then(text => report(files[0].name, text))">`))
	expect("skiff-browser-*/profile/Default")

	s.MustCall("browser_set_input_files", harness.Args{"selector": "input", "paths": []string{s.WriteFile("input/cv.txt", "sailor")}})
	site.Expect("cv.txt", "sailor")
	s.MustFail(fault.Permission, "files_read_text", harness.Args{"path": expect("*/*/cv.txt")})

	s.Click(page.Find("Invoice", "link"))
	s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output/invoice.txt"})
	expect("*/downloads/*")

	s.MustCall("browser_launch", harness.Args{"userDataDir": "work"})
	expect("work-*/Default")
}
