package record

import (
	"os/exec"
	"syscall"
)

// shieldFromSignals keeps Ctrl+C in skiff's console from reaching ffmpeg, which has a file to complete.
func shieldFromSignals(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}
