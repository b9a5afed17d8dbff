package launch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/skiff/skiff/cdpx/fault"
)

// RunWithExtension runs a browser that has the extension in dir loaded, and no
// debugging port, until it exits or ctx ends.
func RunWithExtension(ctx context.Context, options Options, dir string) error {
	executable, err := findExtensible(options)
	if err != nil {
		return err
	}
	s := snapOf(executable)
	if options.UserDataDir, err = placeProfile(s, options.UserDataDir); err != nil {
		return err
	}
	if place := s.Place(dir); place != dir {
		if err := errors.Join(os.RemoveAll(place), os.MkdirAll(place, 0o700), os.CopyFS(place, os.DirFS(dir))); err != nil {
			return err
		}
		dir = place
	}
	log, err := os.CreateTemp(s.TempDir(), "skiff-browser-*.log")
	if err != nil {
		return err
	}
	defer os.Remove(log.Name())
	defer log.Close()

	options.Headless = options.Headless || !HasDisplay()
	cmd := exec.CommandContext(ctx, executable, everydayFlags(options, "--load-extension="+dir)...)
	cmd.Stderr, cmd.WaitDelay = log, exitGrace
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it saves its profile
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		output, _ := os.ReadFile(log.Name())
		if err := sandboxFailure(executable, string(output)); err != nil {
			return err
		}
		return fault.New(fault.BrowserLost, "%s failed (%v): %s", executable, err, lastWords(string(output))).
			Then("Check that it runs, and that no other browser is using %s.", options.UserDataDir).Because(err)
	}
	return nil
}

// findExtensible passes over Google Chrome, which ignores --load-extension, unless it was asked for.
func findExtensible(options Options) (string, error) {
	if options.Executable != "" || options.Channel != "" {
		options.Headless = false // the headless shell has no extensions
		return Find(options)
	}
	for _, e := range Installed() {
		if e.Channel == DownloadedChannel || e.Channel != shellChannel && !strings.HasPrefix(e.Channel+"-", "chrome-") {
			return e.Path, nil
		}
	}
	return "", fault.New(fault.NotFound, "no Chromium, Edge or Brave is installed, and Google Chrome loads an extension only by hand").
		Then("Run `skiff extension DIR` and follow its steps, or `skiff install browser`.")
}
