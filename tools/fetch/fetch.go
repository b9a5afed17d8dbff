// Package fetch turns an address into readable text, with what is known of its
// source. It joins the browser's rendering, or a page's HTML alone, to the extractors.
package fetch

import (
	"context"
	"time"

	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/extract/citation"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/extract/source"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

// Render says which pages the browser reads.
type Render string

// The choices. With none, it reads all.
const (
	Auto   Render = "auto" // all but those of a kind that has read the same without it
	Always Render = "always"
	Never  Render = "never"
)

// The routes by which a page is read.
const (
	ViaHTTP    = "http"
	ViaBrowser = "browser"
)

// Link is a way from one page to another.
type Link = source.Link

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
	Keyring  *secrets.Keyring // which the pool sends; may be nil
	Sessions string           // the folder of saved sessions
	Kinds    *Kinds           // needed for Auto
}

// Request asks for one address, which has passed the policy.
type Request struct {
	Key
	Limit time.Duration // for the load
	Lean  bool          // no images, fonts or media
	Reuse bool          // reset an earlier request's tab, in place of opening one
	Tabs  int           // that load at once with Reuse; 0 is no limit

	Render Render
	Links  bool   // fill Trail.Links and Canonical
	Run    string // names the requests that may share evidence and a cache
	Since  string // an earlier Trail.Version of this address, under the same options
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

// Trail is what a batch needs to know of a document.
type Trail struct {
	Via       string `json:"via,omitempty"`   // only if the request chose its Render
	Links     []Link `json:"links,omitempty"` // all of them, shown or not
	Canonical string `json:"canonical,omitempty"`
	// Version is set if the same bytes, with the same scripts and styles, would give the same document.
	Version string `json:"version,omitempty"`
	// NotModified is set, and nothing else is known, if the page is as it was at Request.Since.
	NotModified bool `json:"notModified,omitzero"`
	// Kind is set if the page was read without the browser on the evidence of others.
	Kind string `json:"kind,omitempty"`
	// Redo is a Kind that was wrongly trusted. Its pages, even those still to come, need the browser.
	Redo string `json:"redo,omitempty"`
}

// Document is a fetched page or file.
type Document struct {
	About
	Trail
	Text     string
	Records  []records.Record
	Warnings []string

	files files // set if the same bytes give the same document for as long as these stay the same
}

// Fetch reads an address. An HTTP error or a wall is no failure, and shows in Health.
func (f Fetcher) Fetch(ctx context.Context, request Request) (*Document, error) {
	session, err := f.loadSession(request.Session)
	if err != nil {
		return nil, err
	}
	v := &visit{Fetcher: f, Request: request, session: session, since: parseVersion(request.Since, request.Render)}
	v.onAnswer, _ = ctx.Value(answerKey{}).(func(time.Duration))
	switch {
	case request.Render == Never && request.Records != nil:
		return nil, fault.New(fault.InvalidArgument, "records are read in the browser").Then("Leave out --render never.")
	case request.Render == Never && f.Pool.HasOwnRoute():
		return nil, fault.New(fault.InvalidArgument, "the browser is attached or has a route of its own, which HTTP alone would go around").
			Then("Leave out --render never, or name the proxy with --proxy.")
	case request.Render == Never, request.Render == Auto && v.mayGoDirect():
		return v.direct(ctx)
	}
	return v.browse(ctx, render.Request{})
}

type answerKey struct{}

// OnAnswer returns a context under which Fetch calls answered once the server has sent its
// page, with how long that took. It is not called for a failure or an error status.
func OnAnswer(ctx context.Context, answered func(took time.Duration)) context.Context {
	return context.WithValue(ctx, answerKey{}, answered)
}
