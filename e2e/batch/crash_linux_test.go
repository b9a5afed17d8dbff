package batch

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestABrowserCrashCostsNoURL(t *testing.T) {
	t.Parallel()
	loading := make(chan struct{})
	s := newStories(t, 10, func(requests int, r *http.Request) {
		if requests == 4 {
			close(loading)
			<-r.Context().Done()
		}
	})
	run := skiff(t, s.list(), "fetch", "--from", "-", "--retries", "0", "--render", "always")
	await(t, "a page is loading", func() bool { return isClosed(loading) })

	// The browser leads a process group of its own, and its command may be a script that forks.
	killed := 0
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", run.cmd.Process.Pid))
	for _, list := range lists {
		for child := range strings.FieldsSeq(read(list)) {
			if pid, err := strconv.Atoi(child); err == nil && syscall.Kill(-pid, syscall.SIGKILL) == nil {
				killed++
			}
		}
	}
	if killed == 0 {
		t.Fatal("skiff has no browser to kill")
	}
	s.expectAll(t, records(t, run.ends(0)))
}
