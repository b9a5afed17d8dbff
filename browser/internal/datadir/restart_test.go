package datadir

import (
	"strings"
	"testing"
	"unsafe"
)

func TestOnWindowsOnlyALoneProgramWithAWindowOnThisDesktopIsEnded(t *testing.T) {
	const desktop, rmService, rmConsole = 2, 3, 5
	chrome := processInfo{pid: 412, appType: rmMainWindow, desktop: desktop}
	for _, holder := range []processInfo{chrome, {pid: 412, appType: rmOtherWindow, desktop: desktop}} {
		if pid, err := chooseHolder([]processInfo{holder}, desktop); pid != 412 || err != nil {
			t.Errorf("type %d gave process %d, %v", holder.appType, pid, err)
		}
	}
	for want, holders := range map[string][]processInfo{
		"no process":              nil,
		"2 processes":             {chrome, {pid: 9, appType: rmMainWindow, desktop: desktop}},
		"another Windows session": {{pid: 412, appType: rmMainWindow, desktop: desktop + 1}},
		"7 has no window":         {{pid: 7, appType: rmService, desktop: desktop}},
		"8 has no window":         {{pid: 8, appType: rmConsole, desktop: desktop}},
	} {
		if pid, err := chooseHolder(holders, desktop); pid != 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got process %d, %v", want, pid, err)
		}
	}
}

func TestProcessInfoHasTheLayoutOfWindows(t *testing.T) {
	var p processInfo
	if got := [...]uintptr{unsafe.Offsetof(p.appType), unsafe.Offsetof(p.desktop), unsafe.Sizeof(p)}; got != [...]uintptr{652, 660, 668} {
		t.Errorf("the offsets and the size are %v", got)
	}
}
