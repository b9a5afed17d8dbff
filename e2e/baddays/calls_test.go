package baddays

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// pipe is a client that writes JSON-RPC itself, to choose the order of its messages.
type pipe struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Scanner
	id  int

	cancelled map[int]bool
}

type rpcMessage struct {
	ID     int    `json:"id"`
	Method string `json:"method"`
	Params struct {
		Token    int     `json:"progressToken"`
		Progress float64 `json:"progress"`
	} `json:"params"`
	Result struct {
		IsError bool `json:"isError"`
	} `json:"result"`

	line string
}

func startPipe(t *testing.T) *pipe {
	t.Helper()
	cmd := harness.Command(t, harness.Options{})
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	hung := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		defer hung.Stop()
		_ = in.Close()
		_, _ = io.Copy(io.Discard, out)
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	})
	p := &pipe{t: t, in: in, out: bufio.NewScanner(out), id: 1, cancelled: map[int]bool{}}
	p.write(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"e2e","version":"1"}}`)
	p.reply(1)
	p.write(`"method":"notifications/initialized"`)
	return p
}

func (p *pipe) write(format string, args ...any) {
	_, _ = fmt.Fprintf(p.in, `{"jsonrpc":"2.0",`+format+"}\n", args...) // the next read fails too
}

// send starts a call and returns its id, which is also its progress token.
func (p *pipe) send(tool string, args harness.Args) int {
	encoded, _ := json.Marshal(args)
	p.id++
	p.write(`"id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":%[1]d}}`, p.id, tool, encoded)
	return p.id
}

func (p *pipe) next() rpcMessage {
	p.t.Helper()
	var message rpcMessage
	if !p.out.Scan() || json.Unmarshal(p.out.Bytes(), &message) != nil {
		p.t.Fatalf("skiff stopped answering: %s", p.out.Text())
	}
	message.line = p.out.Text()
	if p.cancelled[message.ID] {
		p.t.Fatalf("a cancelled call was answered: %s", message.line)
	}
	return message
}

func (p *pipe) reply(id int) rpcMessage {
	p.t.Helper()
	for {
		if message := p.next(); message.ID == id {
			return message
		}
	}
}

func (p *pipe) mustCall(tool string, args harness.Args) string {
	p.t.Helper()
	reply := p.reply(p.send(tool, args))
	if reply.Result.IsError {
		p.t.Fatalf("%s: %s", tool, reply.line)
	}
	return reply.line
}

func (p *pipe) cancel(id int) {
	p.write(`"method":"notifications/cancelled","params":{"requestId":%d}`, id)
	p.cancelled[id] = true
}

func TestTwentyCallsAtOnceKeepTheirOrder(t *testing.T) {
	t.Parallel()
	p, site := startPipe(t), harness.NewSite(t)
	page := site.Page(`<script>
		for (let n = 0; n < 10; n++) document.write('<button>Key ' + n + '</button>');
		let order = '';
		onclick = e => report(query.get('tab'), order += e.target.textContent.at(-1));
	</script>`)
	p.mustCall("browser_goto", harness.Args{"url": page + "?tab=first"})
	p.mustCall("browser_new_page", nil)
	p.mustCall("browser_goto", harness.Args{"url": page + "?tab=second"})
	for n := range 20 {
		p.send("browser_click", harness.Args{"pageId": 1 + n%2, "text": fmt.Sprint("Key ", n/2)})
	}
	for answered := 0; answered < 20; {
		if message := p.next(); message.Result.IsError {
			t.Fatal(message.line)
		} else if message.ID != 0 {
			answered++
		}
	}
	site.Expect("first", "0123456789")
	site.Expect("second", "0123456789")
}

func TestLongCallsSendProgress(t *testing.T) {
	t.Parallel()
	p := startPipe(t)
	running := p.send("browser_wait_for", harness.Args{"text": "Never", "timeoutMs": 300_000})
	queued := p.send("browser_take_snapshot", nil)
	beats, last := map[int]int{}, map[int]float64{}
	for beats[running] < 2 || beats[queued] < 2 {
		message := p.next()
		token := message.Params.Token
		if message.Method != "notifications/progress" || message.Params.Progress <= last[token] {
			t.Fatalf("want rising progress, got %s", message.line)
		}
		beats[token], last[token] = beats[token]+1, message.Params.Progress
	}
	p.cancel(running)
	p.reply(queued)
}

// Each cancelled call would otherwise hold the tab for longer than the test may take.
func TestACancelledCallFreesItsTab(t *testing.T) {
	t.Parallel()
	p, site := startPipe(t), harness.NewSite(t)
	asked := make(chan struct{}, 8)
	slow := site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	})
	awaitRequest := func() {
		harness.Eventually(t, "the request", func() bool { return len(asked) > 0 })
		<-asked
	}
	p.mustCall("browser_goto", harness.Args{"url": site.Page(`<a href="/slow">Onward</a><button>Pay</button>
		<p onpointerdown="report('button', 'down'); for (const until = Date.now() + 1500; Date.now() < until;);">Card</p><p>Bin</p>
		<script>watch($('button')); onpointerup = () => report('button', 'up')</script>`)})

	for tool, args := range map[string]harness.Args{
		"browser_goto":  {"url": slow, "timeoutMs": 300_000},
		"browser_click": {"text": "Onward", "timeoutMs": 120_000},
	} {
		id := p.send(tool, args)
		awaitRequest()
		p.cancel(id)
		if page := p.mustCall("browser_take_snapshot", nil); !strings.Contains(page, "Onward") {
			t.Fatalf("after cancelling %s: %s", tool, page)
		}
	}

	drag := p.send("browser_drag", harness.Args{"text": "Card", "toText": "Bin"})
	site.Expect("button", "down")
	p.cancel(drag)
	site.Expect("button", "up")
	p.mustCall("browser_click", harness.Args{"text": "Pay"})
	site.Expect("clicked", "Pay")
}
