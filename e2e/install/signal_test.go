//go:build unix

package install

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// interrupt signals cmd once it has printed a line, with its stdin still open, and returns what it prints after that.
func interrupt(t *testing.T, cmd *exec.Cmd, signal os.Signal) string {
	t.Helper()
	stdin, err := cmd.StdinPipe()
	check(t, err)
	defer time.AfterFunc(time.Minute, func() { stdin.Close() }).Stop() // a signal that is lost must not hang the test
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	output := bufio.NewReader(stdout)
	_, err = output.ReadString('\n')
	check(t, err)
	check(t, cmd.Process.Signal(signal))
	rest, err := io.ReadAll(output)
	check(t, err)
	_ = cmd.Wait() // the caller reads the status
	return string(rest)
}

// Under a launcher one Ctrl-C arrives twice, and the second must not end skiff before it has cleared up.
func TestAnEchoOfASignalCountsAsTheSame(t *testing.T) {
	t.Parallel()
	skiff := harness.Command(t, harness.Options{})
	stdin, err := skiff.StdinPipe()
	check(t, err)
	stdout, err := skiff.StdoutPipe()
	check(t, err)
	temporary := t.TempDir()
	skiff.Env = append(skiff.Env, "TMPDIR="+temporary)
	check(t, skiff.Start())
	replies := bufio.NewReader(stdout)
	for id, request := range []string{
		`"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`,
		`"tools/call","params":{"name":"browser_launch"}`,
	} {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", id, request)
		_, err = replies.ReadString('\n')
		check(t, err)
	}
	if profiles, _ := filepath.Glob(temporary + "/skiff*"); len(profiles) == 0 {
		t.Fatal("there is no temporary profile to clear up")
	}
	for range 5 {
		_ = skiff.Process.Signal(os.Interrupt) // it may have ended
		time.Sleep(2 * time.Millisecond)       // signals that are sent together arrive as one
	}
	if err := skiff.Wait(); skiff.ProcessState.ExitCode() < 0 {
		t.Errorf("skiff ended with %v", err)
	}
	if profiles, _ := filepath.Glob(temporary + "/skiff*"); len(profiles) > 0 {
		t.Errorf("skiff left %v", profiles)
	}
}
