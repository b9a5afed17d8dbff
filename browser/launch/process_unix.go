//go:build unix

package launch

import (
	"os/exec"
	"syscall"
)

// groupProcesses gives the browser a process group, so that killAll reaches
// its helpers, and the browser itself behind a wrapper script.
func groupProcesses(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func killAll(cmd *exec.Cmd) error {
	return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
}
