package security

import (
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// maxURLBytes is the longest URL that Chrome will navigate to.
const maxURLBytes = 2 << 20

// URL checks that a call may open raw, and returns the form to give the
// browser: about:blank, a readable file's URL, or one that starts with http:// or
// https://. A bare host gets https, or http if it looks like a development server.
func (p *Policy) URL(raw string) (string, error) {
	if len(raw) > maxURLBytes {
		return "", fault.New(fault.InvalidArgument, "the URL is longer than %d bytes", maxURLBytes).Then("Use a shorter URL.")
	}
	text := asBrowsersRead(raw)
	scheme, rest := splitScheme(text)
	switch {
	case scheme == "about" && isBlank(rest):
		return "about:blank" + rest[len("blank"):], nil
	case scheme == "file":
		return p.file(rest)
	case scheme != "" && scheme != "http" && scheme != "https":
		return "", schemeRefused(scheme)
	case scheme == "" && !strings.HasPrefix(text, "//") && strings.IndexAny(text, `/\.~`) == 0:
		return "", notAURL(raw)
	}

	// Only the authority is parsed: browsers take paths, such as /100%, that net/url refuses.
	authority, tail := cutAuthority(strings.TrimLeft(rest, `/\`))
	if strings.HasPrefix(tail, `\`) {
		tail = "/" + tail[1:]
	}
	site, err := url.Parse("//" + authority)
	if err != nil || site.Hostname() == "" || site.Port() != "" && !isPort(site.Port()) {
		return "", notAURL(raw)
	}
	if scheme == "" {
		scheme = likelyScheme(site)
	}
	address := scheme + "://" + authority + tail
	if err := p.Request(address); err != nil {
		return "", err
	}
	return address, nil
}

// asBrowsersRead drops what the URL standard ignores, so that "java\nscript:" is seen for what it is.
func asBrowsersRead(raw string) string {
	trimmed := strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' })
	return strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(trimmed)
}

// splitScheme returns the scheme in lower case, or none for the likes of "localhost:3000".
func splitScheme(text string) (scheme, rest string) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	scheme, rest, found := strings.Cut(text, ":")
	scheme = strings.ToLower(scheme)
	if !found || strings.IndexAny(scheme, letters) != 0 || strings.Trim(scheme, letters+"0123456789+-.") != "" {
		return "", text
	}
	switch scheme {
	case "http", "https", "about", "javascript", "data", "file", "chrome", "view-source", "tel", "sms":
		return scheme, rest
	}
	port := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		port = rest[:end]
	}
	if port != "" && strings.Trim(port, "0123456789") == "" {
		return "", text
	}
	return scheme, rest
}

func isBlank(rest string) bool {
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	return len(rest) == len("blank") && strings.EqualFold(rest, "blank")
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

func likelyScheme(site *url.URL) string {
	if port := site.Port(); port == "443" || port == "8443" {
		return "https"
	}
	host := strings.ToLower(site.Hostname())
	if _, err := netip.ParseAddr(host); err == nil || site.Port() != "" {
		return "http"
	}
	switch path.Ext(host) {
	case "", ".localhost", ".local", ".test", ".internal":
		return "http"
	}
	return "https"
}

func notAURL(raw string) error {
	return fault.New(fault.InvalidArgument, "%.200q is not a web address", raw).
		Then("Give a full URL, such as https://example.org/page.")
}
