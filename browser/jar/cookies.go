package jar

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdpstorage "github.com/chromedp/cdproto/storage"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

func (j *Jar) reaches(cookie storage.Cookie) bool {
	return !j.Limited || slices.ContainsFunc(j.origins, cookie.BelongsTo)
}

func outOfReach(site string) error {
	return fault.New(fault.Permission, "this is the user's browser, and %.200s is not the site of a tab that you opened or selected", site).
		Then("Open that site with browser_goto first, or ask the user to start skiff with --allow-all-cookies.")
}

// Cookies returns the cookies in reach that any of the urls would be sent, or without urls all of them.
func (j *Jar) Cookies(ctx context.Context, urls []string) ([]storage.Cookie, error) {
	return j.where(ctx, urls, (*storage.Cookie).SentTo)
}

func (j *Jar) where(ctx context.Context, urls []string, fits func(*storage.Cookie, string) bool) ([]storage.Cookie, error) {
	for _, url := range urls {
		var probe storage.Cookie
		if probe.PlaceAt(url); !j.reaches(probe) {
			return nil, outOfReach(url)
		}
	}
	held, err := cdp.Call(ctx, j.root, cdpstorage.GetCookies, cdpstorage.GetCookiesParams{BrowserContextID: j.context.ID})
	cookies := []storage.Cookie{}
	for _, raw := range held.Cookies {
		cookie := CookieFrom(raw)
		wanted := len(urls) == 0 || slices.ContainsFunc(urls, func(url string) bool { return fits(&cookie, url) })
		if wanted && !raw.PartitionKeyOpaque && j.reaches(cookie) {
			cookies = append(cookies, cookie)
		}
	}
	slices.SortStableFunc(cookies, func(a, b storage.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, err
}

// SetCookies stores cookies, or deletes those that have expired. It returns the
// ones that the browser accepted without complaint and yet did not keep.
func (j *Jar) SetCookies(ctx context.Context, cookies []storage.Cookie) (dropped []storage.Cookie, err error) {
	if err := j.store(ctx, cookies); err != nil {
		return nil, err
	}
	held, err := j.Cookies(ctx, nil)
	kept := map[cookieKey]bool{}
	for _, cookie := range held {
		kept[keyOf(cookie)] = true
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(cookie storage.Cookie) bool {
		return kept[keyOf(cookie)] || cookie.Expired(time.Now())
	}), err
}

// ClearCookies deletes the cookies of the urls' hosts, or without urls all in
// reach. It returns how many were in reach before and after.
func (j *Jar) ClearCookies(ctx context.Context, urls []string) (before, after int, err error) {
	doomed, err := j.where(ctx, urls, (*storage.Cookie).BelongsTo)
	if err != nil {
		return 0, 0, err
	}
	held, err := j.Cookies(ctx, nil)
	if err != nil {
		return 0, 0, err
	}
	if len(urls) == 0 && !j.Limited {
		_, err = cdp.Call(ctx, j.root, cdpstorage.ClearCookies, cdpstorage.ClearCookiesParams{BrowserContextID: j.context.ID})
	} else {
		for i := range doomed {
			doomed[i].Expires = 0
		}
		err = j.store(ctx, doomed)
	}
	if err != nil {
		return 0, 0, err
	}
	left, err := j.Cookies(ctx, nil)
	return len(held), len(left), err
}

func (j *Jar) store(ctx context.Context, cookies []storage.Cookie) error {
	params := cdpstorage.SetCookiesParams{BrowserContextID: j.context.ID}
	for _, cookie := range cookies {
		if !j.reaches(cookie) {
			return outOfReach(cookie.Domain)
		}
		params.Cookies = append(params.Cookies, cookieParam(cookie))
	}
	if len(cookies) == 0 {
		return nil
	}
	_, err := cdp.Call(ctx, j.root, cdpstorage.SetCookies, params)
	if wire.Refused(err) {
		return fault.New(fault.InvalidArgument, "the browser finds one of the cookies invalid, so none was set").
			Then("Check each domain, and spaces around names and values. " +
				"__Secure- and __Host- names need secure; __Host- also needs path / and no leading dot.").Because(err)
	}
	return err
}

type cookieKey struct{ name, value, host, path, partition string }

func keyOf(c storage.Cookie) cookieKey {
	// The browser drops the dot before an address, or a name without subdomains.
	return cookieKey{c.Name, c.Value, strings.TrimPrefix(c.Domain, "."), c.Path, c.PartitionKey}
}

// CookieFrom converts a cookie as the browser reports it.
func CookieFrom(raw *network.Cookie) storage.Cookie {
	cookie := storage.Cookie{
		Name: raw.Name, Value: raw.Value, Domain: raw.Domain, Path: raw.Path, Expires: raw.Expires,
		HTTPOnly: raw.HTTPOnly, Secure: raw.Secure, SameSite: cmp.Or(string(raw.SameSite), "Lax"),
	}
	if key := raw.PartitionKey; key != nil {
		cookie.PartitionKey, cookie.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
	}
	return cookie
}

func cookieParam(cookie storage.Cookie) *network.CookieParam {
	param := &network.CookieParam{
		Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path,
		HTTPOnly: cookie.HTTPOnly, Secure: cookie.Secure, SameSite: network.CookieSameSite(cookie.SameSite),
	}
	if cookie.Expires != storage.NoExpiry {
		param.Expires = cdp.TimeSinceEpoch(max(cookie.Expires, 1)) // 0 would be left out
	}
	if cookie.PartitionKey != "" {
		param.PartitionKey = &network.CookiePartitionKey{
			TopLevelSite: cookie.PartitionKey, HasCrossSiteAncestor: cookie.CrossSiteAncestor == nil || *cookie.CrossSiteAncestor,
		}
	}
	return param
}
