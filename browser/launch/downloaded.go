package launch

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// DownloadedChannel is the channel of the browser that "skiff install browser" fetches.
const DownloadedChannel = "chrome-for-testing"

// A Version of Chrome is four numbers, such as 140.0.7339.80.
type Version string

// Numbers returns the four numbers, or nil if v is no version.
func (v Version) Numbers() (numbers []uint64) {
	for part := range strings.SplitSeq(string(v), ".") {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	if len(numbers) != 4 {
		return nil
	}
	return numbers
}

// DownloadedDir returns the folder that holds a folder for each downloaded version.
// Like any installed browser, they serve every SKIFF_HOME.
func DownloadedDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "skiff", DownloadedChannel), err
}

// DownloadedProgram returns the path of the browser in the folder of one version.
func DownloadedProgram(folder string) string {
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(folder, "Google Chrome for Testing.app", "Contents", "MacOS", "Google Chrome for Testing")
	case "windows":
		return filepath.Join(folder, "chrome.exe")
	}
	return filepath.Join(folder, "chrome")
}

// downloaded returns the paths of the downloaded browsers, newest first.
func downloaded() (paths []string) {
	dir, err := DownloadedDir()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	numbers := func(e os.DirEntry) []uint64 { return Version(e.Name()).Numbers() }
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return slices.Compare(numbers(b), numbers(a)) })
	for _, entry := range entries {
		if numbers(entry) != nil {
			paths = append(paths, DownloadedProgram(filepath.Join(dir, entry.Name())))
		}
	}
	return paths
}
