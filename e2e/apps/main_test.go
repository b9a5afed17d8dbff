//go:build apps

// Package apps does everyday jobs in applications that nobody wrote for skiff, and asks
// each application whether the job was done. scripts/test-apps installs them and runs it.
package apps

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const user, password = "tester", "Tide-table-4471"

// An app is one application, with a folder and a loopback port of its own.
type app struct {
	t           *testing.T
	dir, origin string
	port        int
}

func newApp(t *testing.T) *app {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	return &app{t: t, dir: t.TempDir(), origin: "http://" + address.String(), port: address.Port}
}

func (a *app) write(name, format string, args ...any) {
	a.t.Helper()
	if err := os.WriteFile(filepath.Join(a.dir, name), fmt.Appendf(nil, format, args...), 0o600); err != nil {
		a.t.Fatal(err)
	}
}

func (a *app) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.CommandContext(a.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = a.dir, append(os.Environ(), "HOME="+a.dir, "GITEA_WORK_DIR="+a.dir)
	return cmd
}

func (a *app) run(line string) {
	a.t.Helper()
	if output, err := a.command(line).CombinedOutput(); err != nil {
		a.t.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// serve starts the application, and returns once it answers at path.
func (a *app) serve(line, path string) {
	a.t.Helper()
	cmd := a.command(line)
	if err := cmd.Start(); err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { _ = cmd.Wait() })
	harness.Eventually(a.t, line+" to answer", func() bool { return a.call(http.MethodGet, path, "", new(any)) == nil })
}

// call uses the application's own API, which knows nothing of skiff.
func (a *app) call(method, path, body string, answer any) error {
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.origin+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(user, password)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

func (a *app) post(path, body string) {
	a.t.Helper()
	if err := a.call(http.MethodPost, path, body, new(any)); err != nil {
		a.t.Fatal(err)
	}
}

// holds waits until the JSON at path, as far as T has it, is want.
func holds[T any](a *app, path, want string) {
	a.t.Helper()
	harness.Eventually(a.t, path+" to hold "+want, func() bool {
		var got T
		return a.call(http.MethodGet, path, "", &got) == nil && fmt.Sprint(got) == want
	})
}

// open returns the outline of a page once it rests.
func open(s *harness.Skiff, url string) *harness.Reply {
	s.Goto(url)
	s.MustCall("browser_wait_for", harness.Args{"settled": true})
	return s.Snapshot()
}
