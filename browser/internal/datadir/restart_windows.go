package datadir

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	restartManager      = windows.NewLazySystemDLL("rstrtmgr.dll")
	rmStartSession      = restartManager.NewProc("RmStartSession")
	rmRegisterResources = restartManager.NewProc("RmRegisterResources")
	rmGetList           = restartManager.NewProc("RmGetList")
	rmShutdown          = restartManager.NewProc("RmShutdown")
	rmEndSession        = restartManager.NewProc("RmEndSession")
)

// A restartSession of the Restart Manager finds the processes that have one file open, and asks them to quit.
type restartSession uint32

func startRestartSession(path string) (restartSession, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	if err := restartManager.Load(); err != nil {
		return 0, err
	}
	var s restartSession
	var key [33]uint16 // CCH_RM_SESSION_KEY and a NUL
	if code, _, _ := rmStartSession.Call(uintptr(unsafe.Pointer(&s)), 0, uintptr(unsafe.Pointer(&key))); code != 0 {
		return 0, failure(rmStartSession, code)
	}
	if code, _, _ := rmRegisterResources.Call(uintptr(s), 1, uintptr(unsafe.Pointer(&name)), 0, 0, 0, 0); code != 0 {
		s.end()
		return 0, failure(rmRegisterResources, code)
	}
	return s, nil
}

func (s restartSession) processes() ([]processInfo, error) {
	var found [16]processInfo
	var needed, reasons uint32
	count := uint32(len(found))
	code, _, _ := rmGetList.Call(uintptr(s),
		uintptr(unsafe.Pointer(&needed)), uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&found)), uintptr(unsafe.Pointer(&reasons)))
	if code != 0 {
		return nil, failure(rmGetList, code)
	}
	return found[:count], nil
}

// shutDown passes no RmForceShutdown, so a process that refuses goes on running.
func (s restartSession) shutDown() { _, _, _ = rmShutdown.Call(uintptr(s), 0, 0) }

func (s restartSession) end() { _, _, _ = rmEndSession.Call(uintptr(s)) }

func failure(call *windows.LazyProc, code uintptr) error {
	return fmt.Errorf("%s: %w", call.Name, windows.Errno(code))
}
