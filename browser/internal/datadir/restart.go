package datadir

import (
	"errors"
	"fmt"
)

// The values of RM_APP_TYPE for programs that can be asked to quit through a window.
const (
	rmMainWindow  = 1
	rmOtherWindow = 2
)

// processInfo is RM_PROCESS_INFO, in which the Restart Manager of Windows describes a process that has a file open.
type processInfo struct {
	pid     uint32
	_       [2]uint32   // ProcessStartTime
	_       [256]uint16 // strAppName
	_       [64]uint16  // strServiceShortName
	appType uint32
	_       uint32 // AppStatus
	desktop uint32 // TSSessionId
	_       int32  // bRestartable
}

// chooseHolder returns the browser among the processes that have Chrome's lock open.
// The Restart Manager would end them all, so it must be alone.
func chooseHolder(holders []processInfo, desktop uint32) (pid int, err error) {
	if len(holders) == 0 {
		return 0, errors.New("no process on this machine has its lock open")
	}
	switch holder := holders[0]; {
	case len(holders) > 1:
		return 0, fmt.Errorf("%d processes have its lock open, and only one can be the browser", len(holders))
	case holder.desktop != desktop:
		return 0, fmt.Errorf("process %d runs in another Windows session", holder.pid)
	case holder.appType != rmMainWindow && holder.appType != rmOtherWindow:
		return 0, fmt.Errorf("process %d has no window through which to ask it to quit", holder.pid)
	default:
		return int(holder.pid), nil
	}
}
