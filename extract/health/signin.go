package health

import (
	"net/url"
	"regexp"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// SignInControls says which of "sign in" and "sign out" a page offers, which hints at who is looking.
type SignInControls struct{ In, Out bool }

// SignInControlsOf reads the links and buttons of a rendered document, which may be nil.
func SignInControlsOf(doc *html.Node) (offered SignInControls) {
	if doc == nil {
		return offered
	}
	in := regexp.MustCompile(`(?i)^((log|sign)[ -]?(in|on)|anmelden|se connecter|connexion|` +
		`iniciar sesión|accedi|войти|ログイン|登录)$`)
	out := regexp.MustCompile(`(?i)(^|/)((log|sign)[ _-]?(out|off)|` +
		`abmelden|se déconnecter|déconnexion|cerrar sesión|esci|выйти|ログアウト|退出登录)($|[/?.])`)
	for _, control := range goquery.NewDocumentFromNode(doc).Find("a,button,form,[role=button],[role=menuitem]").EachIter() {
		label := control.AttrOr("action", "")
		if !control.Is("form") {
			label = dom.Squeeze(control.Text())
		}
		offered.In = offered.In || in.MatchString(label)
		offered.Out = offered.Out || out.MatchString(label) || out.MatchString(control.AttrOr("href", ""))
	}
	return offered
}

// IsSignInAddress reports whether an address is, by its name, a step of signing in.
func IsSignInAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && isLoginAddress(parsed)
}
