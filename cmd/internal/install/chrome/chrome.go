// Package chrome downloads Chrome for Testing to where package browser finds it.
package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
)

// Index is Google's list of the current versions and their archives.
const Index = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

const (
	maxIndexSize   = 4 << 20
	maxArchiveSize = 1 << 30 // a real one has under 200 MB
	maxRedirects   = 10
	maxSilence     = time.Minute
)

// Platform returns Chrome for Testing's name for this kind of machine.
func Platform() string {
	switch platform := runtime.GOOS + "-" + runtime.GOARCH; platform {
	case "linux-amd64":
		return "linux64"
	case "darwin-amd64":
		return "mac-x64"
	case "darwin-arm64":
		return "mac-arm64"
	case "windows-amd64", "windows-arm64": // Windows on Arm emulates it
		return "win64"
	default:
		return platform
	}
}

// A Release is one version for this platform.
type Release struct {
	Version launch.Version
	URL     string
}

// Stable returns the stable release that index lists.
func Stable(ctx context.Context, index string) (Release, error) {
	var listed struct {
		Channels map[string]struct {
			Version   launch.Version
			Downloads struct {
				Chrome []struct{ Platform, URL string }
			}
		}
	}
	var body strings.Builder
	if err := download(ctx, index, &body, maxIndexSize, func(_, _ int64) {}); err != nil {
		return Release{}, err
	}
	refusal := func(problem string) error {
		return fault.New(fault.Unsupported, "%s %s", index, problem).
			Then("Install Chrome or Chromium in another way, or name another index with --index.")
	}
	err := json.Unmarshal([]byte(body.String()), &listed)
	stable := listed.Channels["Stable"]
	if err != nil || stable.Version.Numbers() == nil {
		return Release{}, refusal("is not a list of Chrome for Testing's versions")
	}
	for _, archive := range stable.Downloads.Chrome {
		if archive.Platform != Platform() {
			continue
		}
		if isHTTPS(index) && !isHTTPS(archive.URL) {
			return Release{}, refusal("names an archive without HTTPS")
		}
		return Release{stable.Version, archive.URL}, nil
	}
	return Release{}, refusal("lists no Chrome for " + Platform())
}

// Install downloads the release into dir, where it appears whole or not at all.
func (r Release) Install(ctx context.Context, dir string, progress func(done, total int64)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return unwritable(dir, err)
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return unwritable(dir, err)
	} else if !locked {
		return fault.New(fault.Permission, "another skiff is installing a browser in %s", dir).Then("Wait for it to finish.")
	}
	defer lock.Close()

	stage := filepath.Join(dir, ".partial") // one that was killed may have left it
	if err := errors.Join(os.RemoveAll(stage), os.Mkdir(stage, 0o700)); err != nil {
		return unwritable(dir, err)
	}
	defer os.RemoveAll(stage)
	archive, err := os.Create(filepath.Join(stage, "chrome.zip"))
	if err != nil {
		return unwritable(dir, err)
	}
	if err := errors.Join(download(ctx, r.URL, archive, maxArchiveSize, progress), archive.Close()); err != nil {
		return err
	}

	unpacked := filepath.Join(stage, "chrome-"+Platform())
	if err = unpack(ctx, archive.Name(), stage); err == nil {
		_, err = exec.LookPath(launch.DownloadedProgram(unpacked))
	}
	if err != nil {
		return fault.New(fault.Unsupported, "cannot unpack %s: %v", r.URL, err).
			Then("Nothing was installed. Run the command again, or install Chrome or Chromium in another way.").Because(err)
	}
	if err := admitSandbox(ctx, unpacked); err != nil {
		return fault.New(fault.Unsupported, "the browser's sandbox could not be given access to it: %v", err).
			Then("Nothing was installed. Run the command again, or install Chrome or Edge in the usual way.").Because(err)
	}
	final := filepath.Join(dir, string(r.Version))
	if err := errors.Join(os.RemoveAll(final), os.Rename(unpacked, final)); err != nil {
		return unwritable(dir, err)
	}
	return nil
}

// admitSandbox runs the setup that comes in the archive for Windows. It lets the browser's
// sandboxed processes read their own program, which in a user's folder they may not.
func admitSandbox(ctx context.Context, dir string) error {
	const configured = 78 // the installer's status for success at this
	setup := filepath.Join(dir, "setup.exe")
	if _, err := os.Stat(setup); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maxSilence)
	defer cancel()
	err := exec.CommandContext(ctx, setup, "--configure-browser-in-directory="+dir).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == configured {
		return nil
	}
	return err
}

func unwritable(dir string, err error) error {
	return fault.New(fault.Permission, "cannot write in %s: %v", dir, err).
		Then("Make it writable, with 1 GB free, and run the command again.").Because(err)
}

// download copies at most limit bytes from url. total is -1 if the server does not give it.
func download(ctx context.Context, url string, to io.Writer, limit int64, progress func(done, total int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(fmt.Errorf("nothing arrived for %v", maxSilence)) })
	defer silence.Stop()

	err := copyBody(ctx, url, to, limit, func(done, total int64) {
		silence.Reset(maxSilence)
		progress(done, total)
	})
	if err != nil {
		return fault.New(fault.Navigation, "cannot download %s: %v", url, err).
			Then("Nothing was installed. Check the connection and HTTPS_PROXY, and run the command again.").Because(err)
	}
	return nil
}

func copyBody(ctx context.Context, url string, to io.Writer, limit int64, progress func(done, total int64)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, past []*http.Request) error {
		if len(past) > maxRedirects || isHTTPS(url) && next.URL.Scheme != "https" {
			return errors.New("it redirects too often, or away from HTTPS")
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %d", response.StatusCode)
	}
	size := response.ContentLength
	if size <= limit {
		size, err = io.Copy(io.MultiWriter(to, &counter{total: size, report: progress}), io.LimitReader(response.Body, limit+1))
	}
	if size > limit {
		return fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return err
}

func isHTTPS(url string) bool { return strings.HasPrefix(strings.ToLower(url), "https:") }

type counter struct {
	done, total int64
	report      func(done, total int64)
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.report(c.done, c.total)
	return len(p), nil
}
