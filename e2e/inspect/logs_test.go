package inspect

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheConsoleShowsWhatObjectsHoldAndOnlyThePagesFrames(t *testing.T) {
	v := begin(t, harness.Options{})
	v.Goto(v.Page(`<script>
		const order = {count: 1, lines: [{name: 'Chard', faults: ['sold out']}], get total() { report('getter', 'ran'); }};
		order.self = order;
		console.log(order);
		order.count = 2;
		console.log(new Map([['k', new Set([{at: new Date(0)}])]]), {big: Array(1e6).fill(7)});
		console.log(new Proxy({state: {open: true}}, {}));
		Promise.reject({api: {errors: ['no such shelf']}});
		for (let i = 0; i < 80; i++) console.debug('tick');
		setTimeout(function late() { throw new Error('in a timer'); });
		requestAnimationFrame(() => console.error(new Error('in a frame')));
		const tick = setInterval(() => { clearInterval(tick); console.warn(new Error('in an interval').stack); }, 1);
		setTimeout(() => document.createElement('br').attachShadow({mode: 'open'}));
		document.head.append(Object.assign(document.createElement('script'), {text: 'console.info(new Error("unnamed").stack)'}));
	</script>`))
	for _, text := range []string{"in a timer", "in a frame", "in an interval", "attachShadow", "no such shelf"} {
		v.await(text, "browser_list_console_messages", args{"level": "warning"}).Omits("<anonymous>", "unrelatedToAction", "Chard")
	}
	v.console(args{"query": "unnamed"}).Says("<anonymous>:1:14")
	v.console(args{"level": "error"}).Says("at late (").Omits("in an interval")

	var texts []string
	for _, m := range harness.Field[[]console.Message](v.console(args{"level": "info", "query": "{"}), "messages") {
		texts = append(texts, m.Text)
	}
	want := []string{
		`{count: 1, lines: [{name: "Chard", faults: ["sold out"]}], total: accessor, self: (circular)}`,
		`Map {"k" => Set {{at: 1970-01-01T00:00:00.000Z}}} {big: [` + strings.Repeat("7, ", 30) + `...]}`,
		`{state: {open: true}}`,
		`Uncaught (in promise) {api: {errors: ["no such shelf"]}}`,
	}
	if !slices.Equal(texts, want) {
		t.Errorf("got %q, want %q", texts, want)
	}
	v.console(args{"query": "SOLD OUT"}).Says(`"count":1`, `"nestedReadLater":true`)
	v.ExpectNo(v.Skiff, "getter")
}

func (v visit) requests(a args) (paths []string) {
	v.t.Helper()
	for _, r := range harness.Field[[]network.Request](v.MustCall("browser_list_network_requests", a), "requests") {
		if _, name, ok := strings.Cut(r.URL, "name="); ok {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// stream returns the one request whose address holds part.
func (v visit) stream(part string, a args) *harness.Reply {
	v.t.Helper()
	listed := v.MustCall("browser_list_network_requests", args{"urlContains": part})
	a["requestId"] = harness.Field[[]network.Request](listed, "requests")[0].ID
	return v.MustCall("browser_get_network_request", a)
}

func TestRequestsAreFilteredAndStreamsKeepTheirMessages(t *testing.T) {
	v := begin(t, harness.Options{})
	v.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			var kind websocket.MessageType
			var data []byte
			if kind, data, err = conn.Read(r.Context()); err == nil {
				err = conn.Write(r.Context(), kind, data)
			}
		}
	})
	v.Handle("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: price\ndata: 3 crowns\ndata: a packet\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	v.Goto(v.Page(`<button onclick="flood()">Flood</button><script>
		const connect = (path) => new WebSocket('ws://' + location.host + path);
		const heard = (from, event) => new Promise((resolve) => from.addEventListener(event, resolve));
		const live = connect('/socket?name=live');
		Promise.all([
			heard(live, 'open').then(() => { live.send(new Uint8Array([0, 255])); return heard(live, 'message'); })
				.then(() => { live.send('{"token":"hunter2","watch":"bulbs"}'); return heard(live, 'message'); }),
			heard(connect('/status?code=403&name=refused'), 'close'),
			heard(new EventSource('/events?name=source'), 'price'),
			fetch('/events?name=fetched').then((r) => r.body.getReader().read()),
			fetch('/status?code=404&name=missing'),
			fetch('/status?code=500&name=broken', {method: 'POST'}),
		]).then(() => report('ready', 'yes'));
		async function flood() {
			await Promise.all(Array.from({length: 300}, () => fetch(URL.createObjectURL(new Blob()))));
			live.onmessage = ({data}) => data.startsWith('499') && report('flooded', 'yes');
			for (let i = 0; i < 500; i++) live.send(i + 'x'.repeat(5000));
		}
	</script>`))
	v.Expect("ready", "yes")
	for want, filter := range map[string]args{
		"missing":                {"status": 404},
		"broken":                 {"status": "5XX", "method": "post"},
		"broken missing refused": {"status": "failed"},
		"live refused":           {"type": "websocket"},
		"fetched source":         {"type": "EventSource"},
		"broken fetched missing": {"type": "xhr"},
	} {
		if got := strings.Join(v.requests(filter), " "); got != want {
			t.Errorf("%v lists %q, not %q", filter, got, want)
		}
	}
	v.MustFail(fault.InvalidArgument, "browser_list_network_requests", args{"status": "broken"}).Says("4xx")
	v.MustFail(fault.InvalidArgument, "browser_list_network_requests", args{"type": "css"}).Says("stylesheet")

	v.stream("live", args{}).Says(`"status":101`, "sent: (2 bytes, not text)", `got: {\"token\":\"[masked]\",\"watch\":\"bulbs\"}`).Omits("hunter2")
	v.stream("live", args{"showSecrets": true}).Says("hunter2")
	v.stream("refused", args{}).Says("403")
	v.stream("source", args{}).Says(`price: 3 crowns\\na packet`)
	for range 2 {
		v.stream("fetched", args{"includeBody": true}).Says("data: 3 crowns")
	}

	// A socket outlasts the requests that came after it, and keeps only its latest messages.
	v.Click(v.Find("Flood", "button"))
	v.Expect("flooded", "yes")
	v.Snapshot() // its answer follows the last event, which the report may overtake
	v.stream("live", args{}).Says(`"messages":1004`, "(904 earlier messages are no longer held)", "x...", `"nextOffset"`)
}
