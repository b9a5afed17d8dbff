package access

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const seed = "twenty bytes of seed"

// isCurrentCode allows the step before, as sites do.
func isCurrentCode(code string) bool {
	for _, step := range []int64{time.Now().Unix() / 30, time.Now().Unix()/30 - 1} {
		mac := hmac.New(sha1.New, []byte(seed))
		mac.Write(binary.BigEndian.AppendUint64(nil, uint64(step)))
		sum := mac.Sum(nil)
		if code == fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[19]&15:])&0x7fffffff%1_000_000) {
			return true
		}
	}
	return false
}

func TestACodeSignsInAndTheSessionKeepsAllStorage(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--tools", "all"}}), harness.NewSite(t)
	const (
		codeForm = `<form method=post><label>Code <input name=code autocomplete=one-time-code></label><button>Verify</button></form>`
		database = `const opening = indexedDB.open('desk'); opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
			opening.onsuccess = () => { const keys = opening.result.transaction('keys', 'readwrite').objectStore('keys'); %s };`
	)
	desk := site.Handle("/desk", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch _, unknown := r.Cookie("in"); {
		case unknown == nil:
			fmt.Fprintf(w, `<h1>Front desk</h1><p id=kept></p><a href=/out>Sign out</a><script>`+database+`</script>`,
				`keys.get('k').onsuccess = (e) => { kept.textContent = 'Kept ' + e.target.result + ' and ' + sessionStorage.k }`)
		case isCurrentCode(r.PostFormValue("code")):
			http.SetCookie(w, &http.Cookie{Name: "in", Value: "1"})
			fmt.Fprintf(w, `<script>sessionStorage.k = 'slate';`+database+`</script>`,
				`keys.put('ledger', 'k').transaction.oncomplete = () => location.assign('/desk')`)
		case r.PostFormValue("password") == password || r.URL.RawQuery == "second":
			fmt.Fprint(w, codeForm)
		default:
			fmt.Fprint(w, `<form method=post><label>Password <input name=password type=password></label><button>Sign in</button></form>`)
		}
	})
	encoded := base32.StdEncoding.EncodeToString([]byte(seed))
	bind(t, s, "OTP", "otpauth://totp/Desk:ines?secret="+encoded+"&issuer=Desk", site.Origin, "totp")
	bind(t, s, "PASSWORD", password, site.Origin, "")

	field := s.Goto(site.OtherOrigin+"/desk?second").Find("Code", "textbox")
	s.MustFail(fault.Permission, "browser_fill", args{"uid": field.UID, "secret": "OTP"})
	s.Goto(site.Page("<p>Your seed is " + encoded)).Says("<secret:OTP>")
	s.MustCall("browser_fill", args{"uid": s.Goto(desk+"?second").Find("Code", "textbox").UID, "secret": "OTP", "submit": true})
	s.MustCall("browser_wait_for", args{"text": "Front desk"})

	passkeys, err := os.ReadFile("../../browser/storage/testdata/playwright-credentials.json")
	if err != nil {
		t.Fatal(err)
	}
	s.WriteFile("input/passkeys.json", strings.Replace(string(passkeys), "shop.example", "127.0.0.1", 1))
	s.MustCall("browser_import_storage_state", args{"path": "input/passkeys.json"})
	s.WriteFile("flows/code.yaml", "version: 1\nname: code\nsteps:\n  - goto: "+desk+"?second\n"+
		"  - fill: {role: textbox, name: Code}\n    secret: OTP\n    submit: true\n  - assert: page\n    text: Front desk\n")
	s.MustCall("flow_run", args{"name": "code"})
	s.MustCall("session_login", args{"name": "desk", "url": desk, "credKeys": []string{"PASSWORD", "OTP"}})
	s.MustCall("web_fetch", args{"url": desk, "session": "desk"}).Says("Kept ledger and slate")
	s.MustCall("browser_close", nil)
	s.MustCall("browser_launch", args{"url": desk, "session": "desk"})
	s.MustCall("browser_wait_for", args{"text": "Kept ledger and slate"})
	s.MustCall("browser_passkey", nil).Says(`"passkeysFor":["127.0.0.1"]`)
}
