package fault

// Blocked is Chrome's name for a load that it was told to stop. With ".Inspector" added, skiff told it to.
const Blocked = "net::ERR_BLOCKED_BY_CLIENT"

// EmptyErrorStatus is its name for an error status without a body, which is still the site's answer.
const EmptyErrorStatus = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

// NetError is Chrome's name for why a load failed, such as net::ERR_TIMED_OUT.
type NetError string

func (e NetError) Error() string { return string(e) }

// LoadFailure explains the net:: error that Chrome gave as its reason for not loading url.
func LoadFailure(url, reason string) error {
	if reason == Blocked+".Inspector" {
		return New(Permission, "%s, or an address that it redirects to, is blocked", url).
			Then("Only the person who starts skiff can allow it.")
	}
	if reason == Blocked {
		return New(Navigation,
			"the browser itself stopped %s: its HTTPS-First warning for a site without HTTPS, an extension or a network rule", url).
			Then("Use https:// if the site has it. Else ask the user to let the page through, or call browser_launch for a browser of skiff's own.")
	}
	if reason == LoginRequired {
		return New(Navigation, "%s asks for a user name and password (HTTP authentication)", url).
			Then("%s", BindLogin(url)).Because(NetError(reason))
	}
	if IsBadCertificate(reason) {
		return New(Navigation, "the certificate of %s is not trusted: %s", url, reason).
			Then("%s", trustCertificate(url, reason)).Because(NetError(reason))
	}
	return New(Navigation, "%s could not be loaded: %s", url, reason).
		Then("Check the address, and that the site is up.").Because(NetError(reason))
}
