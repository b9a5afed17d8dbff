package visual

import (
	"html"
	"io"
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestClickAtSaysWhatItHit(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/inner", `<button onclick="this.textContent = 'Paid'" `+at(20, 20)+`>Pay</button>`)
	s.Goto(site.Page(`<body style="height:3000px">
		<button onclick="this.after('Saved')" ` + at(100, 100) + `><b>Save</b></button><button disabled ` + at(300, 100) + `>Send</button>
		<canvas aria-label="Map" onmouseup="report('press', event.button + 'x' + event.detail)" oncontextmenu="return false" ` + at(500, 100) + `></canvas>
		<button onclick="confirm('Sure?')" ` + at(700, 100) + `>Delete</button>
		<iframe src="` + site.OtherOrigin + `/inner" style="position:absolute;left:100px;top:2000px;border:0;transform:scale(2);transform-origin:0 0"></iframe>`))
	s.Await("Pay", "button")

	s.MustCall("browser_click_at", args{"x": 150, "y": 120}).Says(`"status":"clicked"`, `button \"Save\"`, `+ "Saved"`)
	s.MustCall("browser_click_at", args{"x": 350, "y": 120}).Says("is disabled")
	s.MustCall("browser_click_at", args{"x": 0, "y": 0}).Says(`"hit":"no element"`)
	s.MustCall("browser_click_at", args{"x": 550, "y": 120, "clickCount": 2}).Says("Map")
	site.Expect("press", "0x2")
	s.MustCall("browser_click_at", args{"x": 550.5, "y": 120, "button": "right"})
	site.Expect("press", "2x1")
	s.MustCall("browser_click_at", args{"x": 750, "y": 120}).Says("Sure?", "Delete")
	s.MustCall("browser_handle_dialog", nil)

	s.MustFail(fault.InvalidArgument, "browser_click_at", args{"x": 150, "y": 2000}).Says("1280x720", "browser_click_at_page")
	s.MustFail(fault.InvalidArgument, "browser_click_at", args{"x": -1, "y": 10})
	s.MustFail(fault.InvalidArgument, "browser_click_at", args{"x": 10})
	s.MustFail(fault.InvalidArgument, "browser_click_at_page", args{"x": 10, "y": 9000})
	s.MustCall("browser_click_at_page", args{"x": 330, "y": 2110}).Says(`button \"Pay\"`, `"Paid"`, `"viewportY":360`, `"activeFrameId":"f1"`)
}

func TestCompatEchoesCoordinatesAndStatus(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Args: []string{"--compat"}}), harness.NewSite(t)
	s.Goto(site.Page(`<p>Short</p>`))
	s.MustCall("browser.click_at_page", args{"x": 5, "y": 6}).Says(`"coordSpace":"page","x":5,"y":6,"viewportX":5,"viewportY":6`)
	s.MustCall("browser.scroll_by", args{"dy": 100}).Says(`"status":"scrolled"`, "Nothing moved")
}

func TestEmulationReachesFramesAndOutlastsNavigation(t *testing.T) {
	const probe = `<p></p><script>const show = () => { $('p').textContent = [name || 'top', matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
		/iPhone/.test(navigator.userAgent) ? 'phone' : 'computer', navigator.maxTouchPoints ? 'touch' : 'mouse'].join(' ') }; show(); setInterval(show, 20)</script>`
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	site.PageAt("/inner", probe)
	site.PageAt("/outer", forPhones+probe+`<iframe name="frame" src="`+site.OtherOrigin+`/inner"></iframe>
		<style>@media (min-width: 600px) { #menu { display: none } } @media (hover: none) { #hover { display: none } }</style>
		<button id="menu">Menu</button><button id="hover">Hover</button><hr size="1000">`)
	both := func(want string) {
		t.Helper()
		s.Await("top "+want, "")
		s.Await("frame "+want, "")
	}
	s.Goto(site.Origin + "/outer")
	s.MustCall("browser_resize", args{"width": 500, "height": 400}).Says(`"viewport":{"width":500,"height":400}`, `button "Menu"`)
	s.MustCall("browser_resize", args{"colorScheme": "dark"}).Says(`"width":500`)
	both("dark computer mouse")

	s.MustCall("browser_resize", args{"device": "iphone-8"}).Says(`"viewport":{"width":375,"height":667}`, `"deviceScaleFactor":2`, "Reload")
	s.Goto(site.OtherOrigin + "/inner")
	s.Goto(site.Origin + "/outer").Says("Menu").Omits("Hover")
	both("dark phone touch")
	s.MustCall("browser_screenshot", args{"fullPage": true})
	s.Snapshot().Says("top dark phone touch").Omits("Hover")

	s.MustCall("browser_resize", args{"device": "desktop", "colorScheme": "system"}).Says(`"viewport":{"width":1280,"height":720}`)
	s.MustCall("browser_reload", nil).Says("Hover").Omits("Menu")
	both("light computer mouse")

	s.MustFail(fault.InvalidArgument, "browser_resize", nil)
	s.MustFail(fault.InvalidArgument, "browser_resize", args{"width": 500}).Says("height")
	s.MustFail(fault.InvalidArgument, "browser_resize", args{"width": 50000, "height": 400})
	s.MustFail(fault.InvalidArgument, "browser_resize", args{"device": "Pixel 9"}).Says("Pixel 5")
}

func TestStealthReturnsAfterADevice(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Env: []string{"MCP_STEALTH=true"}}), harness.NewSite(t)
	echo := site.Handle("/agent", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, html.EscapeString(r.UserAgent()))
	})
	s.MustCall("browser_resize", args{"device": "iPhone 8"})
	s.Goto(echo).Says("iPhone")
	s.MustCall("browser_resize", args{"device": "desktop"})
	s.Goto(echo).Says("Chrome/").Omits("Headless", "iPhone")
}
