package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/rank"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

const longestTitle = 120

// Entry is a page in a site's map.
type Entry struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// Reading is a page that was read for its links.
type Reading struct {
	Page
	Status int
	Err    *fault.Error // unless the page is OK
}

// Mapper lists a site's pages. It reads those that links lead to, and takes the word of llms.txt and sitemaps for the others.
type Mapper struct {
	Scope  *Scope
	Limits Limits
	Width  int
	// BesideLists, if set, takes the place of Limits.Pages for a site whose lists name more pages than that.
	BesideLists int
	// Patience, if set, is how long the lists may take, and then the links.
	Patience time.Duration
	// More is the step that gets what a limit left out.
	More string

	Policy urllist.Policy
	Get    polite.Get
	Robots *polite.Robots
	Read   func(ctx context.Context, url string) (Reading, error)
}

// Map is a site's pages, in the order that they were found.
type Map struct {
	Pages   []Entry
	Omitted []fault.Omission
}

// mapping is one run of a Mapper.
type mapping struct {
	Mapper
	Map
	crawl    *Crawl
	index    map[ID]int // in Pages, where a dropped page leaves a blank
	site     string     // the address that the first page has
	failures int
	failure  *fault.Error // the first
}

// errBusy ends the reading of a site that asks for a pause.
var errBusy = errors.New("the site is busy")

// Run maps the folder of start.
func (mapper Mapper) Run(ctx context.Context, start string) (Map, error) {
	m := &mapping{Mapper: mapper, index: map[ID]int{}, site: Resolve(start, start)}
	if m.site == "" {
		return Map{}, fault.New(fault.InvalidArgument, "%.200q is not an http or https URL", start).Then("Serve the site over HTTP.")
	}
	m.crawl = New(m.Scope, m.Limits, m.site)
	defer m.crawl.Close()
	m.crawl.Found = func(link Anchor) { m.add(link.URL, link.Text) }
	m.crawl.Pages = 1
	if err := Walk(ctx, m.crawl, 1, m.Read, m.note); err != nil && !errors.Is(err, errBusy) {
		return Map{}, err
	}
	linked := len(m.Pages)
	m.patiently(ctx, m.readLists)
	m.crawl.Pages = m.Limits.Pages
	if m.BesideLists > 0 && len(m.Pages)-linked > m.BesideLists {
		m.crawl.Pages = m.BesideLists
	}
	var err error
	m.patiently(ctx, func(ctx context.Context) { err = Walk(ctx, m.crawl, m.Width, m.Read, m.note) })
	stopped := errors.Is(err, errBusy) || errors.Is(err, context.DeadlineExceeded)
	if ctx.Err() != nil || err != nil && !stopped {
		return Map{}, cmp.Or(ctx.Err(), err)
	}
	m.mergeMarkdownTwins()
	m.Pages = slices.DeleteFunc(m.Pages, func(e Entry) bool { return e.URL == "" })
	if len(m.Pages) == 0 && m.failure != nil {
		return Map{}, m.failure
	}
	m.sayWhatIsMissing(stopped)
	return m.Map, nil
}

func (m *mapping) patiently(ctx context.Context, step func(context.Context)) {
	if m.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, m.Patience)
		defer cancel()
	}
	step(ctx)
}

func (m *mapping) omit(next, format string, args ...any) {
	m.Omitted = append(m.Omitted, fault.Omission{What: fmt.Sprintf(format, args...), Next: next})
}

func (m *mapping) sayWhatIsMissing(stopped bool) {
	if stopped || m.crawl.Waiting() > 0 {
		m.omit(m.More, "any pages that only unread ones link to; %d were read", m.crawl.kept)
	}
	if m.failures > 0 {
		m.omit(m.failure.Next, "the links of pages that could not be read (%d): %s", m.failures, m.failure.Message)
	}
	for _, line := range m.crawl.Traps() {
		m.omit("Start at such a link to go on.", "%s", line)
	}
}

// add keeps the first title that a page is given.
func (m *mapping) add(url, title string) *Entry {
	id := PageID(url)
	at, known := m.index[id]
	if !known {
		at, m.index[id] = len(m.Pages), len(m.Pages)
		m.Pages = append(m.Pages, Entry{URL: url})
	}
	entry := &m.Pages[at]
	entry.Title = cmp.Or(entry.Title, label(title))
	return entry
}

func label(title string) string {
	return budget.Label(strings.Join(strings.Fields(title), " "), longestTitle)
}

// drop also keeps a list from adding the page later.
func (m *mapping) drop(url string) { m.add(url, "").URL = "" }

// note corrects the map by a page that was read.
func (m *mapping) note(from Link, read Reading) error {
	if from.IsFirst() && read.OK {
		m.add(cmp.Or(Clean(read.URL), from.URL), "") // ahead of its links
	}
	outcome := m.crawl.Add(from, read.Page)
	if from.IsFirst() {
		m.site = outcome.URL
	}
	if !read.OK {
		return m.noteFailure(from, read, outcome)
	}
	if PageID(from.URL) != PageID(outcome.URL) || outcome.SameAs != 0 {
		m.drop(from.URL)
	}
	if at, known := m.index[outcome.Replaces]; known {
		m.Pages[at].URL = ""
	}
	if !outcome.Outside && !outcome.Repeat && outcome.SameAs == 0 {
		entry := m.add(outcome.URL, "")
		entry.URL, entry.Title = outcome.URL, cmp.Or(label(read.Title), entry.Title)
	}
	return nil
}

func (m *mapping) noteFailure(from Link, read Reading, outcome Outcome) error {
	gone := read.Status == http.StatusNotFound || read.Status == http.StatusGone
	if !outcome.Repeat && (gone || read.Err.Code == fault.Unsupported) {
		m.drop(from.URL)
	}
	if from.IsFirst() || !gone && read.Err.Code != fault.Unsupported {
		m.failures++
		m.failure = cmp.Or(m.failure, read.Err)
	}
	if read.Status == http.StatusTooManyRequests && m.Patience > 0 {
		return errBusy
	}
	return nil
}

// Best returns the pages whose title or address has words of query, the best first.
func (m Map) Best(query string) (best []Entry) {
	items := make([]rank.Item, len(m.Pages))
	for i, page := range m.Pages {
		a := split(page.URL)
		items[i] = rank.Item{Title: page.Title, Text: wordsOfPath.Replace(unescape(a.path) + a.suffix())}
	}
	for _, i := range rank.Best(query, items) {
		best = append(best, m.Pages[i])
	}
	return best
}

var wordsOfPath = strings.NewReplacer("/", " ", "-", " ", "_", " ", ".", " ")
