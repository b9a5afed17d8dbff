package oauth

import (
	"strings"
	"testing"
)

func TestAnApplicationSignsInThroughItsOwnScheme(t *testing.T) {
	for _, address := range []string{
		"cursor://anysphere.cursor-mcp/oauth/callback", "com.example.app:/oauth2redirect", "vscode-insiders://chat.example/back",
	} {
		w := newWorld(t)
		w.client = w.register(`{"redirect_uris":["` + address + `"]}`).field("client_id")
		page := w.authorize("redirect_uri", address)
		scheme, _, _ := strings.Cut(address, ":")
		w.expect(page, 200, "<dd>The application on this device that opens "+scheme+": links</dd>")
		if policy := page.header.Get("Content-Security-Policy"); strings.Contains(policy, "form-action") {
			t.Errorf("%q would stop the redirects that follow the form", policy)
		}
		w.expect(w.authorize("redirect_uri", address+"/other"), 400, "redirect_uri")

		back := w.send(w.send(w.consent(page, "allow").location(), "").location(), "")
		if !strings.HasPrefix(back.location(), address+"?code=") {
			t.Fatalf("%s: sent back to %q", address, back.location())
		}
		w.expectAccess(w.redeem(back.code(), "redirect_uri", address), true)
	}
}

func TestNoSchemeOfABrowserIsARedirect(t *testing.T) {
	w := newWorld(t)
	for _, address := range []string{
		"javascript://callback/%0aalert(1)", "JavaScript://callback", "vbscript://x", "data://text/html,x", "data:text/html,x",
		"blob:https://chat.example/1", "file:///tmp/x", "about://blank", "view-source://chat.example/", "chrome-extension://abc/",
		"web+mail://x", "microsoft-edge:https://chat.example/", "ftp://chat.example/", "wss://chat.example/", "mailto:a@chat.example",
		"//chat.example/back", "/back", "cursor://me@callback", "cursor://callback#x",
	} {
		w.expect(w.register(`{"redirect_uris":["`+address+`"]}`), 400, "invalid_redirect_uri")
	}
}
