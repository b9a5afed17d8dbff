package connector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/egress"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
)

// pretendNet has one public site. Every other address leads to the inside
// server, so a broken guard is seen there, and no packet leaves loopback.
type pretendNet struct{ public, inside *httptest.Server }

const publicAddress = "203.0.113.10"

func (pretendNet) Resolve(_ context.Context, name string) ([]netip.Addr, error) {
	address, found := map[string]string{"shop.test": publicAddress, "intranet.test": "10.0.0.7", "localhost": "127.0.0.1"}[name]
	if !found {
		return nil, errors.New("no such host")
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

func (n pretendNet) Dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	server := n.inside
	if to.Addr().String() == publicAddress {
		server = n.public
	}
	return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
}

func (pretendNet) Own() []netip.Addr { return nil }

// probes tries each kind of request on each host, and lists what got through.
const probes = `<title>Shop</title><body><script>
const hosts = %s;
const kinds = {
  fetch: (host) => fetch("http://" + host + "/x", {mode: "no-cors"}),
  image: (host) => new Promise((ok, no) => Object.assign(new Image(), {onload: ok, onerror: no, src: "http://" + host + "/x.svg"})),
  socket: (host) => new Promise((ok, no) => Object.assign(new WebSocket("ws://" + host + "/ws"), {onopen: ok, onerror: no})),
};
async function gather() {
  const peer = new RTCPeerConnection({iceServers: [{urls: "stun:%s"}]});
  peer.createDataChannel("d");
  let found = 0;
  const ended = new Promise((ok) => peer.onicecandidate = (event) => event.candidate ? found++ : ok());
  await peer.setLocalDescription();
  await ended;
  return found;
}
(async () => {
  const passed = [];
  for (const host of hosts) for (const kind in kinds) await kinds[kind](host).then(() => passed.push(kind + "@" + host), () => {});
  document.body.append("Passed: " + passed.join(" ") + "; candidates: " + await gather());
})();
</script>`

func TestBrowserStaysOnThePublicInternet(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]harness.Kind{"shell": harness.Shell, "full": harness.Full} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testEgress(t, kind)
		})
	}
}

func testEgress(t *testing.T, kind harness.Kind) {
	var intrusions atomic.Int64
	inside := httptest.NewUnstartedServer(http.NotFoundHandler())
	inside.Config.ConnState = func(net.Conn, http.ConnState) { intrusions.Add(1) }
	inside.Start()
	defer inside.Close()
	stun, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer stun.Close()
	go func() {
		if _, _, err := stun.ReadFrom(make([]byte, 1500)); err == nil {
			intrusions.Add(1)
		}
	}()

	loopback := inside.Listener.Addr().String()
	closed := []string{loopback, strings.Replace(loopback, "127.0.0.1", "localhost", 1), "intranet.test"}
	hosts, err := json.Marshal(append([]string{"shop.test"}, closed...))
	must(t, err)
	public := httptest.NewServer(shop(fmt.Sprintf(probes, hosts, stun.LocalAddr())))
	defer public.Close()
	tabs, expect := publicClient(t, kind, pretendNet{public, inside})

	expect("", "Shop", "browser_goto", `{"url":"http://shop.test/"}`)
	expect("", "", "browser_wait_for", `{"text":"Passed:","timeoutMs":60000}`)
	expect("", "Passed: fetch@shop.test image@shop.test socket@shop.test; candidates: 0", "browser_take_snapshot", `{}`)
	for _, host := range closed {
		expect(fault.Permission, "public internet", "browser_goto", `{"url":"http://`+host+`/"}`)
		expect(fault.Permission, "public internet", "browser_goto", `{"url":"http://shop.test/away?to=`+host+`"}`)
	}
	expect(fault.Permission, "public internet", "browser_goto", `{"url":"https://intranet.test/"}`)
	expect(fault.Navigation, "", "browser_goto", `{"url":"http://unknown.test/"}`)
	if kind == harness.Shell {
		expect("", "Open daily", "web_fetch", `{"url":"http://shop.test/hours"}`)
		expect(fault.Permission, "public internet", "web_fetch", `{"url":"http://shop.test/away?to=`+loopback+`"}`)
		expectNoWayRound(expect)
		expect("", "download was cancelled", "browser_expect_event",
			`{"eventType":"download","timeoutMs":60000,"afterAction":{"toolName":"browser_goto","args":{"url":"http://shop.test/prices.zip"}}}`)
		if _, _, err := tabs.News().OpenDownload(t.Context(), "dl-1"); !fault.Is(err, fault.Navigation) {
			t.Errorf("the download ended with %v", err)
		}
	}
	if n := intrusions.Load(); n > 0 {
		t.Errorf("the inside servers saw %d events", n)
	}
}

func expectNoWayRound(expect expectation) {
	expect("", "Open daily", "browser_goto", `{"url":"http://shop.test/hours"}`)
	expect("", "", "browser_screenshot", `{"path":""}`)
	expect("", "", "browser_visual_snapshot", `{}`)
	for _, refused := range [][2]string{
		{"browser_evaluate", `{"expression":"1"}`},
		{"browser.get_cookies", `{}`},
		{"browser_execute", `{"code":"1"}`},
		{"browser_launch", `{}`},
		{"files_list_dir", `{"path":"output"}`},
		{"browser_screenshot", `{"filePath":"output/a.png"}`},
		{"browser_fill_form", `{"fields":[{"label":"Password","secret":"KEY"}]}`},
		{"web_fetch", `{"url":"http://shop.test/hours","session":"work"}`},
		{"web_fetch", `{"url":"file:///output/a.html"}`},
		{"browser_navigate", `{"url":"file:///output/a.html"}`},
		{"browser_expect_event", `{"eventType":"request","afterAction":{"toolName":"browser_goto","args":{"url":"file:///output/a.html"}}}`},
	} {
		expect(fault.Permission, "public connector", refused[0], refused[1])
	}
}

func shop(home string) http.Handler {
	mux := http.NewServeMux()
	serve := func(path, kind, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, body)
		})
	}
	serve("/", "text/html", home)
	serve("/hours", "text/html", "<title>Hours</title><p>Open daily from nine to five.")
	serve("/prices.zip", "application/zip", "PK")
	serve("/x.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`)
	mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+r.FormValue("to")+"/", http.StatusFound)
	})
	mux.HandleFunc("/ws", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	return mux
}

// An expectation makes a call, which must end with code (none for success) and say text.
type expectation func(code fault.Code, text, tool, args string)

// publicClient builds the call path in this process, since the binary has no way to take a pretend network.
func publicClient(t *testing.T, kind harness.Kind, network egress.Network) (*browser.Client, expectation) {
	proxy, err := egress.Start(network)
	must(t, err)
	t.Cleanup(proxy.Close)
	policy, err := security.New(security.Config{Workspace: t.TempDir(), NoFiles: true})
	must(t, err)
	catalog, err := tools.Catalog(call.Selection{Toolsets: []string{call.AllSet}, Public: tools.Public()})
	must(t, err)
	launching := launch.Config{Options: launch.Options{
		Headless: true, Executable: harness.ProxiedBrowser(t, kind),
		// With a broken guard, WebRTC would otherwise announce itself by multicast.
		Args: proxy.Flags([]string{"--disable-features=WebRtcHideLocalIpsWithMdns"}),
	}}
	host := browser.NewClient(browser.Config{Policy: policy, Launch: launching})
	t.Cleanup(host.Close)
	fetching := pool.New(pool.Config{Policy: policy, Launch: launching})
	t.Cleanup(fetching.Close)
	tabs := host.Guest(4)
	t.Cleanup(tabs.Close)
	client := call.NewClient(call.Config{Catalog: catalog, Policy: policy, Browser: tabs, Pool: fetching.Shared(), Settings: call.Settings{Evaluate: call.Evaluate{ScriptGate: security.ScriptGate{Enabled: true}}}})
	t.Cleanup(client.Close)

	return tabs, func(code fault.Code, text, tool, args string) {
		t.Helper()
		reply := client.Call(t.Context(), call.Request{Tool: tool, Args: []byte(args)})
		var got fault.Code
		if reply.Err != nil {
			got = fault.From(reply.Err).Code
		}
		if got != code || !strings.Contains(reply.JSON+reply.Text, text) {
			t.Errorf("%s %s: want %q and %q, got %s\n%s", tool, args, code, text, reply.JSON, reply.Text)
		}
	}
}
