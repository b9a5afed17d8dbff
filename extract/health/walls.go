package health

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/extract/internal/jsonld"
)

// paywall needs a sign that text is withheld. That an article is sold is none: this visitor may have all of it.
func (s *survey) paywall() []string {
	if s.Status == http.StatusPaymentRequired {
		return s.status()
	}
	sold := slices.ContainsFunc(s.things, isSold)
	if s.prose >= ample && !sold && !s.paywallBox {
		return nil
	}
	var signs []string
	if sold {
		signs = append(signs, "marked isAccessibleForFree:false")
	}
	if s.paywallBox {
		signs = append(signs, "has a paywall element")
	}
	demand, proseBefore := s.says(paywallNotices)
	endsThere := s.prose-proseBefore < brief
	boxed := s.paywallBox && (endsThere || s.prose < ample)
	if demand != "" && (boxed || endsThere && (sold || s.prose < scant || s.prose < ample && s.offers(subscribeLabels))) {
		return append(because("the page says %q", demand), signs...)
	}
	if len(signs) == 0 || s.prose >= modest {
		return nil
	}
	if s.trailsOff {
		return append(signs, "the text breaks off")
	}
	if gate, _ := s.says(readOnNotices); gate != "" && s.offers(subscribeLabels) {
		return append(because("the page says %q", gate), signs...)
	}
	if s.offers(subscribeLabels) && (len(signs) == 2 || s.prose < brief) {
		return append(signs, "a short text and an offer to subscribe")
	}
	if sold && slices.ContainsFunc(s.things, s.isFarLonger) {
		return append(signs, "far shorter than its stated length")
	}
	return nil
}

func isSold(work jsonld.Thing) bool {
	return slices.ContainsFunc(append(work.At("hasPart").Items(), work), func(part jsonld.Thing) bool {
		return strings.HasSuffix(strings.ToLower(part.At("isAccessibleForFree").Text()), "false")
	})
}

// isFarLonger reports whether the page shows under half of what work says that it holds.
func (s *survey) isFarLonger(work jsonld.Thing) bool {
	const lettersPerWord = 4
	words, _ := strconv.Atoi(work.At("wordCount").Text())
	return max(words*lettersPerWord, sizeOf(work.At("articleBody").Text())) > 2*s.prose
}

func (s *survey) loginWall() []string {
	if s.hasStatus(http.StatusUnauthorized, http.StatusProxyAuthRequired) {
		return s.status()
	}
	if s.prose >= ample {
		return nil
	}
	var signs []string
	atLogin := isLoginAddress(s.at)
	if atLogin && s.redirected() && !isLoginAddress(s.asked) {
		signs = because("redirected to a sign-in address")
	}
	titled := s.headline(loginHeadlines) != "" || slices.ContainsFunc(s.headlines, loginOpenings.start)
	demand, proseBefore := s.says(loginNotices)
	if demand != "" && s.prose-proseBefore < brief {
		signs = append(signs, because("the page says %q", demand)...)
	}
	announced := titled || s.oneTimeCode && !s.takesPayment() || atLogin || len(signs) > 0
	switch way := s.wayIn(); {
	case s.prose >= modest && (!titled || way == ""):
		return nil
	case way != "" && announced && (s.passwords > 0 || s.under(brief)):
		return append(signs, way)
	case s.asksPassword() && (s.modalPassword || s.under(scant) && s.fields <= 2 && s.offers(loginLabels)):
		return append(signs, way)
	case len(signs) > 0 && (s.under(scant) || s.offers(loginLabels)):
		return signs
	}
	return nil
}

// asksPassword tells a sign-in form from one that registers or changes a password.
func (s *survey) asksPassword() bool {
	return s.passwords > 0 && (s.passwords == 1 && !s.newPassword && s.fields <= 3 || s.headline(loginHeadlines) != "")
}

// takesPayment tells a code that confirms a payment from one that signs in. A bank's sign-in may have "payment" in its title too.
func (s *survey) takesPayment() bool {
	headed := slices.ContainsFunc(s.headlines, func(headline string) bool { return paymentLabels.foundIn(headline) != "" })
	return s.card || (headed || s.offers(paymentLabels)) && !isLoginAddress(s.at) && !s.offers(loginLabels)
}

// wayIn names the means of signing in that the page's content offers, or returns "".
func (s *survey) wayIn() string {
	switch {
	case s.asksPassword():
		return "the content is a password form"
	case (s.oneTimeCode || s.fields > 0 && s.opensWith(codeNotices) != "") && !s.takesPayment():
		return "the page asks for a verification code"
	case s.identifier && s.fields == 1:
		return "the page asks for an account name"
	case s.offers(providerLabels):
		return "the page offers single sign-on"
	}
	return ""
}

func isLoginAddress(address *url.URL) bool {
	const routes = "login log-in logon signin sign-in sign_in sso saml saml2 authorize authwall " +
		"servicelogin wp-login 2fa mfa two-factor anmelden connexion"
	parts := strings.Split(address.Path, "/")
	if slices.ContainsFunc(parts, func(part string) bool { return among("docs help blog support wiki", part) }) {
		return false
	}
	host, _, _ := strings.Cut(address.Hostname(), ".")
	return among("login signin sso auth idp", host) || slices.ContainsFunc(parts, func(part string) bool { return among(routes, stem(part)) })
}
