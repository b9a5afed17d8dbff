package launch

import "os/exec"

// groupProcesses has nothing to do: Chrome's own job object ends its helpers with it.
func groupProcesses(*exec.Cmd) {}

func killAll(cmd *exec.Cmd) error { return cmd.Process.Kill() }
