package view

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestNeitherSideIsToldWhatTheOtherTyped(t *testing.T) {
	t.Parallel()
	const password, note = "Heron-Quay-7741", "leave it with Marit"
	home := harness.Options{Home: t.TempDir()}
	agent, p, site := harness.Start(t, home), newPerson(t), harness.NewSite(t)
	agent.Goto(site.Page(placed + `<body bgcolor="#ff0000"><form method=post action=/report>
		<input name=note aria-label=Note oninput="echo.textContent = value"><p id=echo></p>
		<input name=pw aria-label=Word type=password style="--x:80;--y:40"><button>Sign in</button></form>`))
	agent.Fill(agent.Find("Note", "textbox"), note).Says(note)
	link, _ := skiff(t, home, 0, "view")
	p.Goto(link)
	p.sees(red)
	p.reads(`textbox "Note"`)
	agent.MustCall("browser_screenshot", args{"uid": agent.Find("Sign in", "button").UID})
	p.reads(`button "Sign in"`)
	if shown := look[string](p, "document.body.innerText"); strings.Contains(shown, note) || strings.Contains(shown, "ax-") {
		t.Errorf("the view shows a uid, or what the agent entered:\n%s", shown)
	}

	p.sees(red) // the picture of the button may have passed through the view
	p.clickAt(0.8, 0.4)
	p.MustCall("browser_type", args{"text": password, "submit": true})
	site.Expect("pw", password)
	posts := harness.Field[[]struct{ RequestID string }](agent.MustCall("browser_list_network_requests", args{"urlContains": "/report"}), "requests")
	agent.MustCall("browser_get_network_request", args{"requestId": posts[0].RequestID}).Says("pw=<typed:password>", "Marit").Omits(password)

	skiff(t, home, 0, "view", "--revoke")
	p.reads("This link was revoked")
	if left := look[int](p, "document.querySelectorAll('#calls li').length"); left != 0 {
		t.Errorf("%d calls stay on the screen", left)
	}
}
