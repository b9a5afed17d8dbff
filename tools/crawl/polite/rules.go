package polite

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/skiff/skiff/security/plaintext"
)

// A group is all that a robots.txt says to one agent, as RFC 9309 reads it.
type group struct {
	rules      []rule
	crawlDelay time.Duration // no part of the RFC, but widely used
	sitemaps   []string      // which are for every agent
}

type rule struct {
	allow   bool
	pattern string // canonical, apart from * and a final $
}

// parseRobots merges the groups that name skiff or, if there are none, those for every agent.
func parseRobots(file []byte) group {
	var ours, anyone group
	var named bool                // some group names skiff
	var toUs, toAnyone, open bool // the present group's agents, and whether more may follow
	for line := range strings.Lines(plaintext.UnixLines(plaintext.Decode(file))) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if key == "user-agent" {
			if !open {
				toUs, toAnyone, open = false, false, true
			}
			toUs = toUs || strings.EqualFold(productToken(value), Agent)
			toAnyone = toAnyone || value == "*"
			named = named || toUs
			continue
		}
		if key == "sitemap" && value != "" {
			ours.sitemaps = append(ours.sitemaps, value)
			anyone.sitemaps = ours.sitemaps
		}
		if key == "allow" || key == "disallow" {
			open = false
		}
		if toUs {
			ours.add(key, value)
		}
		if toAnyone {
			anyone.add(key, value)
		}
	}
	if named {
		return ours
	}
	return anyone
}

// productToken returns the name in a value such as "skiff/1.0".
func productToken(agent string) string {
	rest := strings.TrimLeft(agent, letters+"-_")
	return agent[:len(agent)-len(rest)]
}

// add ignores a line that it cannot read.
func (g *group) add(key, value string) {
	switch key {
	case "allow", "disallow":
		if value != "" {
			g.rules = append(g.rules, rule{allow: key == "allow", pattern: canonicalPattern(value)})
		}
	case "crawl-delay":
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			g.crawlDelay = time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
		}
	}
}

// allows goes by the longest rule that matches the path and query. A tie allows.
func (g group) allows(path string) bool {
	if path == robotsPath {
		return true
	}
	path = canonical(path)
	best := rule{allow: true}
	for _, r := range g.rules {
		beats := len(r.pattern) > len(best.pattern) || len(r.pattern) == len(best.pattern) && r.allow
		if beats && matches(r.pattern, path) {
			best = r
		}
	}
	return best.allow
}

// matches never backtracks: the first place where a piece fits leaves the most room for the rest.
func matches(pattern, path string) bool {
	pattern, toEnd := strings.CutSuffix(pattern, "$")
	piece, pattern, more := strings.Cut(pattern, "*")
	rest, found := strings.CutPrefix(path, piece)
	for found && more {
		piece, pattern, more = strings.Cut(pattern, "*")
		if toEnd && !more {
			return strings.HasSuffix(rest, piece)
		}
		_, rest, found = strings.Cut(rest, piece)
	}
	return found && (!toEnd || rest == "")
}

func canonicalPattern(pattern string) string {
	pattern, toEnd := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(pattern, "*")
	for i, piece := range pieces {
		pieces[i] = canonical(piece)
	}
	if toEnd {
		return strings.Join(pieces, "*") + "$"
	}
	return strings.Join(pieces, "*")
}

const (
	letters    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	unreserved = letters + "0123456789-._~"
	// delimiters mean one thing plain and another encoded. * and $ are left out, since a pattern can only name them encoded.
	delimiters = ":/?#[]@!&'()+,;="
)

// canonical gives every spelling of a path the same percent-encoding.
func canonical(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		octet, plain := path[i], unreserved+delimiters
		if octet == '%' && i+3 <= len(path) {
			if decoded, err := hex.DecodeString(path[i+1 : i+3]); err == nil {
				octet, plain = decoded[0], unreserved
				i += 2
			}
		}
		if strings.IndexByte(plain, octet) >= 0 {
			out.WriteByte(octet)
		} else {
			fmt.Fprintf(&out, "%%%02X", octet)
		}
	}
	return out.String()
}
