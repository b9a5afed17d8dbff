package auth

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// tabApp is a site that sets no cookie, and keeps its sign-in in sessionStorage.
const tabApp = `<title>Shop</title><main></main><script>
const main = document.querySelector('main');
main.innerHTML = sessionStorage.token
  ? '<h1>Your orders</h1><p>One kettle is on its way to you.</p>'
  : '<h1>Sign in</h1><form>` + accountField + passwordField + `<button>Sign in</button></form>';
onsubmit = (event) => { event.preventDefault(); sessionStorage.token = 'made-up'; location.reload(); };
</script>`

func TestASavedSessionKeepsASignInInSessionStorage(t *testing.T) {
	t.Parallel()
	s, site := start(t, harness.Options{}), &shop{Site: harness.NewSite(t)}
	app := site.PageAt("/app", tabApp)
	site.bind(t, s)
	s.MustCall("session_login", site.login("/app"))
	s.MustCall("web_fetch", args{"url": app, "session": "shop"}).Says("One kettle")
	s.MustCall("browser_launch", args{"headless": true, "session": "shop"})
	s.Goto(app).Says("Your orders")
}
