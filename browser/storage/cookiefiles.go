package storage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/skiff/skiff/security/plaintext"
)

// foreignMembers are how other tools say what a Cookie does: browser extensions such
// as Cookie-Editor, which write Chrome's own records, and Puppeteer and Selenium.
type foreignMembers struct {
	ExpirationDate float64 `json:"expirationDate"`
	Expiry         float64 `json:"expiry"`
	Session        bool    `json:"session"`
	HostOnly       *bool   `json:"hostOnly"`
}

func (f foreignMembers) applyTo(c *Cookie) {
	if expires := cmp.Or(f.ExpirationDate, f.Expiry); expires != 0 {
		c.Expires = expires
	}
	if f.Session {
		c.Expires = NoExpiry
	}
	if f.HostOnly != nil {
		c.coverSubdomains(!*f.HostOnly)
	}
	switch c.SameSite {
	case "unspecified":
		c.SameSite = ""
	case "no_restriction":
		c.SameSite = "None"
		if !c.Secure {
			c.SameSite = "" // Firefox's word for a cookie that names no policy; Chrome would drop it as None
		}
	}
}

func (c *Cookie) coverSubdomains(cover bool) {
	c.Domain = strings.TrimPrefix(c.Domain, ".")
	if _, err := netip.ParseAddr(strings.Trim(c.Domain, "[]")); cover && err != nil { // an IP address has none
		c.Domain = "." + c.Domain
	}
}

// partition is a partitionKey: a site, or an object that names one.
type partition struct {
	TopLevelSite      string `json:"topLevelSite"`
	SourceOrigin      string `json:"sourceOrigin"`
	CrossSiteAncestor *bool  `json:"hasCrossSiteAncestor"`
}

func (p *partition) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &p.TopLevelSite) == nil {
		return nil
	}
	type members partition
	return json.Unmarshal(data, (*members)(p))
}

func (p *partition) applyTo(c *Cookie) {
	c.PartitionKey = cmp.Or(p.TopLevelSite, p.SourceOrigin)
	c.CrossSiteAncestor = cmp.Or(c.CrossSiteAncestor, p.CrossSiteAncestor)
}

// httpOnlyMark starts the line of an HttpOnly cookie in a cookies.txt, where it would otherwise be a comment.
const httpOnlyMark = "#HttpOnly_"

// parseCookiesTxt reads the Netscape format of curl, wget and yt-dlp.
func parseCookiesTxt(text string) ([]Cookie, error) {
	var cookies []Cookie
	number := 0
	for line := range strings.SplitSeq(plaintext.UnixLines(text), "\n") {
		number++
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " "), httpOnlyMark)
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		if len(cookies) == MaxCookies {
			return nil, fmt.Errorf("it has more than %d cookies", MaxCookies)
		}
		cookie, err := parseCookieLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", number, err)
		}
		cookie.HTTPOnly = httpOnly
		cookies = append(cookies, cookie)
	}
	return cookies, nil
}

func parseCookieLine(line string) (Cookie, error) {
	if err := plaintext.Check(line); err != nil {
		return Cookie{}, fmt.Errorf("cannot be read: %w", err)
	}
	const count = 7
	fields := strings.SplitN(strings.TrimRight(line, " \t"), "\t", count+1)
	if len(fields) == count-1 {
		fields = append(fields, "") // an empty value
	}
	if len(fields) != count {
		return Cookie{}, errors.New("is neither JSON nor the seven fields of a cookies.txt, with tabs between them")
	}
	domain, subdomains, path, secure, expires, name, value := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]
	if host, _, err := net.SplitHostPort(domain); err == nil && !strings.Contains(host, ":") {
		domain = host // wget adds the port
	}
	seconds, err := strconv.ParseFloat(cmp.Or(expires, "0"), 64)
	if err != nil || !isFlag(subdomains) || !isFlag(secure) {
		return Cookie{}, errors.New("needs TRUE or FALSE as its second and fourth fields, and seconds since 1970 as its fifth")
	}
	c := Cookie{Name: name, Value: value, Domain: domain, Path: path, Secure: strings.EqualFold(secure, "TRUE"), Expires: NoExpiry}
	if seconds > 0 {
		c.Expires = min(seconds, latestExpiry)
	}
	c.coverSubdomains(strings.EqualFold(subdomains, "TRUE"))
	err = c.Normalize()
	return c, err
}

func isFlag(field string) bool {
	return strings.EqualFold(field, "TRUE") || strings.EqualFold(field, "FALSE")
}
