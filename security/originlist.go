package security

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// originRule is one entry of an origin list. An empty field matches anything.
type originRule struct {
	scheme     string
	host       string
	subdomains bool // of host, and not host itself
	port       string
}

// parseOriginRule reads [scheme://]host[:port], where host may be * or *.domain and port may be *.
func parseOriginRule(entry string) (rule originRule, ok bool) {
	text := strings.TrimSuffix(strings.TrimSpace(entry), "/")
	if scheme, rest, found := strings.Cut(text, "://"); found {
		if rule.scheme, ok = webScheme(scheme); !ok {
			return rule, false
		}
		text, rule.port = rest, defaultPort(rule.scheme)
	}
	if rest, found := strings.CutSuffix(text, ":*"); found {
		text, rule.port = rest, ""
	}
	text, rule.subdomains = strings.CutPrefix(text, "*.")
	site, err := url.Parse("//" + text)
	if err != nil || site.Host != text {
		return rule, false
	}
	if site.Port() != "" {
		if rule.port, ok = canonicalPort(site.Port()); !ok {
			return rule, false
		}
	}
	if site.Hostname() == "*" {
		return rule, !rule.subdomains
	}
	rule.host = canonicalHost(site.Hostname())
	return rule, isCanonicalHost(rule.host)
}

// isCanonicalHost reports whether a browser could write a host so. A rule for any other would silently match nothing.
func isCanonicalHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Zone() == ""
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	if strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") || strings.HasPrefix(host, ".") {
		return false
	}
	return !strings.ContainsFunc(host, func(r rune) bool { return !isASCIIWord(r) && r != '-' && r != '.' })
}

func (r originRule) matches(o Origin) bool {
	host := r.host == "" || r.host == o.Host
	if r.subdomains {
		host = strings.HasSuffix(o.Host, "."+r.host)
	}
	return host && (r.scheme == "" || r.scheme == o.Scheme) && (r.port == "" || r.port == o.Port)
}

// originLists are the owner's limits on where pages may go.
type originLists struct {
	allow []originRule // if there are any, the only ones
	block []originRule // these win
}

func (l originLists) empty() bool { return len(l.allow)+len(l.block) == 0 }

func parseOriginList(flag string, entries []string) ([]originRule, error) {
	rules := make([]originRule, len(entries))
	for i, entry := range entries {
		var ok bool
		if rules[i], ok = parseOriginRule(entry); !ok {
			return nil, fault.New(fault.InvalidArgument, "%s %.200q is not a host or an origin", flag, entry).
				Then("Write it as example.org, *.example.org, https://example.org or localhost:3000, with no path.")
		}
	}
	return rules, nil
}

func (l originLists) check(o Origin) error {
	matches := func(r originRule) bool { return r.matches(o) }
	switch {
	case slices.ContainsFunc(l.block, matches):
		return fault.New(fault.Permission, "%.200s is blocked by --block-origins", o).
			Then("Use another site. Only the person who starts skiff can allow this one.")
	case len(l.allow) > 0 && !slices.ContainsFunc(l.allow, matches):
		return fault.New(fault.Permission, "%.200s is not in --allow-origins", o).
			Then("Use another site, or ask the user to add this one.")
	}
	return nil
}
