package fault

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"
)

// LoginRequired is Chrome's name for a load that stopped at HTTP authentication.
const LoginRequired = "net::ERR_INVALID_AUTH_CREDENTIALS"

// IsBadCertificate reports whether Chrome's reason for not loading a page is the site's certificate.
func IsBadCertificate(reason string) bool { return strings.HasPrefix(reason, "net::ERR_CERT_") }

// IsOfCertificate reports whether a load failed for the site's certificate. Its next step is then the cure.
func IsOfCertificate(err error) bool {
	reason, _ := errors.AsType[NetError](err)
	return IsBadCertificate(string(reason))
}

// BindLogin is the next step when the site at address asks for HTTP authentication.
func BindLogin(address string) string { return BindSecret(address, "LOGIN", "user:password", "basic") }

// BindSecret is the next step that gives the site at address a secret, under a key that starts with kind.
func BindSecret(address, kind, value, use string) string {
	site := siteOf(address)
	words := strings.FieldsFunc(site.Host, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	key := strings.ToUpper(kind + "_" + strings.Join(words, "_"))
	return fmt.Sprintf("Ask the user to put %s='%s' in .env and run: skiff secret bind %[1]s %[3]s --as %s", key, value, site, use)
}

// trustCertificate is the next step when the certificate of the site at address is refused.
func trustCertificate(address, reason string) string {
	site := siteOf(address)
	switch strings.TrimPrefix(reason, "net::ERR_CERT_") {
	case "DATE_INVALID":
		return "The certificate is out of date, which --trust-cert does not excuse. Ask the user to renew it, or to check the clock."
	case "COMMON_NAME_INVALID":
		return "The certificate is for another name, which --trust-cert does not excuse. Use an address with the name that it is for."
	}
	return fmt.Sprintf("If the site is the user's own, ask them to start skiff with --trust-cert site.pem. That is its authority's "+
		"certificate, or its own if in date and for %s: openssl s_client -connect %s </dev/null | openssl x509 -out site.pem",
		site.Hostname(), net.JoinHostPort(site.Hostname(), cmp.Or(site.Port(), "443")))
}

// siteOf returns the scheme and host of an address. They go into a command, so a host that a shell would act on is left out.
func siteOf(address string) *url.URL {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest[:strings.IndexAny(rest+"/", `/\?#`)]
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-:[]", r)
	}
	if host == "" || strings.TrimFunc(host, isPlain) != "" {
		host = "HOST"
	}
	return &url.URL{Scheme: scheme, Host: host}
}
