package export

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const password = "plum-Tree-77"

// orderPage forges what steps it can whenever the person strikes Escape.
const orderPage = `<title>Order</title>
<table><tr><td>Kettle<td><button onclick="report('removed', 'kettle'); this.closest('tr').remove()">Remove</button>
<tr><td>Teapot<td><button onclick="report('removed', 'teapot'); this.closest('tr').remove()">Remove</button></table>
<button onclick="report('note', prompt('Note?'))">Add note</button>
<button ondblclick="report('twice', 'yes')">Twice</button>
<iframe title=Payment src="OTHER/card"></iframe><div id=host></div><a href=/terms target=_blank>Terms</a>
<input id=forged aria-label=Forged><input type=checkbox id=trap aria-label=Trap>
<form method=post action=/order>
<label>Size <select name=size><option>Small<option>Medium<option>Large</select></label>
<label><input type=checkbox name=gift> Gift wrap</label>
<label>Name <input name=name></label><label>Password <input name=pass type=password></label><button>Order</button></form>
<script>
const root = host.attachShadow({mode: 'closed'});
root.innerHTML = '<input aria-label=Coupon>';
root.firstChild.oninput = (e) => report('coupon', e.target.value);
onkeyup = (e) => {
  if (e.key !== 'Escape') return;
  trap.click();
  forged.focus();
  document.execCommand('insertText', false, 'forged');
  forged.dispatchEvent(new PointerEvent('pointerdown', {bubbles: true}));
  forged.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}));
  report('binding', typeof skiffDeed);
};
</script>`

const recorded = `version: 1
name: order
baseUrl: ORIGIN
steps:
  - goto: /start
  - click: {role: link, name: Shop}
  - click: {role: button, name: Remove, row: Teapot}
  - click: {role: button, name: Add note}
  - accept:
    value: ring twice
  - click: {role: button, name: Twice}
    double: true
  - press: Escape
    on: {role: button, name: Twice}
  - fill: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "4242"
  - fill: {role: textbox, name: Coupon}
    value: TEA
  - click: {role: link, name: Terms}
  - switch: 2
  - click: {role: button, name: Agree}
  - switch: 1
  - select: {role: combobox, name: Size}
    values: [Large]
  - check: {role: checkbox, name: Gift wrap}
  - fill: {role: textbox, name: Name}
    value: Ada
  - press: Tab
    on: {role: textbox, name: Name}
  - fill: {role: textbox, name: Password}
    secret: PASSWORD
  - press: Enter
    on: {role: textbox, name: Password}
  - goto: /bye
  - reload
`

// A recorder is skiff record, attached to a browser in which a second skiff plays the person.
type recorder struct {
	t      *testing.T
	cmd    *exec.Cmd
	log    string
	person *harness.Skiff
}

func startRecorder(t *testing.T, address string) recorder {
	t.Helper()
	attach := []string{"--cdp-endpoint", harness.StartChrome(t, harness.Shell).Endpoint}
	r := recorder{t: t, log: filepath.Join(t.TempDir(), "log")}
	r.cmd = harness.Command(t, harness.Options{Args: append([]string{"record", address, "--name", "order"}, attach...)})
	log, err := os.Create(r.log)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	r.cmd.Stdout, r.cmd.Stderr = log, log
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = r.cmd.Process.Kill()
		if t.Failed() {
			t.Log(r.said())
		}
	})
	r.await("goto " + address)
	r.person = harness.Start(t, harness.Options{Args: attach})
	r.turnTo(address)
	return r
}

func (r recorder) said() string {
	data, _ := os.ReadFile(r.log)
	return string(data)
}

func (r recorder) await(text string) {
	r.t.Helper()
	harness.Eventually(r.t, "the recorder to say "+text, func() bool { return strings.Contains(r.said(), text) })
}

// turnTo selects the person's tab at address, and returns its id.
func (r recorder) turnTo(address string) (id int) {
	r.t.Helper()
	r.person.MustCall("browser_list_pages", nil)
	harness.Eventually(r.t, "a tab at "+address, func() bool {
		for _, tab := range r.person.Tabs() {
			if tab.URL == address {
				id = tab.PageID
			}
		}
		return id != 0
	})
	r.person.MustCall("browser_select_page", args{"pageId": id})
	return id
}

// saved waits for the recorder to end, and returns its file.
func (r recorder) saved() string {
	r.t.Helper()
	r.await("Saved ")
	if err := r.cmd.Wait(); err != nil {
		r.t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(r.cmd.Dir, "flows", "order.yaml"))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func TestARecordingReplays(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	start := site.PageAt("/start", `<a href=/nowhere onpointerup="location = '/shop'" onclick="return false">Shop</a>`)
	shop := site.PageAt("/shop", strings.ReplaceAll(orderPage, "OTHER", site.OtherOrigin))
	terms := site.PageAt("/terms", `<button onclick="report('agreed', 'yes')">Agree</button>`)
	site.PageAt("/card", `<label>Card <input></label>`)
	bye := site.PageAt("/bye", `<p>Goodbye`)
	var orders atomic.Int32
	site.Handle("/order", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("size") == "Large" && r.FormValue("gift") == "on" && r.FormValue("name") == "Ada" && r.FormValue("pass") == password {
			orders.Add(1)
		}
		http.Redirect(w, r, "/start", http.StatusSeeOther)
	})

	r := startRecorder(t, start)
	p := r.person
	p.Click(p.Await("Shop", "link"))
	p.Await("Card", "textbox")
	p.Click(p.Snapshot().Outline().All("Remove", "button")[1])
	p.Click(p.Find("Add note", "button"))
	p.MustCall("browser_handle_dialog", args{"action": "accept", "promptText": "ring twice"})
	p.MustCall("browser_click", p.Find("Twice", "button").Args(args{"double": true}))
	p.Press("Escape")
	site.Expect("binding", "undefined")
	p.Click(p.Find("Card", "textbox"))
	p.Press("4", "2", "4", "2")
	r.await(`fill textbox "Card" in iframe "Payment"`) // so it has read the page, closed root and all
	p.Type(p.Find("Coupon", "textbox"), "TEA")
	p.Click(p.Find("Terms", "link"))
	r.turnTo(terms)
	p.Click(p.Await("Agree", "button"))
	r.turnTo(shop)
	for range 2 {
		p.MustCall("browser_press", p.Find("Size", "combobox").Args(args{"key": "ArrowDown"}))
	}
	p.Click(p.Find("Gift wrap", "checkbox"))
	p.Click(p.Find("Name", "textbox"))
	p.Press("A", "d", "x", "Backspace", "a", "Tab")
	p.MustCall("browser_type", args{"text": password})
	p.Press("Enter")
	p.Await("Shop", "link")
	p.Goto(bye)
	p.MustCall("browser_reload", nil)
	r.await("reload")
	if err := r.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}

	if got, want := r.saved(), strings.ReplaceAll(recorded, "ORIGIN", site.Origin); got != want {
		t.Fatalf("the flow is\n%s\nwant\n%s", got, want)
	}
	if said := r.said(); strings.Contains(said, password) || !strings.Contains(said, "SKIFF_SECRET_PASSWORD") {
		t.Error("the recorder must name the secret, and not its value")
	}
	replay := harness.Command(t, harness.Options{Args: []string{"test", "--timeout", "30s"}, Workspace: r.cmd.Dir, Env: []string{"SKIFF_SECRET_PASSWORD=" + password}})
	if out, err := replay.CombinedOutput(); err != nil || orders.Load() != 2 {
		t.Fatalf("the replay ended with %v and %d orders in all:\n%s", err, orders.Load(), out)
	}
	site.Expect("removed", "teapot")

	again := harness.Command(t, harness.Options{Args: []string{"record", start, "--name", "order"}, Workspace: r.cmd.Dir})
	if out, err := again.CombinedOutput(); err == nil || !strings.Contains(string(out), "--overwrite") {
		t.Errorf("recording over a flow ended with %v:\n%s", err, out)
	}
}

func TestClosingTheWindowSavesAndTellsWhatIsMissing(t *testing.T) {
	t.Parallel()
	start := harness.NewSite(t).Page(`<button>Same</button><button>Same</button><p draggable=true>Card<p style="margin-top: 80px" ondragover="event.preventDefault()" ondrop="this.append(' (1)')">Bin<div data-testid=spot>Plain words</div>`)
	r := startRecorder(t, start)
	p := r.person
	p.Click(p.Snapshot().Outline().All("Same", "button")[1])
	p.MustCall("browser_click", args{"text": "Plain words"})
	p.MustCall("browser_drag", args{"text": "Card", "toText": "Bin"})
	r.await("a drag")
	p.MustCall("browser_close_page", args{"pageId": r.turnTo(start)})

	if got := r.saved(); !strings.HasSuffix(got, "  - click: {testId: spot}\n") || strings.Contains(got, "Same") {
		t.Errorf("the flow is\n%s", got)
	}
	r.await(`Not recorded after step 1: click on button "Same"`)
	r.await(`Not recorded after step 2: a drag`)
}
