package view

import (
	"os"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	red = iota
	green
	blue
)

// placed puts an element's middle at the shares of the viewport that --x and --y give in hundredths.
const placed = `<style>[style] { position: fixed; left: calc(var(--x) * 1vw - 4vw); top: calc(var(--y) * 1vh - 3vh); width: 8vw; height: 6vh }</style>`

func TestAPersonSignsInForTheAgentOfAnMCPClient(t *testing.T) {
	t.Parallel()
	const password = "Tr0ub4dor"
	home := harness.Options{Home: t.TempDir()}
	agent := harness.Start(t, harness.Options{Home: home.Home, Args: []string{"--debug", "--cdp-log"}})
	p, site := newPerson(t), harness.NewSite(t)

	_, said := skiff(t, home, 1, "view")
	says(t, said, "nothing to watch")

	inbox := site.Page(`<body bgcolor="#00ff00"><h1>Inbox</h1><p>Three new letters`)
	agent.Goto(site.PageAt("/login", placed+`<title>Sign in &lt;img src=x></title><body bgcolor="#ff0000"><h1>Sign in</h1>
		<form onsubmit="location = '`+inbox+`'; return false" oninput="report(event.target.name, event.target.value)">
		<input name="email" aria-label="Email" style="--x:80;--y:20"><input name="word" aria-label="Password" type="password" style="--x:80;--y:40">
		<button style="--x:80;--y:60">Sign in</button></form>`))
	link := linkPattern.FindString(agent.MustFail(fault.Timeout, "browser_wait_for_human", nil).Says("within 15s", "no window").JSON)
	if printed, _ := skiff(t, home, 0, "view"); printed != link {
		t.Fatalf("skiff view printed %q, and the agent was given %q", printed, link)
	}
	agent.MustFail(fault.Permission, "browser_goto", args{"url": link})

	p.Goto(site.Page(`<input aria-label="Note" value="zoë@example.org">`))
	p.Click(p.Find("Note", "textbox"))
	p.Press("ControlOrMeta+a", "ControlOrMeta+c")
	p.Goto(link)
	p.sees(red)
	p.reads("Sign in <img src=x>")
	p.reads("nobody passed the wall")
	p.clickAt(0.8, 0.2)
	p.Press("ControlOrMeta+v")
	site.Expect("email", "zoë@example.org")
	p.Press("Tab")
	p.MustCall("browser_type", args{"text": password + "x"})
	p.Press("Backspace")
	site.Expect("word", password)
	passed := make(chan *harness.Reply, 1)
	go func() {
		reply, _ := agent.Try(t.Context(), "browser_wait_for_human", nil)
		passed <- reply
	}()
	p.Press("Enter")
	reply := <-passed
	if reply == nil {
		t.Fatal("the wait had no reply")
	}
	reply.Says("Three new letters")
	p.sees(green)

	path, _ := skiff(t, home, 0, "logfile")
	logged, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	says(t, string(logged), "Input.insertText", "Input.dispatchKeyEvent")
	for _, secret := range []string{password, "zoë@", "KeyT", link[len(link)-32:]} {
		if strings.Contains(string(logged)+agent.Stderr(), secret) {
			t.Errorf("a log holds %q", secret)
		}
	}

	skiff(t, home, 0, "view", "--revoke")
	p.reads("This link was revoked")
	p.MustCall("browser_reload", nil)
	p.reads("no longer valid")
	fresh, _ := skiff(t, home, 0, "view")
	p.Goto(fresh)
	p.sees(green)
	agent.Stop()
	p.reads("Disconnected")
}

func TestTheViewFollowsTabsAndPassesScrollingAndDialogs(t *testing.T) {
	t.Parallel()
	home := harness.Options{Home: t.TempDir(), Browser: harness.Full}
	agent, p, site := harness.Start(t, home), newPerson(t), harness.NewSite(t)
	const closing = `<button style="--x:50;--y:50" onclick="window.close()">Allow</button>`
	inner := site.Page(placed + `<body bgcolor="#0000ff">` + closing)
	popup := site.Page(placed + `<body bgcolor="#00ff00"><button style="--x:80;--y:80" onclick="window.open('` + inner + `')">More</button>` + closing)
	agent.Goto(site.Page(placed + `<body bgcolor="#ff0000" onwheel="report('wheel', self.turned = (self.turned ?? 0) + event.deltaY)"
		onscroll="report('scrolled', scrollY > 0)"><hr size="1000"><hr size="1000">
		<select aria-label="Size" style="--x:50;--y:20" onchange="report('size', value)"><option>S<option>M<option>L<option>XL</select>
		<button style="--x:20;--y:80" onclick="report('answer', prompt('<b>Code?</b>'))">Ask</button>
		<button style="--x:80;--y:80" onclick="window.open('` + popup + `')">Open</button>`))
	link, _ := skiff(t, home, 0, "view")
	p.Goto(link)
	p.sees(red)
	p.turnWheel(70) // while only watching

	p.clickAt(0.5, 0.2)
	p.Await("XL", "option")
	p.Press("x", "ArrowUp", "Enter")
	site.Expect("size", "L")
	p.Press("Space")
	p.Click(p.Await("M", "option"))
	site.Expect("size", "M")

	p.clickAt(0.2, 0.8)
	p.reads("<b>Code?</b>")
	p.MustCall("browser_reload", nil) // a viewer who comes during a dialog gets no picture, but can answer
	p.Fill(p.Await("Answer", "textbox"), "481516")
	p.Click(p.Find("OK", "button"))
	site.Expect("answer", "481516")
	agent.MustCall("browser_list_dialogs", args{"includeHandled": true}).Omits(`"481516"`)
	p.sees(red)

	p.clickAt(0.8, 0.8)
	p.sees(green)
	p.clickAt(0.8, 0.8)
	p.sees(blue)
	p.clickAt(0.5, 0.5)
	p.sees(green) // the opener, and not the agent's tab
	p.clickAt(0.5, 0.5)
	p.sees(red)

	p.clickAt(0.3, 0.5)
	p.turnWheel(300)
	site.Expect("wheel", "300")
	site.Expect("scrolled", "true")

	// A phone shrinks a page that is not made for it, so the picture's pixels are not the page's.
	agent.MustCall("browser_new_page", nil)
	agent.MustCall("browser_resize", args{"device": "iPhone 15"})
	agent.Goto(site.Page(placed + `<body bgcolor="#0000ff"><button style="--x:85;--y:85" onclick="report('phone', event.isTrusted)">Go</button>`))
	p.sees(blue)
	p.clickAt(0.85, 0.85)
	site.Expect("phone", "true")

	agent.MustCall("browser_close", nil)
	p.reads("not working in any tab")
}
