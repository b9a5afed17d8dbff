package secrets

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/skiff/skiff/cdpx/fault"
)

// Use is what a bound key's value is for: one of the constants, or "header:" and a name.
type Use string

// The uses that take no name.
const (
	AsText  Use = ""      // entered into a field as it is
	AsBasic Use = "basic" // user:password, for HTTP authentication
	AsTOTP  Use = "totp"  // the seed of one-time codes
)

const headerPrefix = "header:"

// ParseUse reads the argument of --as. It does not quote a bad one, which may be a value typed in the wrong place.
func ParseUse(text string) (Use, error) {
	switch use := Use(strings.ToLower(text)); {
	case use == AsText, use == AsBasic, use == AsTOTP:
		return use, nil
	case !httpguts.ValidHeaderFieldName(use.Header()):
		return "", fault.New(fault.InvalidArgument, "a secret is bound as basic, totp or header:NAME").
			Then("Give one of them, as in --as header:X-Preview-Key. The value goes in the .env file.")
	case isBrowsersHeader(use.Header()):
		return "", fault.New(fault.InvalidArgument, "only the browser sets the header %s", use.Header()).
			Then("Name another. For cookies use a saved session, and for a proxy --proxy.")
	default:
		return Use(headerPrefix + use.Header()), nil
	}
}

// Header returns the name of the header that carries the value, or "" for any other use.
func (u Use) Header() string {
	if name, found := strings.CutPrefix(string(u), headerPrefix); found {
		return http.CanonicalHeaderKey(name)
	}
	return ""
}

// isSent reports whether the value goes with requests, and never into a page.
func (u Use) isSent() bool { return u == AsBasic || u.Header() != "" }

func isBrowsersHeader(name string) bool {
	switch name {
	case "Connection", "Content-Length", "Cookie", "Cookie2", "Host", "Keep-Alive", "Set-Cookie",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade":
		return true
	}
	return strings.HasPrefix(name, "Proxy-")
}

// of returns the use of one value. An otpauth address is a seed whether or not its binding says so.
func (u Use) of(value string) Use {
	if u == AsText && isOTPAuth(value) {
		return AsTOTP
	}
	return u
}

// check says what is wrong with a value, without quoting it.
func (u Use) check(value string) (err error) {
	switch {
	case u == AsBasic && !strings.Contains(value, ":"):
		err = errors.New("it is not of the form user:password")
	case u.isSent() && !httpguts.ValidHeaderFieldValue(value):
		err = errors.New("it holds a line break or another control character")
	case u == AsTOTP:
		_, err = parseTOTP(value)
	}
	return err
}

// forms returns the value, and whatever else would give it away.
func (u Use) forms(value string) []string {
	switch {
	case u == AsBasic:
		_, password, _ := strings.Cut(value, ":")
		return []string{value, password, base64.StdEncoding.EncodeToString([]byte(value))}
	case u == AsTOTP:
		generator, _ := parseTOTP(value) // without one, the rest are empty
		return []string{value, generator.seed, strings.ToLower(generator.seed)}
	case u.Header() != "":
		scheme, token, _ := strings.Cut(value, " ") // as in "Bearer TOKEN"
		if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			return append(AsBasic.forms(string(login)), value)
		}
		return []string{value, token}
	}
	return []string{value}
}
