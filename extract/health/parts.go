package health

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// parts are the telling elements of a page. Those in the site's frame are not counted.
type parts struct {
	interstitial string // the vendor of a challenge that replaces or covers a page
	captcha      string // the vendor of a visible widget, which may also guard an ordinary form
	parker       string // a parking service that the page loads from
	paywallBox   bool
	media        bool

	fields        int // that take text
	passwords     int
	modalPassword bool
	newPassword   bool
	identifier    bool // a field for a user name or mail address
	oneTimeCode   bool
	card          bool // a field for a card, a bank account or an amount
}

// trace is what a vendor leaves in a page: ids and classes, and parts of addresses.
type trace struct{ vendor, names, addresses string }

var interstitials = [...]trace{
	{
		"Cloudflare", "cf-challenge-running challenge-running challenge-error-text cf-browser-verification cf-please-wait",
		"__cf_chl_ /orchestrate/chl_page/",
	},
	{"DataDome", "", "captcha-delivery.com/captcha captcha-delivery.com/interstitial ct.captcha-delivery.com/"},
	{"PerimeterX", "px-captcha px-captcha-modal px-captcha-wrapper", "captcha.px-cdn.net/"},
	{"Akamai", "sec-if-cpt-container sec-cpt-if sec-bc-tile-container", "/_sec/cp_challenge/"},
	{"Imperva", "", "_incapsula_resource?cwudnsai _incapsula_resource?swudnsai"},
	{"Amazon", "", "/errors/validatecaptcha"},
	{"Anubis", "anubis_challenge", ""},
	{"DDoS-Guard", "ddg-captcha ddg-l10n-title", ""},
}

var captchas = [...]trace{
	{"reCAPTCHA", "g-recaptcha", "/recaptcha/api2/anchor /recaptcha/enterprise/anchor"},
	{"hCaptcha", "h-captcha", "hcaptcha.com/captcha/"},
	{"Turnstile", "cf-turnstile", "challenges.cloudflare.com/cdn-cgi/"},
	{"Arkose", "funcaptcha", "arkoselabs.com/fc/"},
	{"GeeTest", "geetest_holder geetest_captcha", ""},
	{"AWS WAF", "amzn-captcha-modal", ""},
}

const parkingHosts = "sedoparking.com parkingcrew.net bodis.com parklogic.com above.com parkingpage.namecheap.com"

func vendorAt(traces []trace, address string) string {
	for _, t := range traces {
		for part := range strings.FieldsSeq(t.addresses) {
			if strings.Contains(address, part) {
				return t.vendor
			}
		}
	}
	return ""
}

func (p *parts) note(n *html.Node, in place, names naming) {
	p.media = p.media || isMedia(n)
	address := strings.ToLower(dom.Attr(n, "src") + dom.Attr(n, "action"))
	isField := n.Data == "input" || n.Data == "textarea"
	isTelling := isField || address != "" || names != naming{}
	if !isTelling || in.frame || in.quoted || among("h1 h2 h3 h4 h5 h6 a img", n.Data) { // a heading's id repeats its words
		return
	}
	p.interstitial = cmp.Or(names.interstitial, vendorAt(interstitials[:], address), p.interstitial)
	invisible := dom.Attr(n, "data-size") == "invisible" || strings.Contains(address, "invisible") || among("button input script", n.Data)
	if !invisible {
		p.captcha = cmp.Or(names.captcha, vendorAt(captchas[:], address), p.captcha)
	}
	p.parker = cmp.Or(hostAmong(parkingHosts, parseURL(address)), p.parker)
	p.paywallBox = p.paywallBox || names.paywall && !among("html body article main", n.Data)
	if isField {
		p.noteField(n, in)
	}
}

func isMedia(n *html.Node) bool {
	switch n.Data {
	case "img", "svg", "video", "audio", "canvas", "iframe", "frame", "embed", "object", "input", "textarea", "select", "button":
		return true
	}
	return false
}

func namesPaywall(name string) bool {
	if prefix, _, _ := strings.Cut(name, "-"); among("tag category topic no non has", prefix) {
		return false
	}
	return strings.Contains(name, "paywall") ||
		among("regwall tp-modal piano-offer subscriber-only subscription-required gh-post-upgrade-cta", name)
}

func (p *parts) noteField(n *html.Node, in place) {
	kind, purpose := strings.ToLower(dom.Attr(n, "type")), dom.Attr(n, "autocomplete")
	name := strings.ToLower(dom.Attr(n, "name"))
	if kind != "" && !among("text email tel number password url", kind) || strings.Contains(name, "captcha") {
		return
	}
	p.fields++
	switch {
	case strings.Contains(purpose, "cc-") || among("card cardnumber card_number card-number cvc cvv iban amount", name):
		p.card = true
	case purpose == "one-time-code" || among("otp totp otc mfa_code", name):
		p.oneTimeCode = true
	case kind == "password":
		p.passwords++
		p.modalPassword = p.modalPassword || in.modal
		p.newPassword = p.newPassword || purpose == "new-password"
	case kind == "email" || strings.Contains(purpose, "username") || among("email user username login loginfmt identifier", name):
		p.identifier = true
	}
}
