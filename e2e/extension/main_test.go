// Package extension tests skiff in a user's browser, through the real extension.
package extension

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

//go:embed testdata/user.js
var userScript string

// A user has loaded the extension by hand. The browser's debugging port stands in for their eyes and hands.
type user struct {
	*harness.Chrome

	t *testing.T
}

func newUser(t *testing.T, e *harness.Extension, url string, flags ...string) user {
	t.Helper()
	profile := e.Profile(t)
	return user{harness.StartChromeIn(t, harness.Full, profile, "--load-extension="+e.Write(t, flags...), url), t}
}

type debugTarget struct{ ID, Type, URL, WebSocketDebuggerURL string }

// target waits for the extension's worker or popup, by its file.
func (u user) target(file string) (found debugTarget) {
	u.t.Helper()
	harness.Eventually(u.t, file, func() bool {
		response, err := http.Get(u.Endpoint + "/json/list")
		must(u.t, err)
		defer response.Body.Close()
		var targets []debugTarget
		must(u.t, json.NewDecoder(response.Body).Decode(&targets))
		at := slices.IndexFunc(targets, func(t debugTarget) bool { return strings.HasSuffix(t.URL, "/"+file) })
		if at >= 0 {
			found = targets[at]
		}
		return at >= 0
	})
	return found
}

// do runs a function of testdata/user.js in the service worker, and returns its result.
// The extension has to have connected: a worker that is debugged as it starts may never run.
func (u user) do(function, argument string) string {
	u.t.Helper()
	c := dial(u.t, u.target("worker.js").WebSocketDebuggerURL)
	defer c.close()
	quoted, _ := json.Marshal(argument)
	return c.evaluate(fmt.Sprintf("(() => { %s; return %s(%s) })()", strings.ReplaceAll(userScript, "export ", ""), function, quoted))
}

// evaluate returns the string that an expression gives, if any.
func (c client) evaluate(expression string) string {
	c.t.Helper()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	must(c.t, json.Unmarshal(c.call("", "Runtime.evaluate", harness.Args{"expression": expression, "awaitPromise": true}).Result, &answer))
	if answer.ExceptionDetails != nil {
		c.t.Fatalf("%s", answer.ExceptionDetails)
	}
	return answer.Result.Value
}

// sees waits until the tab at url looks as wanted.
func (u user) sees(url, want string) {
	u.t.Helper()
	var got string
	defer func() {
		if got != want {
			u.t.Logf("it is %q", got)
		}
	}()
	harness.Eventually(u.t, url+" to be "+want, func() bool {
		got = u.do("look", url)
		return got == want
	})
}

// A popup is the open popup of the extension's icon.
type popup struct{ client }

// openPopup clicks the icon in the tab at url.
func (u user) openPopup(url string) popup {
	u.t.Helper()
	u.do("clickIcon", url)
	p := popup{dial(u.t, u.target("popup.html").WebSocketDebuggerURL)}
	u.t.Cleanup(p.close)
	return p
}

// dismiss closes the popup, as any click in the tab below it would, and waits until it has gone.
func (p popup) dismiss() {
	p.t.Helper()
	p.evaluate("void setTimeout(close)")
	for {
		if _, _, err := p.socket.Read(p.t.Context()); err != nil {
			return
		}
	}
}

func (p popup) reads(text string) {
	p.t.Helper()
	harness.Eventually(p.t, "the popup to say "+text, func() bool { return strings.Contains(p.evaluate("document.body?.innerText"), text) })
}

// press waits for the button of that name, and works it with the keyboard.
func (p popup) press(name string) {
	p.t.Helper()
	focus := fmt.Sprintf(`[...document.querySelectorAll('button')].find((b) => (b.ariaLabel ?? b.innerText) === %q)?.focus();
		document.activeElement?.ariaLabel ?? document.activeElement?.innerText`, name)
	harness.Eventually(p.t, "the button "+name, func() bool { return p.evaluate(focus) == name })
	p.call("", "Input.dispatchKeyEvent", harness.Args{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13})
}

// A client speaks raw CDP, one command at a time.
type client struct {
	t      *testing.T
	socket *websocket.Conn
}

type answer struct {
	ID     int
	Result json.RawMessage
	Error  struct{ Code int }
}

func dial(t *testing.T, address string) client {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // the socket owns it
	must(t, err)
	return client{t, socket}
}

func (c client) close() { _ = c.socket.CloseNow() }

func (c client) call(session, method string, params harness.Args) (a answer) {
	c.t.Helper()
	command := harness.Args{"id": 1, "method": method}
	if params != nil {
		command["params"] = params
	}
	if session != "" {
		command["sessionId"] = session
	}
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	must(c.t, wsjson.Write(ctx, c.socket, command))
	for a.ID == 0 {
		must(c.t, wsjson.Read(ctx, c.socket, &a))
	}
	return a
}

// reach repeats browser_goto until the extension is there, however slow the machine.
func reach(t *testing.T, s *harness.Skiff, url string) {
	t.Helper()
	for range 5 {
		if s.Call("browser_goto", harness.Args{"url": url}).OK {
			return
		}
	}
	t.Fatal("the extension did not connect")
}

func expectTabs(t *testing.T, s *harness.Skiff, want ...string) {
	t.Helper()
	slices.Sort(want)
	harness.Eventually(t, fmt.Sprint("the tabs to be ", want), func() bool {
		var urls []string
		for _, tab := range s.Tabs() {
			urls = append(urls, tab.URL)
		}
		slices.Sort(urls)
		return slices.Equal(urls, want)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
