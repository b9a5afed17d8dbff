package fetch

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/net/html"

	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/extract/citation"
	"github.com/skiff/skiff/extract/cms"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/extract/source"
	"github.com/skiff/skiff/tools/sessions"
)

const longestTitle = 300

// A visit is one request, on its way by either route.
type visit struct {
	Fetcher
	Request
	session sessions.Saved
	since   version
	agent   string

	began    time.Time // when the server was asked
	onAnswer func(took time.Duration)
}

func (v *visit) answered() {
	if v.onAnswer != nil {
		v.onAnswer(time.Since(v.began))
		v.onAnswer = nil
	}
}

// browse reads the page in the browser. Of request, it takes the Answers.
func (v *visit) browse(ctx context.Context, request render.Request) (*Document, error) {
	found := []records.Record{}
	if v.Records != nil {
		request.Inspect = func(ctx context.Context, s *wire.Session, world runtime.ExecutionContextID) error {
			more, err := scrape.RecordsIn(ctx, s, world, *v.Records)
			found = append(found[:0], more...)
			return err
		}
	}
	page, err := v.load(ctx, request)
	if err != nil {
		return nil, err
	}
	d, err := v.fromBrowser(ctx, page)
	if err != nil || v.Records == nil {
		return d, err
	}
	if d.Text, d.Records = "", found; len(found) == 0 {
		d.Warnings = append(d.Warnings, "No records were found.")
	} else {
		d.Warnings = append(d.Warnings, records.Unmatched(v.Records.Fields, found)...)
	}
	return d, nil
}

func (v *visit) load(ctx context.Context, request render.Request) (render.Page, error) {
	request.URL, request.Limit, request.Links, request.Run = v.URL, v.Limit, v.Links, v.Run
	page, err := v.Pool.Render(ctx, pool.Request{
		Request: request, State: v.session.State, Reuse: v.Reuse, Tabs: v.Tabs,
		Setup: pool.Setup{Session: v.session.Digest, Lean: v.Lean, Studies: v.Render == Auto},
	})
	if err != nil {
		return page, err
	}
	if v.onAnswer != nil && page.Status < http.StatusBadRequest {
		v.began = time.Now().Add(-page.Waited)
		v.answered()
	}
	return page, v.Policy.Page(page.URL)
}

func (v *visit) fromBrowser(ctx context.Context, page render.Page) (d *Document, err error) {
	var doc *html.Node
	if page.HTML != "" {
		if doc, err = html.Parse(strings.NewReader(page.HTML)); err != nil {
			return nil, unparsable(err)
		}
	}
	if d, err = v.document(ctx, page, doc, ViaBrowser); err != nil || !v.Links {
		return d, err
	}
	written := make([]Link, len(page.Links))
	for i, link := range page.Links {
		written[i] = Link{URL: link.Address, Text: link.Text}
	}
	d.Links = source.Resolve(cmp.Or(page.BaseURL, page.URL), written)
	return d, nil
}

// document is where both routes end. doc is what the page shows, or nil for a file.
func (v *visit) document(ctx context.Context, page render.Page, doc *html.Node, via string) (d *Document, err error) {
	d = &Document{About: About{
		URL: page.URL, HTTPStatus: page.Status, RetryAfter: page.Header.Get("Retry-After"), ContentType: mediaType(page.Header),
		Omitted: page.Omitted,
	}}
	if v.Render != "" {
		d.Via = via
	}
	if doc == nil {
		err = v.readFile(ctx, d, page)
	} else {
		v.readPage(d, doc, cmp.Or(page.BaseURL, page.URL))
	}
	if err != nil {
		return nil, err
	}
	verdict := health.Classify(health.Page{
		URL: page.URL, RequestedURL: v.URL, Status: page.Status, Header: page.Header, Doc: doc, Text: d.Text,
	})
	if err := checkSession(v.session, v.URL, verdict); err != nil {
		return nil, err
	}
	if advice := v.Keyring.Advice(page.URL, page.Status, page.Header); advice != "" {
		d.Warnings = append(d.Warnings, advice)
	}
	d.Health, d.HealthReasons, d.CMS = verdict.Health, verdict.Reasons, cms.Detect(doc, page.Header)
	d.Title = budget.Label(strings.Join(strings.Fields(d.Title), " "), longestTitle)
	return d, nil
}

func (v *visit) readPage(d *Document, doc *html.Node, baseURL string) {
	d.Title = goquery.NewDocumentFromNode(doc).FindMatcher(goquery.Single("title")).Text()
	d.Citation = new(citation.FromHTML(doc, d.URL, time.Now()))
	if v.Links {
		d.Canonical = source.Canonical(doc, baseURL)
	}
	content, omitted := contentOf(doc, baseURL, v.Key)
	if v.Records == nil {
		d.Omitted = append(d.Omitted, omitted...)
	}
	if v.Format == Text {
		d.Text = content.Text()
	} else {
		d.Text = content.Markdown()
	}
}
