package security

import (
	"cmp"
	"net/netip"
	"strings"
)

// SocketRule says whether the WebSockets that match a URL pattern may open.
type SocketRule struct {
	Pattern string // in the syntax of https://urlpattern.spec.whatwg.org
	Refused bool
}

// HasOriginLists reports whether the owner allowed or blocked any origin.
func (p *Policy) HasOriginLists() bool { return !p.origins.empty() }

// SocketRules restates Request for WebSockets, which a browser cannot pause and
// ask about. The first rule that matches counts, and none means yes.
func (p *Policy) SocketRules() []SocketRule {
	var rules []SocketRule
	add := func(refused bool, origins ...originRule) {
		for _, origin := range origins {
			for _, pattern := range origin.socketPatterns() {
				rules = append(rules, SocketRule{pattern, refused})
			}
		}
	}
	for _, port := range p.reserved.list() {
		if !isWebPort(port) {
			add(true, originRule{port: port})
		}
	}
	add(true, p.origins.block...)
	if len(p.origins.allow) > 0 {
		add(false, p.origins.allow...)
		add(true, originRule{})
	}
	return rules
}

func (r originRule) socketPatterns() []string {
	hosts := []string{r.host, r.host + "."}
	switch _, err := netip.ParseAddr(r.host); {
	case r.host == "":
		hosts = []string{"*"}
	case r.subdomains:
		hosts = []string{"*." + r.host, "*." + r.host + "."}
	case err == nil:
		hosts = []string{strings.ReplaceAll(bracketed(r.host), ":", `\:`)}
	}
	var patterns []string
	for _, scheme := range []string{"http", "https"} {
		for _, host := range hosts {
			if r.scheme == "" || r.scheme == scheme {
				patterns = append(patterns, strings.Replace(scheme, "http", "ws", 1)+"://"+host+":"+cmp.Or(r.port, "*")+"/*")
			}
		}
	}
	return patterns
}
