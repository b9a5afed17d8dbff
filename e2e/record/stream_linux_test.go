package record

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const key = "hush-1234"

// receiver is an ffmpeg that takes one stream on loopback and saves it.
type receiver struct {
	address, path string
	cmd           *exec.Cmd
	log           strings.Builder
}

func receive(t *testing.T) *receiver {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free, _ := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	r := &receiver{address: fmt.Sprintf("rtmp://%s/live/%s", free, key), path: filepath.Join(t.TempDir(), "live.flv")}
	r.cmd = exec.CommandContext(t.Context(), "ffmpeg", "-v", "warning", "-listen", "1", "-analyzeduration", "500000", "-fpsprobesize", "0",
		"-i", r.address, "-c", "copy", "-flush_packets", "1", r.path)
	r.cmd.Stderr = &r.log
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.cmd.Wait() })
	// It takes only one connection, so none can be spent on asking.
	harness.Eventually(t, "the receiver to listen", func() bool {
		sockets, _ := os.ReadFile("/proc/net/tcp")
		return strings.Contains(string(sockets), fmt.Sprintf(":%04X 00000000:0000 0A", free.Port))
	})
	return r
}

// commandLine runs commands in one home, and checks that none shows the key.
type commandLine struct {
	t       *testing.T
	options harness.Options
	stdin   string
}

func (c commandLine) try(args ...string) (string, int) {
	c.t.Helper()
	c.options.Args = args
	cmd := harness.Command(c.t, c.options)
	cmd.Stdin = strings.NewReader(c.stdin)
	output, _ := cmd.CombinedOutput()
	if strings.Contains(string(output), key) {
		c.t.Errorf("skiff %s shows the key: %s", args[0], output)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func (c commandLine) expect(status int, text string, args ...string) string {
	c.t.Helper()
	output, got := c.try(args...)
	if got != status || !strings.Contains(output, text) {
		c.t.Fatalf("skiff %v: status %d and %q, want %d and %q", args, got, output, status, text)
	}
	return output
}

func TestAStreamOutlivesItsCommand(t *testing.T) {
	t.Parallel()
	site, first := harness.NewSite(t), receive(t)
	skiff := commandLine{t: t, options: harness.Options{
		Home: t.TempDir(), Workspace: t.TempDir(), Env: []string{"MCP_EXECUTABLE_PATH=" + harness.Browser(t, harness.Shell)},
	}}
	t.Cleanup(func() { skiff.try("session", "close") })
	skiff.expect(1, "no tab", "stream", "start", "--rtmp", first.address)
	skiff.expect(2, "--rtmp", "stream", "start", first.address)

	skiff.expect(0, "", "resize", "--width", "320", "--height", "240")
	skiff.expect(0, "", "goto", site.Page(filled("red")))
	skiff.stdin = first.address + "\r\n"
	asked := time.Now()
	skiff.expect(0, "is live on rtmp://127.0.0.1", "stream", "start", "--rtmp", "-", "--fps", "10")
	began := time.Now()
	skiff.expect(2, "already", "stream", "start", "--rtmp", first.address)
	skiff.expect(0, `"state":"busy"`, "session", "list", "--json") // which holds off the idle exit

	// A recording joins the tab's screencast while the page is still, and leaves it running.
	skiff.expect(0, "", "record-start", "--path", "too.webm")
	skiff.expect(0, "stopped", "record-stop")
	expectColours(t, filepath.Join(skiff.options.Workspace, "too.webm"), "red")
	skiff.expect(0, "", "goto", site.Page(filled("blue")))
	awaitColour(t, first.path, "blue")

	least := time.Since(began)
	skiff.expect(0, "it was stopped", "stream", "stop")
	most := time.Since(asked)
	if err := first.cmd.Wait(); err != nil || strings.Contains(first.log.String(), "Unexpected stream") {
		t.Errorf("the receiver: %v: %s", err, &first.log)
	}
	expectColours(t, first.path, "red", "blue")
	expectTrueTime(t, first.path, least, most)
	if got := probe(t, first.path, "stream=codec_name"); !strings.Contains(got, "h264") || !strings.Contains(got, "aac") {
		t.Errorf("the stream holds %s", got)
	}
	skiff.expect(1, "no stream", "stream", "status")

	// Neither a server that goes away nor one that refuses brings the key out.
	second := receive(t)
	skiff.expect(0, "is live", "stream", "start", "--rtmp", second.address)
	_ = second.cmd.Process.Kill()
	harness.Eventually(t, "the stream to fail", func() bool {
		var stream status
		output, code := skiff.try("stream", "status", "--json")
		return json.Unmarshal([]byte(output), &stream) == nil && stream.State == "failed" && code == 1
	})
	skiff.expect(1, "Check the address", "stream", "start", "--rtmp", hangUp(t))

	_ = filepath.WalkDir(skiff.options.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), key) {
				t.Errorf("%s holds the key", path)
			}
		}
		return nil
	})
}

// hangUp returns the address of a server that closes each connection at once.
func hangUp(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return fmt.Sprintf("rtmp://%s/live/%s", listener.Addr(), key)
}
