package tabs

import (
	"context"
	"fmt"
	"strings"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

// Cookies is a family of tools.
var Cookies = call.NewFamily("Cookies and saved sessions", getCookies, setCookies, clearCookies, exportState, importState, passkey)

// warnIfLimited says when an answer covers only a part of the user's browser.
func warnIfLimited(env *call.Env, limited bool) {
	if limited {
		env.Warn("This is the user's browser, so only the sites of tabs that you opened or selected are covered.")
	}
}

// someOf names the first few of many.
func someOf(names []string) string {
	const most = 5
	if more := len(names) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), more)
	}
	return strings.Join(names, ", ")
}

func describeDropped(cookies []storage.Cookie) string {
	names := make([]string, len(cookies))
	for i, cookie := range cookies {
		names[i] = fmt.Sprintf("%.60q of %.100s", cookie.Name, cookie.Domain)
	}
	return "the browser did not keep " + someOf(names)
}

const whyDropped = "sameSite None needs secure, and a later cookie of the same name, domain and path replaces an earlier one."

// cookieTab chooses among several open browsers.
type cookieTab struct {
	PageID int `json:"pageId" arg:"hidden"`
}

type cookieURLs struct {
	cookieTab
	URLs []call.URL `json:"urls" alias:"url"`
}

func (c cookieURLs) list() []string {
	urls := make([]string, len(c.URLs))
	for i, url := range c.URLs {
		urls[i] = string(url)
	}
	return urls
}

type getCookiesArgs struct {
	cookieURLs
	Offset int `json:"offset" clamp:"0,100000" arg:"hidden"`
}

type getCookiesResult struct {
	Count   int              `json:"count"`
	Cookies []storage.Cookie `json:"cookies"`
}

var getCookies = call.Tool[getCookiesArgs, getCookiesResult]{
	Name:    "browser.get_cookies",
	Summary: "List all cookies, or those sent to urls.",
	Effect:  call.Reads,
	Paged:   "cookies",
	Example: `{"urls":["https://example.org"]}`,
	Run: func(ctx context.Context, env *call.Env, a getCookiesArgs) (getCookiesResult, error) {
		jar, err := env.Browser.Jar(ctx, a.PageID)
		if err != nil {
			return getCookiesResult{}, err
		}
		warnIfLimited(env, jar.Limited && len(a.URLs) == 0)
		cookies, err := jar.Cookies(ctx, a.list())
		cookies = cookies[min(a.Offset, len(cookies)):]
		return getCookiesResult{len(cookies), cookies}, err
	},
}

type cookieArg struct {
	Name     string   `json:"name" arg:"required"`
	Value    string   `json:"value" arg:"required"`
	URL      call.URL `json:"url"`
	Domain   string   `json:"domain"`
	Path     string   `json:"path"`
	Expires  *float64 `json:"expires"`
	HTTPOnly bool     `json:"httpOnly"`
	Secure   bool     `json:"secure"`
	SameSite string   `json:"sameSite" enum:"Strict,Lax,None"`

	// browser_get_cookies gives these for a partitioned cookie.
	PartitionKey      string `json:"partitionKey" arg:"hidden"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor" arg:"hidden"`
}

type setCookiesArgs struct {
	cookieTab
	Cookies []cookieArg `json:"cookies" arg:"required"`
}

func (a setCookiesArgs) checked() ([]storage.Cookie, error) {
	if len(a.Cookies) > storage.MaxCookies {
		return nil, fault.New(fault.InvalidArgument, "there are more than %d cookies", storage.MaxCookies).Then("Set fewer.")
	}
	cookies := make([]storage.Cookie, len(a.Cookies))
	for i, given := range a.Cookies {
		cookies[i] = storage.Cookie{
			Name: given.Name, Value: given.Value, Domain: given.Domain, Path: given.Path, Expires: budget.Or(given.Expires, storage.NoExpiry),
			HTTPOnly: given.HTTPOnly, Secure: given.Secure, SameSite: given.SameSite,
			PartitionKey: given.PartitionKey, CrossSiteAncestor: given.CrossSiteAncestor,
		}
		cookies[i].PlaceAt(string(given.URL))
		if err := cookies[i].Normalize(); err != nil {
			return nil, fault.New(fault.InvalidArgument, "cookies[%d] %v", i, err).Then("Correct it. No cookie was set.")
		}
	}
	return cookies, nil
}

type setCookiesResult struct {
	Status string `json:"status"`
	Count  int    `json:"count"`
}

var setCookies = call.Tool[setCookiesArgs, setCookiesResult]{
	Name:    "browser.set_cookies",
	Summary: "Set cookies, each by url or domain and path.",
	Effect:  call.ChangesPage,
	Example: `{"cookies":[{"name":"theme","value":"dark","url":"https://example.org"}]}`,
	Run: func(ctx context.Context, env *call.Env, a setCookiesArgs) (setCookiesResult, error) {
		cookies, err := a.checked()
		if err != nil {
			return setCookiesResult{}, err
		}
		jar, err := env.Browser.Jar(ctx, a.PageID)
		if err != nil {
			return setCookiesResult{}, err
		}
		dropped, err := jar.SetCookies(ctx, cookies)
		count := len(cookies) - len(dropped)
		if err == nil && len(dropped) > 0 {
			err = fault.New(fault.InvalidArgument, "%s; %d others were set", describeDropped(dropped), count).Then("Correct those: %s", whyDropped)
		}
		return setCookiesResult{"cookies-set", count}, err
	},
}

type clearCookiesResult struct {
	Status string `json:"status"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}

var clearCookies = call.Tool[cookieURLs, clearCookiesResult]{
	Name:    "browser.clear_cookies",
	Summary: "Delete all cookies, or the urls' hosts'.",
	Effect:  call.ChangesPage,
	Example: `{"urls":["https://example.org"]}`,
	Run: func(ctx context.Context, env *call.Env, a cookieURLs) (clearCookiesResult, error) {
		jar, err := env.Browser.Jar(ctx, a.PageID)
		if err != nil {
			return clearCookiesResult{}, err
		}
		warnIfLimited(env, jar.Limited && len(a.URLs) == 0)
		before, after, err := jar.ClearCookies(ctx, a.list())
		return clearCookiesResult{"cookies-cleared", before, after}, err
	},
}
