package security

import (
	"cmp"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Origin is the scheme, host and port of an address, in lower case.
type Origin struct {
	Scheme string
	Host   string // in ASCII, and without brackets
	Port   string // the scheme's usual one, if it has one and the address names none
}

// SplitURL returns the origin of an absolute address, and what follows it. It
// parses only the origin: browsers take paths, such as /100%, that net/url refuses.
func SplitURL(address string) (o Origin, rest string, ok bool) {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, rest := cutAuthority(rest)
	site, err := url.Parse(scheme + "://" + authority[strings.LastIndexByte(authority, '@')+1:])
	if err != nil || site.Hostname() == "" || !strings.EqualFold(site.Scheme, scheme) {
		return Origin{}, "", false
	}
	return Origin{site.Scheme, asciiHost(site.Hostname()), cmp.Or(site.Port(), defaultPort(site.Scheme))}, rest, true
}

// Login returns the user name and password of an address, as they are written there.
func Login(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	authority, _ := cutAuthority(rest)
	return authority[:max(strings.LastIndexByte(authority, '@'), 0)]
}

// cutAuthority splits what follows "://" before its path, query or fragment.
func cutAuthority(text string) (authority, rest string) {
	end := strings.IndexAny(text+"/", `/\?#`)
	return text[:end], text[end:]
}

// IsWeb reports whether the scheme is http or https.
func (o Origin) IsWeb() bool { return o.Scheme == "http" || o.Scheme == "https" }

// IsLocal reports whether the host is a loopback address, localhost or a name below it, which a browser never looks up.
func (o Origin) IsLocal() bool { return IsLoopback(o.Host) || strings.HasSuffix(o.Host, ".localhost") }

// Domain returns the host as a URL or a cookie writes it.
func (o Origin) Domain() string { return bracketed(o.Host) }

// String returns the origin as a browser writes it.
func (o Origin) String() string {
	if o.Port == defaultPort(o.Scheme) {
		return o.Scheme + "://" + o.Domain()
	}
	return o.Scheme + "://" + o.Domain() + ":" + o.Port
}

// destination returns where a request for an http, https, ws or wss URL goes, in
// one spelling for all that reach the same server. A WebSocket's scheme is that of its handshake.
func destination(address string) (Origin, bool) {
	o, _, _ := SplitURL(address)
	scheme, known := webScheme(o.Scheme)
	port, valid := canonicalPort(cmp.Or(o.Port, defaultPort(scheme)))
	return Origin{scheme, canonicalHost(o.Host), port}, known && valid
}

// ExactOrigin returns the origin of a web address as a browser writes it. A bare host means https.
func ExactOrigin(address string) (string, bool) {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	o, ok := destination(address)
	return o.String(), ok && isCanonicalHost(o.Host)
}

func webScheme(scheme string) (string, bool) {
	switch strings.ToLower(scheme) {
	case "http", "ws":
		return "http", true
	case "https", "wss":
		return "https", true
	}
	return "", false
}

func defaultPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}

func canonicalPort(text string) (string, bool) {
	port, err := strconv.ParseUint(text, 10, 16)
	return strconv.FormatUint(port, 10), err == nil
}

func canonicalHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String()
	}
	return strings.TrimRight(asciiHost(host), ".")
}

func asciiHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.ToLower(host)
}

func bracketed(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}
