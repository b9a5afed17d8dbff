package access

import (
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestNamedContextsKeepTheirOwnCookies(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	me := site.Page(`<h1></h1><script>if (location.search) document.cookie = 'who=' + location.search.slice(1);
		document.querySelector('h1').textContent = 'You are ' + (document.cookie.slice(4) || 'nobody')</script>`)
	open := func(url, context string) *harness.Reply {
		return s.MustCall("browser_new_page", args{"url": url, "context": context})
	}
	host := harness.Field[int](open(me+"?Ines", "host").Says("You are Ines"), "pageId")
	s.MustCall("browser_export_storage_state", args{"path": "output/host.json"})
	open(me, "guest").Says("You are nobody")
	s.Goto(me + "?Tomas")
	open(me, "").Says("You are nobody")
	open(me, "guest").Says("You are Tomas")
	s.MustCall("browser_list_pages", nil).Says(`"context":"host"`, `"context":"guest"`)

	s.Click(s.Goto(site.Page(`<a href="`+me+`" target=_blank>More</a>`)).Find("More", "link"))
	s.MustCall("browser_wait_for_popup", args{"select": true})
	s.MustCall("browser_wait_for", args{"text": "You are Tomas"})

	// An import replaces one context, and leaves the others their tabs.
	s.MustCall("browser_import_storage_state", args{"path": "output/host.json"})
	open(me, "guest").Says("You are Ines")
	s.MustCall("browser_select_page", args{"pageId": host}).Says("You are Ines")
	s.MustCall("browser_close_page", nil)
	s.Snapshot().Says("You are nobody")
	open(me, "host").Says("You are Ines")

	s.MustFail(fault.InvalidArgument, "browser_new_page", args{"context": "a\nb"})
	s.MustCall("browser_close", nil)
	open(me, "host").Says("You are nobody")
}

const passkeyPage = `<button id=make>Make</button><button id=use>Use</button><p id=said></p><script>
	const challenge = new Uint8Array(16), text = (buffer) => btoa(String.fromCharCode(...new Uint8Array(buffer)));
	const send = (body) => fetch('/passkey', {method: 'POST', body: JSON.stringify(body)}).then((r) => r.text());
	const show = (work) => work.catch((error) => error.name).then((answer) => { said.textContent = answer });
	const residentKey = location.search ? 'discouraged' : 'required';
	make.onclick = () => show(navigator.credentials.create({publicKey: {challenge, rp: {name: 'Desk'}, authenticatorSelection: {residentKey},
		user: {id: new Uint8Array([7]), name: 'ines', displayName: 'Ines'}, pubKeyCredParams: [{type: 'public-key', alg: -7}]}})
		.then((made) => { localStorage.id = text(made.rawId); return send({key: text(made.response.getPublicKey())}) }));
	const named = () => [{type: 'public-key', id: Uint8Array.from(atob(localStorage.id), (c) => c.charCodeAt())}];
	use.onclick = () => show(navigator.credentials.get({publicKey: {challenge, allowCredentials: location.search ? named() : []}})
		.then(({response: r}) => send({data: text(r.authenticatorData), client: text(r.clientDataJSON), signature: text(r.signature)})));
	</script>`

// relyingParty checks signatures, and refuses a count that does not rise.
func relyingParty() http.HandlerFunc {
	var mu sync.Mutex
	var key *ecdsa.PublicKey
	var count uint32
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var got struct{ Key, Data, Client, Signature []byte }
		_ = json.NewDecoder(r.Body).Decode(&got)
		if parsed, err := x509.ParsePKIXPublicKey(got.Key); err == nil {
			key, _ = parsed.(*ecdsa.PublicKey)
			count = 0
			fmt.Fprint(w, "Registered")
			return
		}
		client := sha256.Sum256(got.Client)
		signed := sha256.Sum256(slices.Concat(got.Data, client[:]))
		if now := binary.BigEndian.Uint32(got.Data[33:]); ecdsa.VerifyASN1(key, signed[:], got.Signature) && now > count {
			count = now
			fmt.Fprint(w, "Welcome")
		}
	}
}

func TestAPasskeyServesItsContextAndIsSaved(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Browser: harness.Full, Args: []string{"--tools", "default,auth"}})
	site := harness.NewSite(t)
	site.Handle("/passkey", relyingParty())
	site.PageAt("/account", passkeyPage)
	press := func(url, button, want string) {
		t.Helper()
		s.Click(s.Goto(url).Find(button, "button")).Omits("asked for a passkey")
		s.MustCall("browser_wait_for", args{"text": want})
	}
	account := site.OtherOrigin + "/account" // a passkey needs a host name
	s.Click(s.Goto(account).Find("Use", "button")).Says("browser_passkey")
	s.MustCall("browser_passkey", args{"enable": true})
	for _, url := range []string{account, account + "?named"} {
		s.MustCall("browser_select_page", args{"pageId": 1})
		press(url, "Make", "Registered")
		s.MustCall("browser_new_page", nil)
		press(url, "Use", "Welcome")
		s.MustCall("browser_select_page", args{"pageId": 1})
		press(url, "Use", "Welcome")
	}
	s.MustCall("browser_export_storage_state", args{"path": "output/state.json", "includeData": true}).Says(`"passkeys":2`).Omits("privateKey")
	var saved struct{ Credentials []struct{ PrivateKey string } }
	if err := json.Unmarshal(s.ReadFile("output/state.json"), &saved); err != nil || len(saved.Credentials) != 2 {
		t.Fatalf("the file has %d passkeys: %v", len(saved.Credentials), err)
	}
	s.MustCall("files_read_text", args{"path": "output/state.json"}).Says("localhost").Omits(saved.Credentials[0].PrivateKey)
	press(account+"?named", "Use", "Welcome") // the file's count is now behind

	s.MustCall("browser_new_page", args{"context": "stranger"})
	s.MustCall("browser_passkey", nil).Omits("localhost")
	s.MustCall("browser_import_storage_state", args{"path": "output/state.json"})
	press(account+"?named", "Use", "Welcome")
	s.MustCall("browser_passkey", args{"enable": false})
	s.Click(s.Find("Use", "button")).Says("asked for a passkey")
}
