package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/internal/snap"
	"github.com/skiff/skiff/cdpx/fault"
)

// SnapDirs returns the folders where skiff keeps the profiles of browsers that are snaps.
func SnapDirs() []string {
	home, err := os.UserHomeDir()
	if err != nil || runtime.GOOS != "linux" {
		return nil
	}
	return snap.Dirs(home)
}

func snapOf(executable string) snap.Snap {
	home, _ := os.UserHomeDir()
	return snap.Of(executable, home)
}

// snap returns the snap that b runs in, if it is on this machine and does.
func (b *Browser) snap(ctx context.Context) snap.Snap {
	if !b.Attached() {
		return b.process.snap
	}
	if runtime.GOOS != "linux" || !b.IsLocal() {
		return snap.Snap{}
	}
	running, _ := cdp.Call(ctx, b.Session(), systeminfo.GetProcessInfo, cdp.Empty{}) // an extension may not ask
	for _, process := range running.ProcessInfo {
		if process.Type == "browser" {
			return snapOf(fmt.Sprintf("/proc/%d/exe", process.ID))
		}
	}
	return snap.Snap{}
}

// placeProfile returns the folder that a browser is to take for the data folder dir.
func placeProfile(s snap.Snap, dir string) (string, error) {
	if dir == "" || s.Sees(dir) {
		return dir, nil
	}
	if _, err := os.Stat(filepath.Join(dir, "Local State")); err == nil {
		return "", fault.New(fault.Unsupported, "the profile %s is another browser's, and a snap cannot open it there", dir).
			Then("Launch with another userDataDir or channel, or ask the user to move the profile to %s.", s.Place(dir))
	}
	return s.Place(dir), nil
}

// TempDir returns a folder for temporary files that the browser can write to.
func (b *Browser) TempDir(ctx context.Context) string { return b.snap(ctx).TempDir() }

// Offer returns paths at which the browser can read the files. A snap that cannot see them all gets copies.
func (b *Browser) Offer(ctx context.Context, paths []string) ([]string, error) {
	s := b.snap(ctx)
	if !slices.ContainsFunc(paths, func(path string) bool { return !s.Sees(path) }) {
		return paths, nil
	}
	offered, err := b.copyInto(s.TempDir(), paths)
	if err != nil {
		return nil, fault.New(fault.Unsupported, "the browser is a snap, and the files could not be copied to where it sees them: %v", err).
			Then("Ask the user to free some space in %s.", s.Dir()).Because(err)
	}
	return offered, nil
}

// copyInto makes copies that last as long as the connection, since the browser reads a file only when its form is sent.
func (b *Browser) copyInto(parent string, paths []string) (copies []string, err error) {
	scratch.Sweep(parent)
	dir, err := scratch.New(parent)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(b.Session().Context(), func() { _ = dir.Remove() }) // or else the next sweep will
	for _, path := range paths {
		folder, err := dir.NewFolder()
		if err != nil {
			return nil, err
		}
		copies = append(copies, filepath.Join(folder, filepath.Base(path)))
		if err := copyFile(path, copies[len(copies)-1]); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func copyFile(from, to string) error {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
