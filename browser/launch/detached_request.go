package launch

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// detachedProfile names the profile of a detached browser that was given none.
const detachedProfile = "ChromeForMCP"

// DetachedConfig is the owner's choices for a browser started with a debugging port.
type DetachedConfig struct {
	Executable string // else that of an ordinary launch
	Wait       time.Duration
	AutoClose  bool // end it on leaving
}

// DetachedRequest is such a start as a model asks for it. What it leaves out is as configured.
type DetachedRequest struct {
	Request
	Port      *int // 0 for any free one
	WaitMs    *int
	AutoClose *bool
}

// DetachedOptions is a granted DetachedRequest.
type DetachedOptions struct {
	Options
	Port      int
	Wait      time.Duration
	AutoClose bool
}

// GrantDetached is Grant for a browser with a debugging port.
func (c Config) GrantDetached(request DetachedRequest) (options DetachedOptions, warnings []string, err error) {
	c.Executable = cmp.Or(c.Detached.Executable, c.Executable)
	if request.UserDataDir == "" && c.UserDataDir == "" {
		request.UserDataDir = detachedProfile
	}
	options = DetachedOptions{Port: cmp.Or(c.Port, defaultPort), Wait: cmp.Or(c.Detached.Wait, StartLimit), AutoClose: c.Detached.AutoClose}
	if options.Options, warnings, err = c.Grant(request.Request); err != nil {
		return options, nil, err
	}
	if request.Port != nil {
		options.Port = *request.Port
	}
	if request.WaitMs != nil {
		options.Wait = time.Duration(*request.WaitMs) * time.Millisecond
	}
	if request.AutoClose != nil {
		options.AutoClose = *request.AutoClose
	}
	if options.Port < 0 || options.Port > math.MaxUint16 {
		return options, nil, fault.New(fault.InvalidArgument, "%d is not a port", options.Port).
			Then("Pass one up to 65535, or 0 for any that is free.")
	}
	dir := options.UserDataDir
	if slices.ContainsFunc(brands(), func(b brand) bool { return b.dataDir() == filepath.Clean(dir) }) {
		return options, nil, fault.New(fault.Permission, "%s is a browser's everyday profile, on which it opens no debugging port", dir).
			Then(`Pass a userDataDir such as "work"; ` +
				`or ask the user to switch on chrome://inspect/#remote-debugging, and call browser_connect_cdp.`)
	}
	return options, warnings, nil
}
