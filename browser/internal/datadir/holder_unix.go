//go:build unix

package datadir

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// readLock returns the process that Chrome's lock names, and whether it is on this machine.
func readLock(dir string) (pid int, local bool) {
	owner, _ := os.Readlink(filepath.Join(dir, "SingletonLock"))
	host, _ := os.Hostname()
	return parseLock(owner, host, runtime.GOOS)
}

// parseLock reads "host-pid". A Mac takes its name from each network that it joins, so there, as for Chrome, any name is its own.
func parseLock(owner, host, goos string) (pid int, local bool) {
	dash := strings.LastIndexByte(owner, '-')
	if dash < 0 {
		return 0, false
	}
	pid, _ = strconv.Atoi(owner[dash+1:])
	return pid, owner[:dash] == host || goos == "darwin"
}

// held decides as Chrome does. A lock that a crash left behind has a socket that no longer answers.
func held(ctx context.Context, dir string) bool {
	pid, local := readLock(dir)
	return pid > 0 && (!local || answers(ctx, dir))
}

func answers(ctx context.Context, dir string) bool {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// End asks the browser that holds dir to quit, as its menu would, and waits
// until it has. It never forces one, since that could lose the profile's data.
func End(ctx context.Context, dir string) (pid int, err error) {
	pid, local := readLock(dir)
	switch {
	case pid <= 0:
		return 0, errors.New("no lock names its process")
	case !local:
		return 0, errors.New("it runs on another machine")
	case !answers(ctx, dir) || !hasFilesIn(ctx, pid, dir):
		// The number may have been reused, or the lock copied along with a profile.
		return 0, fmt.Errorf("process %d, which the lock names, is not a browser using that folder", pid)
	}
	// On SIGTERM, Chrome would skip most of its shutdown.
	if err := syscall.Kill(pid, syscall.SIGINT); err != nil {
		return 0, fmt.Errorf("process %d: %w", pid, err)
	}
	return pid, awaitExit(ctx, pid, func() bool { return hasFilesIn(ctx, pid, dir) || InUse(ctx, dir) })
}

func hasFilesIn(ctx context.Context, pid int, dir string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	return err == nil && slices.ContainsFunc(openFiles(ctx, pid), func(path string) bool { return strings.HasPrefix(path, dir+"/") })
}

func openFiles(ctx context.Context, pid int) (paths []string) {
	if runtime.GOOS != "linux" {
		listing, _ := exec.CommandContext(ctx, "lsof", "-Fn", "-p", strconv.Itoa(pid)).Output()
		return strings.Split(string(listing), "\nn")
	}
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, link := range links {
		if path, err := os.Readlink(link); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
