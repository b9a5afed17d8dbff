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
	if v.since.covers(response) {
		return &Document{About: About{URL: response.URL, HTTPStatus: http.StatusOK}, Trail: Trail{Via: ViaHTTP, NotModified: true}}, nil
	}
	d, err := v.readResponse(ctx, response)
	switch {
	case err != nil:
		return nil, err
	case v.Render == Auto && d.Health == health.Blocked && response.Status != http.StatusTooManyRequests:
		again, err := v.askAgain(ctx)
		if err == nil {
			again.Redo = d.Redo
		}
		return again, err
	case d.files != nil && response.Status == http.StatusOK:
		d.Version = version{response.Validators(), digestOf(response.Body), v.agent, d.files}.String()
	case d.files != nil:
		d.Version = version{Agent: v.agent}.String()
	}
	return d, nil
}

func (v *visit) download(ctx context.Context) (response plain.Response, err error) {
	if v.agent, err = v.chooseAgent(ctx); err != nil {
		return response, err
	}
	if !v.hasSameFiles(ctx, v.since) {
		v.since = version{}
	}
	v.began = time.Now()
	return v.get(ctx, v.URL, v.since.Validators)
}

func (v *visit) get(ctx context.Context, address string, since plain.Validators) (plain.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, v.Limit, render.TimedOut(address, v.Limit))
	defer cancel()
	return v.Pool.Get(ctx, plain.Request{
		URL: address, Agent: v.agent, MaxBytes: render.MaxFileBytes, Cookies: v.session.State.Cookies, Since: since,
	})
}

// chooseAgent starts the browser for its user agent only if no version that the run has met names it.
func (v *visit) chooseAgent(ctx context.Context) (agent string, err error) {
	if v.Render == Never {
		return plainAgent, nil
	}
	agent = v.since.Agent
	if known := v.Kinds.agent.Load(); agent == "" && known != nil {
		return *known, nil
	}
	if agent == "" {
		if agent, err = v.Pool.Agent(ctx); err != nil {
			return "", err
		}
	}
	v.Kinds.agent.Store(&agent)
	return agent, nil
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

func (v *visit) readResponse(ctx context.Context, response plain.Response) (*Document, error) {
	kind := mediaType(response.Header)
	if kind == "" {
		kind, _, _ = strings.Cut(http.DetectContentType(response.Body), ";")
	}
	isPage := kind == "text/html" || kind == "application/xhtml+xml"
	if !isPage || response.Status == http.StatusNoContent {
		return ofBytesAlone(v.document(ctx, fetched(response), nil, ViaHTTP))
	}
	page, err := source.Parse(response.Body, response.Header.Get("Content-Type"), response.URL)
	switch {
	case v.Render == Auto && response.Status < http.StatusBadRequest:
		if err != nil || kind != "text/html" || response.Header.Get("Refresh") != "" || len(response.Body) > render.MaxMarkup {
			return v.browse(ctx, replayOf(response))
		}
		return v.readByEvidence(ctx, received{Response: response, page: page})
	case err != nil:
		return nil, unparsable(err)
	case v.Render == Auto && page.Scripted && len(page.Links()) == 0:
		return v.browse(ctx, replayOf(response)) // a static host answers an application's every route with such an error page
	}
	return ofBytesAlone(v.fromSource(ctx, received{Response: response, page: page}, new(source.Styles).Read(page)))
}

func ofBytesAlone(d *Document, err error) (*Document, error) {
	if err == nil {
		d.files = files{}
	}
	return d, err
}

func fetched(response plain.Response) render.Page {
	return render.Page{URL: response.URL, Status: response.Status, Header: response.Header, File: response.Body}
}

// replayOf has the browser read what has already come.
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
