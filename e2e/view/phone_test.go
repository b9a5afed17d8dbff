package view

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// touch puts fingers at those points or moves them there. With none, it lifts all.
func (p person) touch(kind string, fingers ...args) {
	p.tb.Helper()
	for id, finger := range fingers {
		finger["id"] = id
	}
	p.input("dispatchTouchEvent", args{"type": kind, "touchPoints": append([]args{}, fingers...)})
}

func (p person) tap(point args) {
	p.tb.Helper()
	p.touch("touchStart", point)
	p.touch("touchEnd")
}

func (p person) tapOn(selector string) {
	p.tb.Helper()
	b := p.boxOf(selector)
	p.tap(args{"x": b.X + b.Width/2, "y": b.Y + b.Height/2})
}

func (p person) swipe(from, to args) {
	p.tb.Helper()
	p.touch("touchStart", from)
	p.touch("touchMove", to)
	p.touch("touchEnd")
}

// near waits for the page to report a number within a few pixels of want.
func near(tb testing.TB, site *harness.Site, key string, want float64) {
	tb.Helper()
	harness.Eventually(tb, key+" to be near "+strconv.Itoa(int(want)), func() bool {
		reported, _ := site.Reported(key)
		got, err := strconv.ParseFloat(reported, 64)
		return err == nil && math.Abs(got-want) < 4
	})
}

func TestAPersonSignsInFromAPhone(t *testing.T) {
	t.Parallel()
	home := harness.Options{Home: t.TempDir()}
	agent, p, site := harness.Start(t, home), newPerson(t), harness.NewSite(t)
	wrong := site.Page(`<body bgcolor="#00ff00" onload="report('loads', ++sessionStorage.loads)">`)
	framed := strings.Replace(site.Page(`<body style="margin:0"><select aria-label="Country" style="width:100vw;height:100vh"
		onchange="report('country', value)" onkeydown="report('stray', event.key)"><option>Chile<option hidden>Narnia
		<optgroup label="North"><option disabled>Greenland<option value="no">&lt;b>Norway</optgroup></select>`), site.Origin, site.OtherOrigin, 1)
	agent.Goto(site.PageAt("/login", placed+`<title>Sign in</title><script>sessionStorage.loads ??= 0</script>
		<body bgcolor="#ff0000" onscroll="report('scrolled', scrollY)" onmousedown="report('x', event.clientX); report('y', event.clientY)">
		<h1>Sign in</h1><hr size="1000"><hr size="1000"><form oninput="report(event.target.name, event.target.value)">
		<input name="user" aria-label="User" style="--x:20;--y:20"><input name="word" aria-label="Password" type="password" style="--x:20;--y:40">
		<input name="slider" type="range" value="0" style="--x:50;--y:90" onpointerdown="report('held', 'yes')"></form>
		<iframe src="`+framed+`" style="--x:80;--y:20"></iframe><a href="`+wrong+`" style="--x:80;--y:80">Terms</a>`))
	link, _ := skiff(t, home, 0, "view")
	p.MustCall("browser_resize", args{"device": "iPhone 14"})
	p.Goto(link)
	p.sees(red)
	whole := p.boxOf("canvas")
	size := harness.Field[struct{ Width, Height float64 }](agent.MustCall("browser_resize", args{"width": 1280, "height": 720}), "viewport")
	harness.Eventually(t, "the new picture", func() bool {
		whole = p.boxOf("canvas")
		return math.Abs(whole.Width/whole.Height-size.Width/size.Height) < 0.01
	})

	waited := make(chan *harness.Reply, 1)
	go func() {
		reply, _ := agent.Try(t.Context(), "browser_wait_for_human", args{"timeoutMs": 120_000})
		waited <- reply
	}()
	p.reads("The agent is waiting for you")
	p.reads("A sign-in wall")

	p.tap(p.at(0.2, 0.2))
	near(t, site, "x", 0.2*size.Width)
	near(t, site, "y", 0.2*size.Height)
	p.input("insertText", args{"text": "ada"})
	site.Expect("user", "ada")
	if now := p.boxOf("canvas"); now != whole {
		t.Errorf("the picture moved from %v to %v", whole, now)
	}
	p.input("imeSetComposition", args{"text": "lovelace", "selectionStart": 8, "selectionEnd": 8})
	p.tap(p.at(0.2, 0.4))
	p.input("insertText", args{"text": "pins"})
	p.input("dispatchKeyEvent", args{"type": "keyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229, "commands": []string{"deleteBackward"}})
	site.Expect("user", "adalovelace")
	site.Expect("word", "pin")

	p.tap(p.at(0.8, 0.2))
	p.reads("Greenland")
	p.Snapshot().Says(`listbox "Country"`, `"North"`, "<b>Norway").Omits("Narnia")
	p.tapOn("[role=group] [role=option]:enabled")
	site.Expect("country", "no")

	p.touch("touchStart", p.at(0.465, 0.9))
	site.Expect("held", "yes")
	p.touch("touchMove", p.at(0.7, 0.9))
	p.touch("touchEnd")
	site.Expect("slider", "100")

	p.swipe(p.at(0.5, 0.7), p.at(0.5, 0.2))
	near(t, site, "scrolled", size.Height/2)

	p.touch("touchStart", p.at(0.15, 0.4), p.at(0.25, 0.4))
	p.touch("touchMove", p.at(0.025, 0.4), p.at(0.375, 0.4))
	p.touch("touchEnd")
	enlarged := p.boxOf("canvas")
	if enlarged.Width < size.Width*0.9 {
		t.Errorf("after a pinch the picture is %v pixels wide", enlarged.Width)
	}
	p.swipe(p.at(0.2, 0.3), p.at(0.15, 0.3))
	if moved := enlarged.X - p.boxOf("canvas").X; math.Abs(moved-0.05*enlarged.Width) > 2 {
		t.Errorf("a swipe moved the enlarged picture by %v pixels", moved)
	}
	p.tap(p.at(0.22, 0.41))
	near(t, site, "x", 0.22*size.Width)
	near(t, site, "y", 0.41*size.Height)
	p.tapOn("#zoom")
	harness.Eventually(t, "the whole picture", func() bool { return p.boxOf("canvas") == whole })

	p.tap(p.at(0.8, 0.8))
	p.sees(green)
	site.Expect("loads", "1")
	p.tapOn("#reload")
	site.Expect("loads", "2")
	p.tapOn("#back")
	p.sees(red)
	site.ExpectNoneSoFar("stray")
	agent.Goto(site.Page(`<h1>Inbox</h1>`))
	if reply := <-waited; reply == nil || !reply.OK {
		t.Fatalf("the wait ended with %v", reply)
	}
	p.reads("You are watching")
}

func TestAWaitInAPopupEndsAtItsOpener(t *testing.T) {
	t.Parallel()
	home := harness.Options{Home: t.TempDir()}
	agent, p, site := harness.Start(t, home), newPerson(t), harness.NewSite(t)
	popup := site.PageAt("/login", placed+`<title>Sign in</title><body bgcolor="#00ff00"><h1>Sign in</h1>
		<input aria-label="Password" type="password"><button style="--x:50;--y:50" onclick="window.close()">Sign in</button>`)
	receipt := site.PageAt("/receipt", `<body bgcolor="#0000ff">`)
	agent.Goto(site.Page(placed + `<body bgcolor="#ff0000"><h1>Shop</h1><button onclick="window.open('` + popup + `')">Open</button>
		<form method="post" action="` + receipt + `"><button style="--x:50;--y:50">Order</button></form>`))
	agent.Click(agent.Find("Open", "button"))
	agent.MustCall("browser_new_page", nil)
	agent.Goto(site.Page(`<h1>Newer</h1>`))
	link, _ := skiff(t, home, 0, "view")
	p.Goto(link)
	waited := make(chan *harness.Reply, 1)
	go func() {
		reply, _ := agent.Try(t.Context(), "browser_wait_for_human", args{"pageId": 2})
		waited <- reply
	}()
	p.sees(green)
	p.clickAt(0.5, 0.5)
	reply := <-waited
	if reply == nil || !reply.OK {
		t.Fatalf("the wait ended with %v", reply)
	}
	reply.Says("Shop", "popup has closed")
	p.sees(red)

	p.clickAt(0.5, 0.5)
	p.sees(blue)
	p.Click(p.Find("Reload", "button"))
	p.reads("could send this page's form again")

	look[int](p, `() => {
		const { send } = WebSocket.prototype;
		WebSocket.prototype.send = function () { WebSocket.prototype.send = send; this.close(); self.dropped = this };
		return 0 }`)
	p.Click(p.Find("Back", "button")) // drops the connection instead
	harness.Eventually(t, "a new connection", func() bool {
		return look[bool](p, `dropped.readyState === WebSocket.CLOSED && document.querySelector('#status').innerText === 'Live'`)
	})
	p.Click(p.Find("Back", "button"))
	p.sees(red)
}
