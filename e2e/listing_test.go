package e2e

import (
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAToolOutsideTheChosenSetIsRefused(t *testing.T) {
	t.Parallel()
	for flag, tool := range map[string]string{"--tools=core": "files_write_text", "--read-only": "browser_click"} {
		s := harness.Start(t, harness.Options{Args: []string{flag}})
		if slices.ContainsFunc(s.Tools(), func(listed mcp.Tool) bool { return listed.Name == tool }) {
			t.Errorf("%s lists %s", flag, tool)
		}
		s.MustFail(fault.Permission, tool, harness.Args{"path": "output/a.txt", "text": "a"})
	}
}
