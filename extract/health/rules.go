package health

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// challenge finds a test that the visitor is human, or a firewall's block page.
func (s *survey) challenge() []string {
	if s.interstitial != "" {
		return because("%s challenge on the page", s.interstitial)
	}
	if !s.under(modest) {
		return nil
	}
	if name := s.challengeHeader(); name != "" {
		return because("the %s header announces a challenge", name)
	}
	if strings.HasPrefix(s.at.Path, "/sorry/") && (s.captcha != "" || strings.Contains(s.at.Host, "google.")) {
		return because("Google's unusual-traffic page")
	}
	// Beside fields to fill in, a captcha guards the form and not the page.
	if s.fields > 1 || s.passwords > 0 || s.identifier {
		return nil
	}
	headline, demand := s.headline(challengeHeadlines), s.opensWith(challengeNotices)
	phrase := cmp.Or(demand, headline)
	switch {
	case s.captcha != "" && (phrase != "" || s.fields == 0 && s.under(scant)):
		return because("%s stands in place of the content", s.captcha)
	case headline != "" && demand != "",
		phrase != "" && s.isRefused(),
		demand != "" && s.under(scant):
		return because("the page says %q", phrase)
	}
	return nil
}

func (s *survey) challengeHeader() string {
	for _, name := range []string{"cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"} {
		if among("challenge captcha", s.Header.Get(name)) {
			return name
		}
	}
	return ""
}

func (s *survey) isRefused() bool {
	const bySocialNetwork = 999
	return s.hasStatus(http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons, bySocialNetwork)
}

func (s *survey) hasStatus(codes ...int) bool { return slices.Contains(codes, s.Status) }

// refusal finds a plain no, once no wall explains it.
func (s *survey) refusal() []string {
	if s.isRefused() {
		return s.status()
	}
	if phrase := s.headline(refusalHeadlines); phrase != "" && s.under(brief) {
		return because("the headline is %q", phrase)
	}
	return nil
}

func (s *survey) parking() []string {
	const markets = "sedo.com dan.com afternic.com hugedomains.com forsale.godaddy.com buydomains.com"
	if market := hostAmong(markets, s.at); market != "" && s.asked.Host != "" && hostAmong(markets, s.asked) == "" {
		return because("redirected to the domain market %s", market)
	}
	if !s.under(modest) {
		return nil
	}
	if s.parker != "" {
		return because("the page loads from the parking service %s", s.parker)
	}
	if phrase := s.headline(placeholderHeadlines); phrase != "" && s.under(brief) {
		return because("a web server's default page: %q", phrase)
	}
	phrase, proseBefore := s.says(parkingNotices)
	if phrase != "" && proseBefore < scant && (s.under(brief) || slices.ContainsFunc(s.headlines, namesDomain)) {
		return because("the page says %q", phrase)
	}
	if phrase := s.headline(parkingNotices); phrase != "" {
		return because("the headline is %q", phrase)
	}
	for _, headline := range s.headlines {
		if _, rest, _ := strings.Cut(headline, " "); namesDomain(headline) && forSale.foundIn(rest) != "" && s.under(brief) {
			return because("the headline offers the domain for sale")
		}
	}
	return nil
}

// namesDomain reports whether a headline starts with something like example.org.
func namesDomain(headline string) bool {
	word, _, _ := strings.Cut(headline, " ")
	ending := strings.TrimPrefix(path.Ext(word), ".")
	return len(ending) >= 2 && strings.Trim(ending, "abcdefghijklmnopqrstuvwxyz") == ""
}

// failedStatus leaves the statuses that walls use to the rules for those.
func (s *survey) failedStatus() []string {
	isWall := s.isRefused() || s.hasStatus(http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusProxyAuthRequired)
	if s.Status >= http.StatusBadRequest && !isWall {
		return s.status()
	}
	return nil
}

// failure finds an error page that was served as a success.
func (s *survey) failure() []string {
	if phrase := s.headline(errorHeadlines); phrase != "" && s.under(brief) {
		return because("the headline is %q", phrase)
	}
	if s.Doc != nil && !s.hasText && !s.media && s.prose == 0 {
		return because("the page is empty")
	}
	return nil
}

func (s *survey) missing() []string {
	if phrase := s.headline(missingHeadlines); phrase != "" && s.under(modest) {
		return because("the headline is %q", phrase)
	}
	if s.under(brief / 2) {
		if phrase := s.opensWith(missingNotices); phrase != "" {
			return because("the page says %q", phrase)
		}
	}
	if !s.redirected() {
		return nil
	}
	if among("404 not-found notfound page-not-found", stem(s.at.Path)) {
		return because("redirected to a not-found page")
	}
	// A short link or a moved site may lead to a home page, and signing in or out does.
	sameSite := strings.TrimPrefix(s.at.Host, "www.") == strings.TrimPrefix(s.asked.Host, "www.")
	isErrand := isLoginAddress(s.asked) || among("logout signout redirect callback", stem(s.asked.Path))
	isSpecific := strings.ContainsAny(strings.Trim(s.asked.Path, "/"), "/-_.") && !isHome(s.asked) // "/start" may be an alias
	if sameSite && isSpecific && !isErrand && isHome(s.at) && s.at.Fragment == "" {
		return because("redirected to the home page")
	}
	return nil
}

func (s *survey) redirected() bool {
	moved := s.at.Host != s.asked.Host || strings.Trim(s.at.Path, "/") != strings.Trim(s.asked.Path, "/")
	return moved && s.RequestedURL != "" && s.URL != ""
}

// stem returns the last part of a path without its extension.
func stem(route string) string {
	name := strings.ToLower(path.Base(route))
	return strings.TrimSuffix(name, path.Ext(name))
}

// isHome accepts "/", "/index.html" and "/en-gb/".
func isHome(address *url.URL) bool {
	for part := range strings.SplitSeq(address.Path, "/") {
		isLocale := len(part) == 2 || len(part) == 5 && (part[2] == '-' || part[2] == '_')
		if part != "" && !isLocale && !among("index home default", stem(part)) {
			return false
		}
	}
	return !address.Query().Has("p") && !address.Query().Has("id")
}

// hostAmong returns the one of the domains that address is in, or "".
func hostAmong(domains string, address *url.URL) string {
	for domain := range strings.FieldsSeq(domains) {
		if strings.HasSuffix("."+address.Hostname(), "."+domain) {
			return domain
		}
	}
	return ""
}
