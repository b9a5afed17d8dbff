//go:build unix

package chrome

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/browser/launch"
)

type entry struct {
	name    string
	mode    fs.FileMode
	content string
}

// archive returns a zip of a stand-in browser and of more.
func archive(t *testing.T, more ...entry) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range append(more, entry{launch.DownloadedProgram("chrome-" + Platform()), 0o755, "the program"}) {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode)
		file, err := w.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, e.content)
	}
	w.Close()
	return out.Bytes()
}

func bomb() []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "huge", UncompressedSize64: maxUnpackedSize + 1})
	w.Close()
	return out.Bytes()
}

// installFrom installs into dir from a mock, whose archive lacks its last missing bytes.
func installFrom(t *testing.T, dir, version string, zipped []byte, missing int) error {
	t.Helper()
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index" {
			fmt.Fprintf(w, `{"channels":{"Stable":{"version":%q,"downloads":{"chrome":[{"platform":%q,"url":"http://%s/zip"}]}}}}`, version, Platform(), r.Host)
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(zipped)+missing))
		_, _ = w.Write(zipped)
	}))
	defer mock.Close()
	release, err := Stable(t.Context(), mock.URL+"/index")
	if err != nil {
		return err
	}
	return release.Install(t.Context(), dir, func(_, _ int64) {})
}

func TestTheNewestDownloadIsFound(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	dir, _ := launch.DownloadedDir()
	link := entry{"chrome-" + Platform() + "/link", fs.ModeSymlink, launch.DownloadedProgram("")}
	for _, version := range []string{"100.0.0.1", "99.0.0.1"} {
		if err := installFrom(t, dir, version, archive(t, link), 0); err != nil {
			t.Fatal(err)
		}
	}
	newest := filepath.Join(dir, "100.0.0.1")
	if path, err := launch.Find(launch.Options{Channel: launch.DownloadedChannel}); path != launch.DownloadedProgram(newest) {
		t.Errorf("found %q, %v", path, err)
	}
	if content, err := os.ReadFile(filepath.Join(newest, "link")); string(content) != "the program" {
		t.Errorf("the link leads to %q, %v", content, err)
	}
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	good := archive(t)
	for _, c := range []struct {
		version string
		zipped  []byte
		missing int
		says    string
	}{
		{"../../1.1", good, 0, "not a list"},
		{"1.0.0.0", good, 1, "unexpected EOF"},
		{"1.0.0.0", good, maxArchiveSize, "larger than"},
		{"1.0.0.0", good[:len(good)/2], 0, "not a valid zip"},
		{"1.0.0.0", bytes.Replace(good, []byte("the program"), []byte("the prOgram"), 1), 0, "checksum"},
		{"1.0.0.0", bytes.ReplaceAll(good, []byte("chrome-"), []byte("others-")), 0, "no such file"},
		{"1.0.0.0", bomb(), 0, "holds more than"},
		{"1.0.0.0", archive(t, entry{"../../escaped", 0o644, ""}), 0, "leads out"},
		{"1.0.0.0", archive(t, entry{"up", fs.ModeSymlink, "../.."}, entry{"up/escaped", 0o644, ""}), 0, "leads out"},
		{"1.0.0.0", archive(t, entry{"pipe", fs.ModeNamedPipe, ""}), 0, "no file"},
	} {
		around := t.TempDir()
		err := installFrom(t, filepath.Join(around, "cache"), c.version, c.zipped, c.missing)
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
		_ = fs.WalkDir(os.DirFS(around), ".", func(path string, _ fs.DirEntry, _ error) error {
			if path != "." && path != "cache" && path != "cache/.lock" {
				t.Errorf("%q left %s", c.says, path)
			}
			return nil
		})
	}
}

func TestTheBarRedrawsOnlyOnATerminal(t *testing.T) {
	for terminal, wantLines := range map[bool]int{true: 1, false: 6} {
		var out strings.Builder
		bar := Bar{Out: &out, Terminal: terminal}
		for done := range int64(1000) {
			bar.Show((done+1)*1000, 1_000_000)
		}
		bar.End()
		if strings.Count(out.String(), "\n") != wantLines || !strings.HasSuffix(out.String(), "#] 100% of 1 MB\n") {
			t.Errorf("terminal %t:\n%s", terminal, &out)
		}
	}
}
