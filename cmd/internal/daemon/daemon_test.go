package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/tools/call"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(home string, env map[string]string, args ...string) *config.Config {
	c, _, err := config.Load(append(args, "--home", home), func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	})
	return must(c, err)
}

// recorder is a backend that is busy until it is told otherwise.
type recorder struct {
	Backend
	done   atomic.Bool
	asked  chan struct{}
	closed atomic.Bool
}

func (r *recorder) Place() (workspace, url string) { return "", "" }
func (r *recorder) Close()                         { r.closed.Store(true) }

func (r *recorder) Call(_ context.Context, request call.Request) call.Reply {
	return call.Reply{Text: request.Tool}
}

func (r *recorder) Busy() bool {
	select {
	case r.asked <- struct{}{}:
	default:
	}
	return !r.done.Load()
}

func TestOngoingWorkHoldsOffTheIdleExit(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("too-long-for-a-socket", 6))
	backend, ended := &recorder{asked: make(chan struct{})}, make(chan error, 1)
	orders := must(json.Marshal(config.Values{"home": home, "idle-exit-ms": "1"}))
	go func() {
		ended <- Serve(t.Context(), "film", strings.NewReader(string(orders)), io.Discard, func(*config.Config) (Backend, error) { return backend, nil })
	}()
	for range 5 { // each is an idle time that has passed
		select {
		case <-backend.asked:
		case err := <-ended:
			t.Fatalf("it ended while busy: %v", err)
		}
	}
	session := must(Named(home, "Film"))
	if status := must(session.Status(t.Context())); status == nil || !status.Busy {
		t.Fatalf("the status is %+v", status)
	}
	if reply := must(Client{Process: session, Config: load(home, nil)}.Call(t.Context(), call.Request{Tool: "echo"})); reply.Text != "echo" {
		t.Errorf("the reply is %+v", reply)
	}
	socket := must(session.socket())
	if mode := must(os.Stat(filepath.Dir(socket))).Mode().Perm(); mode != 0o700 && runtime.GOOS != "windows" {
		t.Errorf("the socket's folder has mode %o", mode)
	}

	backend.done.Store(true)
	if err := <-ended; err != nil || !backend.closed.Load() {
		t.Errorf("it ended with %v; closed: %t", err, backend.closed.Load())
	}
	if _, err := os.Stat(socket); err == nil {
		t.Error("the socket is left")
	}
}

func TestOnlyAGivenSettingThatDiffersIsRefused(t *testing.T) {
	home := t.TempDir()
	started := load(home, map[string]string{"MCP_HEADLESS": "1", "MCP_STEALTH": "1"}, "--headless=false", "--proxy", "ada:hunter2@proxy.example:1")
	running := Status{Settings: started.Values(), Flags: started.Flagged()}
	for _, c := range []struct {
		env     map[string]string
		args    []string
		refused string
	}{
		{},
		{env: map[string]string{"MCP_HEADLESS": "1", "MCP_STEALTH": "yes"}},
		{args: []string{"--stealth", "--read-only=false"}},
		{args: []string{"--headless"}, refused: "--headless"},
		{args: []string{"--proxy", "ada:hunter3@proxy.example:1"}, refused: "--proxy"},
		{env: map[string]string{"SKIFF_BLOCK_ORIGINS": "a.example"}, refused: "--block-origins"},
	} {
		err := Client{Config: load(home, c.env, c.args...)}.checkSettings(running)
		if (err != nil) != (c.refused != "") || err != nil && (!strings.Contains(err.Error(), c.refused) || strings.Contains(err.Error(), "hunter")) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestKeptDefinitions(t *testing.T) {
	home := t.TempDir()
	session := must(Named(home, "shop"))
	fixture := string(must(os.ReadFile("testdata/session-v1.json")))
	read := func(content string) (definition, error) {
		if err := cmp.Or(privateFolder(session.dir), os.WriteFile(session.path(definitionFile), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
		return session.kept()
	}
	for _, content := range []string{fixture, "\ufeff" + fixture + "\r\n"} {
		kept := must(read(content))
		if c := load(home, nil, kept.Flags.Args()...); kept.Dir != "/home/ada/shop" || !c.ReadOnly || c.BlockOrigins[0] != "ads.example" {
			t.Errorf("got %+v", kept)
		}
	}
	for _, content := range []string{"", fixture[:30], strings.Replace(fixture, ":1,", ":2,", 1)} {
		if _, err := read(content); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

func TestNamesStayInTheFolder(t *testing.T) {
	for _, name := range []string{"", "..", "a/b", `a\b`, "a.sock", "a b", "-s", "é", strings.Repeat("a", longestName+1)} {
		if _, err := Named("home", name); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q gave %v", name, err)
		}
	}
}
