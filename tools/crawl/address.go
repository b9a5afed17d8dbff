package crawl

import (
	"hash/fnv"
	"net/url"
	"path"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// ID stands for a text, at a size that does not grow with it. It is the same in every run.
type ID uint64

// Hash returns the ID of exactly that text.
func Hash(text string) ID {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash takes everything
	return ID(hash.Sum64())
}

// PageID returns one ID for all spellings of a page's address.
func PageID(address string) ID { return Hash(split(address).key()) }

// Resolve returns the clean address that a link on the page at base leads to, or "" if that is no web address.
func Resolve(base, link string) string {
	target, err := whatwg.ParseRef(base, strings.TrimSpace(link))
	if err != nil {
		return ""
	}
	return Clean(target.Href(false))
}

// Clean takes an address as a browser spells it, and drops what picks no content: a login, tracking
// parameters and a fragment that is no route. It returns "" for what is no web address.
func Clean(address string) string {
	a := split(address)
	if a.scheme != "http" && a.scheme != "https" {
		return ""
	}
	return a.scheme + "://" + a.host + a.path + a.suffix()
}

// An address is a clean URL in parts. A page has hundreds of links, so it is cut and not parsed.
type address struct{ scheme, host, path, query, route string }

func split(text string) address {
	var a address
	text, fragment, _ := strings.Cut(text, "#")
	if len(fragment) > 1 && (fragment[0] == '/' || fragment[0] == '!') && fragment != "!/" {
		a.route = fragment
	}
	text, query, _ := strings.Cut(text, "?")
	a.scheme, text, _ = strings.Cut(text, "://")
	a.host, a.path = text, "/"
	if slash := strings.IndexByte(text, '/'); slash >= 0 {
		a.host, a.path = text[:slash], text[slash:]
	}
	a.host = a.host[strings.LastIndexByte(a.host, '@')+1:]
	a.path, _, _ = strings.Cut(a.path, ";jsessionid=")
	if query != "" {
		a.query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), picksNothing), "&")
	}
	return a
}

var (
	trackingPrefixes = []string{"utm_", "mtm_", "hsa_", "__hs", "_hs"}
	trackingNames    = strings.Fields(`fbclid gclid gclsrc gad_source dclid gbraid wbraid msclkid yclid twclid ttclid li_fat_id igshid
		srsltid mc_cid mc_eid mkt_tok _ga _gl pk_campaign pk_kwd pk_source pk_medium ref_src phpsessid jsessionid`)
)

func picksNothing(parameter string) bool {
	name := strings.ToLower(nameOf(parameter))
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return parameter == "" || slices.Contains(trackingNames, name) || slices.ContainsFunc(trackingPrefixes, hasPrefix)
}

func nameOf(parameter string) string {
	name, _, _ := strings.Cut(parameter, "=")
	return name
}

func (a address) suffix() string {
	var suffix string
	if a.query != "" {
		suffix = "?" + a.query
	}
	if a.route != "" {
		suffix += "#" + a.route
	}
	return suffix
}

// place returns the host and the path, in one spelling.
func (a address) place() string {
	place := a.host + unescape(a.path)
	if strings.HasSuffix(place, "/index.html") {
		return strings.TrimSuffix(place, "index.html")
	}
	return place
}

// key leaves out the scheme, since old links to a site lack the s. Parameters of one name keep their order.
func (a address) key() string {
	if strings.Contains(a.query, "&") {
		parameters := strings.Split(a.query, "&")
		slices.SortStableFunc(parameters, func(x, y string) int { return strings.Compare(nameOf(x), nameOf(y)) })
		a.query = strings.Join(parameters, "&")
	}
	return a.place() + a.suffix()
}

// stem returns what is left of the place without the endings that servers often treat as optional.
func (a address) stem() string {
	stem := strings.TrimSuffix(a.place(), "/")
	if isPageExtension(path.Ext(a.path)) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	return strings.TrimSuffix(strings.TrimSuffix(stem, "/index"), "/default")
}

func isPageExtension(extension string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"}, extension)
}

// keptEscapes mean something else when they are plain.
var keptEscapes = strings.NewReplacer("%2F", "%252F", "%2f", "%252F", "%3F", "%253F", "%3f", "%253F", "%23", "%2523", "%25", "%2525")

func unescape(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	if plain, err := url.PathUnescape(keptEscapes.Replace(path)); err == nil {
		return plain
	}
	return path
}
