package batch

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

var (
	// login is the user name and password of a URL.
	login = regexp.MustCompile(`(://)[^/\\?#\s"]*@`)
	// strayLogin finds them where a missing scheme, or a / or # in the password, makes the text no URL. A port is none.
	strayLogin = regexp.MustCompile(`(^|"|://)[^/:\s"\[]+:\d*[^\d/?\s]\S*@`)
)

// shown returns text as it may be printed or saved: without logins in URLs, and without bound secrets.
func (env Env) shown(text string) string {
	return env.Client.MaskedData(login.ReplaceAllString(text, "$1"))
}

// shownLoosely is shown for text that may hold a malformed URL.
func (env Env) shownLoosely(text string) string {
	return strayLogin.ReplaceAllString(env.shown(text), "${1}"+security.Masked+"@")
}

// shownError hides what a failure quotes of its URL.
func (env Env) shownError(err error) *fault.Error {
	failure := *fault.From(err)
	failure.Message = env.shownLoosely(failure.Message)
	return &failure
}

// nameOf returns what stands for an entry in its record.
func (env Env) nameOf(entry urllist.Entry) string {
	if entry.Err != nil {
		return env.shownLoosely(entry.URL)
	}
	return env.shown(entry.URL)
}

// named returns r under the name of its URL, and without what else it repeats of that URL's secrets.
func (env Env) named(r record.Record, name string) record.Record {
	if r.Error != nil {
		r.Error = env.shownError(r.Error)
	}
	if r.URL, r.FinalURL = name, env.shown(r.FinalURL); r.FinalURL == name {
		r.FinalURL = ""
	}
	return r
}

// holdsSecret reports whether a bound secret is part of url.
func (env Env) holdsSecret(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	return env.Client.MaskedData(rest) != rest
}

// addresses turns the names of a crawl's pages, which hold no secrets, back into what is requested.
type addresses struct {
	listed map[string]string
	logins map[security.Origin]string
}

// add returns the name of a listed page in the crawl.
func (a *addresses) add(p page) string {
	if a.listed == nil {
		a.listed, a.logins = map[string]string{}, map[security.Origin]string{}
	}
	name := cmp.Or(crawl.Resolve(p.name, p.name), p.name)
	if p.URL != p.name {
		a.listed[name] = p.URL
	}
	if origin, _, _ := security.SplitURL(p.URL); security.Login(p.URL) != "" {
		a.logins[origin] = security.Login(p.URL)
	}
	return name
}

// of gives a listed page's login to the other pages of its origin.
func (a *addresses) of(name string) string {
	if url, listed := a.listed[name]; listed || len(a.logins) == 0 {
		return cmp.Or(url, name)
	}
	if origin, _, _ := security.SplitURL(name); a.logins[origin] != "" {
		return strings.Replace(name, "://", "://"+a.logins[origin]+"@", 1)
	}
	return name
}
