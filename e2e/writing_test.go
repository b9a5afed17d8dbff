package e2e

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAppendingLosesNothing(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			reply, err := s.Try(t.Context(), "files_write_text", harness.Args{"path": "output/new/log.txt", "text": fmt.Sprintf("<%d>\n", i), "append": true})
			if err != nil || !reply.OK {
				t.Errorf("got %v, %v", reply, err)
			}
		})
	}
	calls.Wait()
	for i := range 20 {
		if log := string(s.ReadFile("output/new/log.txt")); strings.Count(log, fmt.Sprintf("<%d>\n", i)) != 1 {
			t.Fatalf("line %d is not once in %q", i, log)
		}
	}
	wide := s.WriteFile("output/wide.txt", "\xff\xfea\x00")
	s.MustFail(fault.Unsupported, "files_write_text", harness.Args{"path": wide, "text": "b", "append": true}).Says("UTF-16")
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Args: []string{"--tools", "all"}})
	s.Goto(harness.NewSite(t).Page(`<h1>Quay</h1>`))
	for _, c := range []struct {
		file, tool string
		args       harness.Args
	}{
		{"output/a.txt", "files_write_text", harness.Args{"path": "output/a.txt", "text": "draft"}},
		{"output/b.txt", "files_write_text", harness.Args{"path": "output/b.txt", "text": "draft", "append": true}},
		{"output/c.png", "browser_screenshot", harness.Args{"path": "output/c.png"}},
		{"flows/d.yaml", "flow_save", harness.Args{"name": "d", "overwrite": true}},
		{"output/suite/skiff-suite.yaml", "suite_scaffold", harness.Args{"overwrite": true}},
	} {
		if err := os.Chmod(s.WriteFile(c.file, "signed off"), 0o444); err != nil {
			t.Fatal(err)
		}
		s.MustFail(fault.Permission, c.tool, c.args).Says("read-only")
		if got := string(s.ReadFile(c.file)); got != "signed off" {
			t.Errorf("%s made it %.40q", c.tool, got)
		}
	}
}

func TestUndecodableBytesMatterOnlyOnTheirPage(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t)
	path := s.WriteFile("input/log.txt", "one\nZo\xeb\ntwo\n\x00")
	s.MustCall("files_read_text", harness.Args{"path": path, "maxChars": 4}).Says(`"text":"one\n"`).Omits("warnings")
	s.MustCall("files_read_text", harness.Args{"path": path, "offset": 4, "maxChars": 4}).Says("Zo\uFFFD", "line 2 has the byte 0xEB")
	s.MustCall("files_read_text", harness.Args{"path": path, "offset": 10, "maxChars": 4}).Says(`"text":"two\n"`).Omits("warnings")
	s.MustFail(fault.Unsupported, "files_read_text", harness.Args{"path": path, "offset": 10}).Says("binary")
}
