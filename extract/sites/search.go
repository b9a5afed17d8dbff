package sites

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/skiff/skiff/extract/internal/jsonld"
)

// Result is one result of a search.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	// Opaque says that URL is Google's redirect with an encrypted address, which only Google can tell.
	Opaque bool `json:"-"`
}

// File returns the stem of the name to save the result under, and the text.
func (r Result) File() (stem, text string) {
	return cmp.Or(r.Title, "result"), fmt.Sprintf("Title: %s\nURL: %s\nSnippet:\n%s", r.Title, r.URL, r.Snippet)
}

// ResultList is one page of Google's results.
type ResultList struct {
	State      State
	Results    []Result
	ConsentUID string // of the button that answers a consent notice
}

// SearchURL returns the address of a search at base, or at Google if base is empty.
func SearchURL(base, query string) string {
	separator := "?"
	if strings.Contains(base, "?") {
		separator = "&"
	}
	return cmp.Or(base, GoogleSearchURL) + separator + "q=" + url.QueryEscape(query)
}

// Results reads a page of Google Search. The site's notices count only where
// there are no results, since a result may quote any of them.
func (p Page) Results() ResultList {
	list := ResultList{State: Listed, ConsentUID: p.consentButton()}
	list.Results = p.resultsUnder(p.root.Find(googleSearch.result).Find(googleSearch.title))
	if len(list.Results) == 0 {
		list.Results = p.resultsUnder(p.root.Find(googleSearch.area).Find(googleSearch.heading))
	}
	if len(list.Results) == 0 {
		list.Results = p.listedResults()
	}
	if list.Results = distinct(list.Results, func(r Result) string { return r.URL }); len(list.Results) > 0 {
		return list
	}
	switch text := textOf(p.root); {
	case googleSearch.empty.occurIn(text):
	case googleSearch.blocked.occurIn(text), p.isChallenge():
		list.State = Blocked
	default:
		list.State = Unrecognised
	}
	return list
}

// resultsUnder goes by titles rather than boxes, as boxes nest.
func (p Page) resultsUnder(titles *goquery.Selection) []Result {
	var results []Result
	for _, title := range titles.EachIter() {
		box := title.Closest(googleSearch.result)
		link := title.Closest("a[href]").AddSelection(title.Find("a[href]")).AddSelection(box.Find("a[href]")).First()
		result := Result{Title: textOf(title), URL: p.destination(attribute(link, "href")), Snippet: googleSearch.snippet.text(box)}
		_, result.Opaque = p.redirectParams(result.URL)
		if result.Title != "" && result.URL != "" {
			results = append(results, result)
		}
	}
	return results
}

func (p Page) listedResults() []Result {
	var results []Result
	for _, entry := range p.searchEntries() {
		if item := entry.At("item"); item.At("url").Text() != "" {
			entry = item
		}
		if target := p.absolute(entry.At("url").Text()); target != "" {
			results = append(results, Result{Title: entry.Text(), URL: target, Snippet: entry.At("description").Text()})
		}
	}
	return results
}

// searchEntries leaves out other lists, such as a page's breadcrumbs.
func (p Page) searchEntries() []jsonld.Thing {
	var entries []jsonld.Thing
	for _, page := range p.things("SearchResultsPage") {
		entries = append(entries, page.At("mainEntity", "itemListElement").Items()...)
	}
	return entries
}

// destination returns where a link leads, past Google's own redirect if that names the address.
func (p Page) destination(href string) string {
	link := p.absolute(href)
	if params, redirects := p.redirectParams(link); redirects {
		for _, name := range []string{"q", "url"} {
			if strings.ContainsAny(params.Get(name), ":/") { // an encrypted one has neither
				return p.absolute(params.Get(name))
			}
		}
	}
	return link
}

// redirectParams returns the query of a link that goes through the site's own redirect.
func (p Page) redirectParams(link string) (url.Values, bool) {
	u, err := url.Parse(link)
	if err != nil || u.Host != p.base.Host || u.Path != "/url" && u.Path != "/goto" {
		return nil, false
	}
	return u.Query(), true
}

func (p Page) consentButton() string {
	for _, button := range p.root.Find("button, [role=button], input[type=submit]").Filter("[" + uidAttribute + "]").EachIter() {
		if googleSearch.consentNames.include(cmp.Or(nameOf(button), attribute(button, "value"))) {
			return attribute(button, uidAttribute)
		}
	}
	return attribute(googleSearch.consent.find(p.root), uidAttribute)
}
