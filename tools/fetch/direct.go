package fetch

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/extract/source"
	"github.com/skiff/skiff/security"
)

// plainAgent stands for the browser's user agent where no browser is to start.
const plainAgent = "Mozilla/5.0 (compatible; skiff)"

// direct asks for a page by HTTP, and has the browser read those bytes unless their kind is trusted.
func (v *visit) direct(ctx context.Context) (*Document, error) {
	response, err := v.download(ctx)
	refused := slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}, response.Status)
	switch {
	case v.Render == Auto && (refused || errors.Is(err, plain.ErrNotSpoken)):
		return v.askAgain(ctx)
	case err != nil:
		return nil, err
	case response.Truncated:
		return nil, render.TooLarge(response.URL)
	}
	if response.Status < http.StatusBadRequest {
		v.answered()
	}
	now := versionOf(response, v.agent)
	if v.since.covers(response, now) {
		return &Document{About: About{URL: response.URL, HTTPStatus: http.StatusOK}, Trail: Trail{Via: ViaHTTP, NotModified: true}}, nil
	}
	d, isOfSource, err := v.readResponse(ctx, response)
	switch {
	case err != nil:
		return nil, err
	case v.Render == Auto && d.Health == health.Blocked && response.Status != http.StatusTooManyRequests:
		again, err := v.askAgain(ctx)
		if err == nil {
			again.Redo = d.Redo
		}
		return again, err
	case isOfSource && response.Status == http.StatusOK:
		d.Version = now.String()
	}
	return d, nil
}

func (v *visit) download(ctx context.Context) (response plain.Response, err error) {
	switch {
	case v.Render == Never:
		v.agent = plainAgent
	case v.since.Agent != "":
		v.agent = v.since.Agent
	default:
		if v.agent, err = v.browserAgent(ctx); err != nil {
			return response, err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, v.Limit, render.TimedOut(v.URL, v.Limit))
	defer cancel()
	v.began = time.Now()
	return v.Pool.Get(ctx, plain.Request{
		URL: v.URL, Agent: v.agent, MaxBytes: render.MaxFileBytes, Cookies: v.session.State.Cookies, Since: v.since.Validators,
	})
}

func (v *visit) browserAgent(ctx context.Context) (agent string, err error) {
	v.Kinds.mu.Lock()
	agent = v.Kinds.agent
	v.Kinds.mu.Unlock()
	if agent == "" {
		agent, err = v.Pool.Agent(ctx)
		v.Kinds.mu.Lock()
		defer v.Kinds.mu.Unlock()
		v.Kinds.agent = agent
	}
	return agent, err
}

// askAgain leaves to the browser what was refused without it. If that helps, it gets the rest of the origin too.
func (v *visit) askAgain(ctx context.Context) (*Document, error) {
	d, err := v.browse(ctx, render.Request{})
	if origin, _, _ := security.SplitURL(v.URL); err == nil && d.HTTPStatus < http.StatusBadRequest && d.Health != health.Blocked {
		v.Kinds.walled.Store(origin, true)
	}
	return d, err
}

// mayGoDirect reports whether HTTP alone could bring what the browser would get.
func (v *visit) mayGoDirect() bool {
	origin, _, _ := security.SplitURL(v.URL)
	_, walled := v.Kinds.walled.Load(origin)
	// A fragment may choose what a page shows.
	return origin.IsWeb() && !walled && !strings.Contains(v.URL, "#") && v.Records == nil && !v.Pool.HasOwnRoute()
}

// readResponse also reports whether the document is what the bytes alone give.
func (v *visit) readResponse(ctx context.Context, response plain.Response) (_ *Document, isOfSource bool, _ error) {
	kind := mediaType(response.Header)
	if kind == "" {
		kind, _, _ = strings.Cut(http.DetectContentType(response.Body), ";")
	}
	isPage := kind == "text/html" || kind == "application/xhtml+xml"
	if !isPage || response.Status == http.StatusNoContent {
		d, err := v.document(ctx, fetched(response), nil, ViaHTTP)
		return d, true, err
	}
	page, err := source.Parse(response.Body, response.Header.Get("Content-Type"), response.URL)
	switch {
	case v.Render == Auto && response.Status < http.StatusBadRequest:
		if err != nil || kind != "text/html" || response.Header.Get("Refresh") != "" || len(response.Body) > render.MaxMarkup {
			return v.replay(ctx, response)
		}
		return v.readByEvidence(ctx, received{Response: response, page: page})
	case err != nil:
		return nil, false, unparsable(err)
	case v.Render == Auto && page.Scripted && len(page.Links()) == 0:
		return v.replay(ctx, response) // a static host answers an application's every route with such an error page
	}
	d, err := v.fromSource(ctx, received{Response: response, page: page}, new(source.Styles).Read(page))
	return d, true, err
}

// replay has the browser read what has already come.
func (v *visit) replay(ctx context.Context, response plain.Response) (_ *Document, isOfSource bool, _ error) {
	d, err := v.browse(ctx, replayOf(response))
	return d, false, err
}

func fetched(response plain.Response) render.Page {
	return render.Page{URL: response.URL, Status: response.Status, Header: response.Header, File: response.Body}
}

func replayOf(response plain.Response) (request render.Request) {
	for _, hop := range append(slices.Clip(response.Redirects), response) {
		request.Answers = append(request.Answers, render.Answer{URL: hop.URL, Status: hop.Status, Header: hop.Header, Body: hop.Body})
	}
	return request
}

func (v *visit) fromSource(ctx context.Context, got received, reading source.Reading) (*Document, error) {
	read := fetched(got.Response)
	read.BaseURL = got.page.BaseURL
	d, err := v.document(ctx, read, reading.Doc, ViaHTTP)
	if err == nil && v.Links {
		d.Links = got.page.Links()
	}
	return d, err
}

func unparsable(err error) error {
	return fault.New(fault.Unsupported, "the page cannot be parsed: %v", err).Then("Open it with browser_goto.").Because(err)
}
