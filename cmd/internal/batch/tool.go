package batch

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/fetch"
)

const (
	blankURL = "about:blank"
	// revivals is how often a lost browser is asked for again, a second apart.
	revivals = 3
)

// toolFetcher fetches by calling web_fetch, as any other client would.
type toolFetcher struct {
	client  *call.Client
	session string
	tabs    int
}

func (f *toolFetcher) call(ctx context.Context, job runner.Job) call.Answer[fetch.Result] {
	args := fetch.Args{
		URL: call.URL(job.URL), Format: fetch.Format(job.Format), Selector: job.Selector, Session: f.session,
		FullPage: job.FullPage, TimeoutMs: job.TimeoutMs, BlockMedia: !job.Media, Whole: true, ReuseTab: true,
		Render: fetch.Render(job.Render), Links: job.Links, Run: job.Run, Since: job.Since, Tabs: f.tabs,
	}
	if job.Fields != "" {
		args.Fields = encode(job.Fields)
	}
	return fetch.Tool.Call(ctx, f.client, args)
}

func encode(plain any) []byte {
	encoded, _ := json.Marshal(plain, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return encoded
}

// check tries the job on a blank page. A missing browser, an unknown session or
// a bad selector then stops the run, and is not recorded against every URL.
func (f *toolFetcher) check(ctx context.Context, job runner.Job) error {
	if reply := f.call(ctx, runner.Job{URL: blankURL, Media: job.Media, Render: job.Render}); reply.Err != nil {
		return reply.Err
	}
	if job.URL = blankURL; job.WantsRecords() {
		if reply := f.call(ctx, job); reply.Err != nil && reply.Err.Code == fault.InvalidArgument {
			return reply.Err
		}
	}
	return nil
}

// Fetch implements runner.Fetcher.
func (f *toolFetcher) Fetch(ctx context.Context, job runner.Job, answered func(time.Duration)) (runner.Page, error) {
	reply := f.call(fetch.OnAnswer(ctx, answered), job)
	if reply.Err != nil {
		return runner.Page{Record: record.Failure(job.URL, forShell(reply.Err))}, f.revive(ctx, job, reply.Err)
	}
	got := reply.Result()
	r := record.Record{
		URL: job.URL, OK: true, HTTPStatus: got.HTTPStatus, Health: string(got.Health), HealthReasons: got.HealthReasons,
		Title: got.Title, CMS: got.CMS, Text: reply.Text, Records: got.Records, Warnings: reply.Warnings, Via: got.Via, Trace: traceOf(job, got),
	}
	for _, omission := range got.Omitted {
		if omission.Next == fetch.AskForFullPage {
			omission.Next = "Fetch it with --full-page."
		}
		r.Omitted = append(r.Omitted, omission)
	}
	if got.URL != job.URL {
		r.FinalURL = got.URL
	}
	if got.Citation != nil {
		r.Citation = encode(got.Citation)
	}
	const next = "Open the address in a browser to see why."
	switch {
	case r.HTTPStatus == http.StatusUnauthorized: // the warning is its cure
		r.OK, r.Error = false, fault.New(fault.Navigation, "the server answered HTTP 401").Then("%s", strings.Join(r.Warnings, " "))
	case r.HTTPStatus >= http.StatusBadRequest:
		r.OK, r.Error = false, fault.New(fault.Navigation, "the server answered HTTP %d", r.HTTPStatus).Then(next)
	case r.Health == "error":
		r.OK, r.Error = false, fault.New(fault.Navigation, "the page is broken: %s", strings.Join(r.HealthReasons, "; ")).Then(next)
	}
	return runner.Page{Record: r, RetryAfter: got.RetryAfter}, nil
}

func traceOf(job runner.Job, got fetch.Result) record.Trace {
	trace := record.Trace{Canonical: got.Canonical, Version: got.Version, NotModified: got.NotModified, Kind: got.Kind, Redo: got.Redo}
	if job.Links {
		trace.Links = make([]string, len(got.Links))
		for i, link := range got.Links {
			trace.Links[i] = link.URL
		}
	}
	return trace
}

// revive returns an error if failure was not the page's, but that of a browser that will not come back.
func (f *toolFetcher) revive(ctx context.Context, job runner.Job, failure *fault.Error) (err error) {
	if failure.Code == fault.Navigation || failure.Code == fault.Permission || !f.client.Config().Pool.HasBeenUsed() {
		return nil
	}
	for range revivals {
		if err = f.check(ctx, runner.Job{Media: job.Media, Render: job.Render}); err == nil || await.Sleep(ctx, time.Second) != nil {
			break
		}
	}
	return err
}

// forShell replaces advice about tools and their arguments, which a shell has none of.
func forShell(err *fault.Error) *fault.Error {
	if fault.IsOfCertificate(err) {
		return err
	}
	switch err.Code {
	case fault.Timeout:
		return fault.New(err.Code, "%s", err.Message).Then("Try again with a longer --timeout.")
	case fault.Navigation, fault.BrowserLost, fault.Unsupported:
		return fault.New(err.Code, "%s", err.Message).Then("Open the address in a browser to see why.")
	}
	return err
}
