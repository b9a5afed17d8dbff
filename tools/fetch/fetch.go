// Package fetch turns an address into readable text, with what is known of its
// source. It joins the browser's rendering to the extractors.
package fetch

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/net/html"

	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/extract/citation"
	"github.com/skiff/skiff/extract/cms"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/sessions"
)

const longestTitle = 300

// Format is how a web page's text is written.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	Text     Format = "text"
)

// Fetcher is what fetching works with.
type Fetcher struct {
	Pool     *pool.Pool
	Policy   *security.Policy
	PDF      *pdf.Extractor
	Sessions string // the folder of saved sessions
}

// Request asks for one address, which has passed the policy.
type Request struct {
	Key
	Limit time.Duration // for the load
	Lean  bool          // no images, fonts or media
	Reuse bool          // reset an earlier request's tab, in place of opening one
	// Records, if set, asks for records in place of text.
	Records *scrape.Request
}

// About is what is known of a document beside its text.
type About struct {
	URL           string           `json:"url"`
	Title         string           `json:"title,omitempty"`
	HTTPStatus    int              `json:"httpStatus"`
	RetryAfter    string           `json:"retryAfter,omitempty"`
	ContentType   string           `json:"contentType,omitempty"`
	Health        health.Health    `json:"health"`
	HealthReasons []string         `json:"healthReasons,omitempty"`
	Citation      *citation.Item   `json:"citation,omitempty"`
	CMS           string           `json:"cms,omitempty"`
	Omitted       []fault.Omission `json:"omitted,omitempty"`
}

// Document is a fetched page or file.
type Document struct {
	About
	Text     string
	Records  []records.Record
	Warnings []string
}

// Fetch renders an address and reads it. An HTTP error or a wall is no failure, and shows in Health.
func (f Fetcher) Fetch(ctx context.Context, request Request) (*Document, error) {
	var found []records.Record
	var inspect render.Inspector
	if request.Records != nil {
		inspect = func(ctx context.Context, s *wire.Session, world runtime.ExecutionContextID) (err error) {
			found, err = scrape.RecordsIn(ctx, s, world, *request.Records)
			return err
		}
	}
	session, err := f.loadSession(request.Session)
	if err != nil {
		return nil, err
	}
	page, err := f.render(ctx, request, session, inspect)
	if err != nil {
		return nil, err
	}
	d := &Document{About: About{
		URL: page.URL, HTTPStatus: page.Status, RetryAfter: page.Header.Get("Retry-After"), ContentType: mediaType(page.Header),
		Omitted: page.Omitted,
	}}
	var doc *html.Node
	if page.HTML == "" {
		err = f.readFile(ctx, d, page)
	} else {
		doc, err = d.readPage(page, request)
	}
	if err != nil {
		return nil, err
	}
	verdict := health.Classify(health.Page{
		URL: page.URL, RequestedURL: request.URL, Status: page.Status, Header: page.Header, Doc: doc, Text: d.Text,
	})
	if err := checkSession(session, request.URL, verdict); err != nil {
		return nil, err
	}
	d.Health, d.HealthReasons, d.CMS = verdict.Health, verdict.Reasons, cms.Detect(doc, page.Header)
	d.Title = budget.Label(strings.Join(strings.Fields(d.Title), " "), longestTitle)
	if request.Records != nil {
		d.Text, d.Records = "", append([]records.Record{}, found...)
		if len(found) == 0 {
			d.Warnings = append(d.Warnings, "No records were found.")
		} else {
			d.Warnings = append(d.Warnings, records.Unmatched(request.Records.Fields, found)...)
		}
	}
	return d, nil
}

func (f Fetcher) render(ctx context.Context, request Request, session sessions.Saved, inspect render.Inspector) (render.Page, error) {
	page, err := f.Pool.Render(ctx, pool.Request{
		URL: request.URL, Limit: request.Limit, State: session.State, Reuse: request.Reuse, Inspect: inspect,
		Setup: pool.Setup{Session: session.Digest, Lean: request.Lean},
	})
	if err != nil {
		return page, err
	}
	return page, f.Policy.Page(page.URL)
}

func (d *Document) readPage(page render.Page, request Request) (*html.Node, error) {
	doc, err := html.Parse(strings.NewReader(page.HTML))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "the page cannot be parsed: %v", err).Then("Open it with browser_goto.").Because(err)
	}
	d.Title = goquery.NewDocumentFromNode(doc).Find("title").First().Text()
	d.Citation = new(citation.FromHTML(doc, page.URL, time.Now()))
	content, omitted := contentOf(doc, cmp.Or(page.BaseURL, page.URL), request.Key)
	if request.Records == nil {
		d.Omitted = append(d.Omitted, omitted...)
	}
	if request.Format == Text {
		d.Text = content.Text()
	} else {
		d.Text, err = content.Markdown()
	}
	return doc, err
}
