// Package address makes a page's links absolute, as a browser does.
package address

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Base is what the links of one page start from.
type Base struct {
	url *whatwg.Url // nil if the page has no address
	// Of a web address: all but its fragment, its origin, and its path up to the last slash.
	document, origin, folder string
}

// NewBase returns the base at an address. Without a valid one, only absolute links resolve.
func NewBase(address string) Base {
	url, err := whatwg.Parse(address)
	if err != nil {
		return Base{}
	}
	b := Base{url: withoutLogin(url)}
	if path := url.Pathname(); url.Scheme() == "http" || url.Scheme() == "https" {
		b.document, b.origin, b.folder = url.Href(true), url.Protocol()+"//"+url.Host(), path[:strings.LastIndexByte(path, '/')+1]
	}
	return b
}

// Resolve returns the address that a link leads to, less any user name and password, or "" if it is none.
func (b Base) Resolve(link string) string {
	if joined, ok := b.join(link); ok {
		return joined
	}
	return b.parse(link)
}

func (b Base) parse(link string) string {
	parse := whatwg.Parse
	if b.url != nil {
		parse = b.url.Parse
	}
	target, err := parse(link)
	if err != nil {
		return ""
	}
	return withoutLogin(target).Href(false)
}

// join resolves a link that needs no escaping, as most in a manual do. Parsing those would take a third of a page's time.
func (b Base) join(link string) (address string, ok bool) {
	path, fragment, _ := strings.Cut(link, "#")
	if b.origin == "" || !isPlain(path) || !isPlain(fragment) || strings.HasSuffix(link, "#") {
		return "", false
	}
	if path == "" {
		return b.document + link, true
	}
	folder := b.folder
	for strings.HasPrefix(link, "../") {
		link = link[len("../"):]
		folder = folder[:strings.LastIndexByte(folder[:max(1, len(folder)-1)], '/')+1]
	}
	path, _, _ = strings.Cut(link, "#")
	if strings.HasPrefix(path, ".") || strings.HasPrefix(path, "/") || strings.Contains(path, "/.") {
		return "", false
	}
	return b.origin + folder + link, true
}

func isPlain(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '-', c == '_', c == '.', c == '/':
		default:
			return false
		}
	}
	return true
}

func withoutLogin(url *whatwg.Url) *whatwg.Url {
	url.SetUsername("")
	url.SetPassword("")
	return url
}
