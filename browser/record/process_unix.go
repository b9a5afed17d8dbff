//go:build unix

package record

import (
	"os/exec"
	"syscall"
)

// shieldFromSignals keeps a signal to skiff's process group from reaching ffmpeg, which has a file to complete.
func shieldFromSignals(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
