package storage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/security"
)

const (
	// NoExpiry is the Expires of a cookie that lasts as long as the browser.
	NoExpiry = -1
	// latestExpiry is the end of the year 9999. A larger number is in milliseconds.
	latestExpiry   = 253402300799
	maxCookieBytes = 4096
)

// Cookie is one cookie. A Domain with a leading dot covers subdomains too.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // epoch seconds, or NoExpiry
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`

	// A partitioned cookie belongs to frames under one top-level site.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// UnmarshalJSON also takes a url in place of domain and path, as Playwright does, and the members of other tools.
func (c *Cookie) UnmarshalJSON(data []byte) error {
	type fields Cookie
	read := struct {
		fields
		Name      *string   `json:"name"`
		Value     *string   `json:"value"`
		URL       string    `json:"url"`
		Partition partition `json:"partitionKey"`
		foreignMembers
	}{fields: fields{Expires: NoExpiry}}
	if err := json.Unmarshal(data, &read); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			mismatch.Field = strings.NewReplacer("fields.", "", "foreignMembers.", "").Replace(mismatch.Field)
		}
		return err
	}
	if read.Name == nil || read.Value == nil {
		return errors.New("a cookie has no name or no value")
	}
	*c = Cookie(read.fields)
	c.Name, c.Value = *read.Name, *read.Value
	c.PlaceAt(read.URL)
	read.Partition.applyTo(c)
	read.applyTo(c)
	return nil
}

// PlaceAt fills in the domain and path as if the page at address had set the cookie.
func (c *Cookie) PlaceAt(address string) {
	if site, path := split(address); site.IsWeb() {
		c.Domain = cmp.Or(c.Domain, site.Domain())
		c.Path = cmp.Or(c.Path, path[:strings.LastIndex(path, "/")+1])
		c.Secure = c.Secure || site.Scheme == "https"
	}
}

// Normalize settles letter case and defaults. Its error reads on from the cookie's place in a list.
func (c *Cookie) Normalize() error {
	c.Domain = strings.ToLower(strings.TrimSpace(c.Domain))
	policies := []string{"Lax", "Strict", "None"}
	policy := slices.IndexFunc(policies, func(name string) bool { return strings.EqualFold(name, cmp.Or(c.SameSite, "Lax")) })
	breaksHeader := func(r rune) bool { return r < ' ' || r == 0x7f || r == ';' }
	var problem string
	switch host := strings.TrimPrefix(c.Domain, "."); {
	case host == "" || !strings.HasPrefix(c.Path, "/"):
		problem = "needs a url, or a domain and a path that starts with /"
	case strings.ContainsAny(host, "/ ") || strings.Contains(host, ":") && host[0] != '[':
		problem = "needs a bare host as its domain, with no scheme or port"
	case policy < 0:
		problem = fmt.Sprintf("has sameSite %.20q, which is not Strict, Lax or None", c.SameSite)
	case c.Expires != NoExpiry && (c.Expires < 0 || c.Expires > latestExpiry):
		problem = "needs expires in seconds since 1970, not milliseconds, or -1 for none"
	case c.Name+c.Value == "" || strings.Contains(c.Name, "=") || strings.ContainsFunc(c.Name+c.Value, breaksHeader):
		problem = "is empty, or has a semicolon or control character, or = in its name"
	case len(c.Name)+len(c.Value) > maxCookieBytes:
		problem = fmt.Sprintf("is over %d bytes", maxCookieBytes)
	default:
		c.SameSite = policies[policy]
		return nil
	}
	return fmt.Errorf("(%.60q) %s", c.Name, problem)
}

// Expired reports whether the cookie's time has passed.
func (c *Cookie) Expired(now time.Time) bool {
	return c.Expires != NoExpiry && c.Expires <= float64(now.Unix())
}

// BelongsTo reports whether the host of address gets the cookie, on any path.
func (c *Cookie) BelongsTo(address string) bool {
	site, _ := split(address)
	isSubdomain := strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+site.Domain(), c.Domain)
	return site.IsWeb() && (site.Domain() == c.Domain || isSubdomain)
}

// SentTo reports whether a request for address would carry the cookie.
func (c *Cookie) SentTo(address string) bool {
	if !c.BelongsTo(address) {
		return false
	}
	site, path := split(address)
	trusted := site.Scheme == "https" || site.IsLocal()
	return (trusted || !c.Secure) && (path == c.Path || strings.HasPrefix(path, strings.TrimSuffix(c.Path, "/")+"/"))
}

func split(address string) (site security.Origin, path string) {
	site, rest, _ := security.SplitURL(address)
	return site, cmp.Or(rest[:strings.IndexAny(rest+"?", "?#")], "/")
}
