//go:build unix

package suite

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand gives command a process group, so that Ctrl-C does not reach down, and a time limit ends all that it started.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
