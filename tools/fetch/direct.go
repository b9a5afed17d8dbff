package fetch

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
	"github.com/skiff/skiff/security"
)

const (
	// plainAgent stands for the browser's user agent where no browser is to start.
	plainAgent = "Mozilla/5.0 (compatible; skiff)"
	// mostWaits bounds how many checks of other pages one page waits for.
	mostWaits = 3
)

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
	if err == nil && isOfSource && response.Status == http.StatusOK {
		d.Version = now.String()
	}
	return d, err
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
	if origin, _, _ := security.SplitURL(v.URL); err == nil && d.HTTPStatus < http.StatusBadRequest {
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
			d, err := v.browse(ctx, replayOf(response))
			return d, false, err
		}
		return v.readByEvidence(ctx, response, page)
	case err != nil:
		return nil, false, unparsable(err)
	}
	d, err := v.fromSource(ctx, response, page, new(source.Styles).Read(page))
	return d, true, err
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

func (v *visit) fromSource(ctx context.Context, response plain.Response, page *source.Page, reading source.Reading) (*Document, error) {
	read := fetched(response)
	read.BaseURL = page.BaseURL
	d, err := v.document(ctx, read, reading.Doc, ViaHTTP)
	if err == nil && v.Links {
		d.Links = page.Links()
	}
	return d, err
}

func (v *visit) readByEvidence(ctx context.Context, response plain.Response, page *source.Page) (_ *Document, isOfSource bool, _ error) {
	k := v.Kinds.of(page, v.Request)
	for waits := 0; ; waits++ {
		reading := k.read(page)
		switch plan := k.plan(reading, response.URL, len(response.Body), waits < mostWaits); plan.route {
		case trust:
			d, err := v.fromSource(ctx, response, page, reading)
			if err != nil {
				return nil, false, err
			}
			if d.Kind = plan.name; len(plan.added) > 0 {
				d.Links = source.Resolve(page.BaseURL, slices.Concat(d.Links, plan.added))
			}
			return d, true, nil
		case compare:
			defer plan.done()
			return v.compare(ctx, response, page, k)
		case browse:
			d, err := v.browse(ctx, replayOf(response))
			return d, false, err
		case wait:
			select {
			case <-plan.after:
			case <-time.After(v.Limit / (2 * mostWaits)):
			case <-ctx.Done():
				return nil, false, context.Cause(ctx)
			}
		}
	}
}

// compare returns the browser's reading of a page, and whether that of its source is the same.
func (v *visit) compare(ctx context.Context, response plain.Response, page *source.Page, k *kind) (_ *Document, same bool, _ error) {
	request := replayOf(response)
	request.Study = &render.StudyRequest{Options: source.NewSyllabus(), Scripts: k.isUntaught()}
	rendered, err := v.load(ctx, request)
	if err != nil {
		return nil, false, err
	}
	d, err := v.fromBrowser(ctx, rendered)
	if err != nil {
		return nil, false, err
	}
	c := comparison{browser: d.Links}
	var lesson source.Lesson
	// Without a lesson, as when a script has led to another page, the two differ.
	taught := rendered.Study != nil && json.Unmarshal(rendered.Study.Lesson, &lesson) == nil
	if taught {
		lesson.Scripts = rendered.Study.Scripts
		c.refuted, c.asked = k.learn(page, lesson), rendered.Study.Asked
	}
	c.reading = k.read(page)
	if own, err := v.fromSource(ctx, response, page, c.reading); err == nil {
		c.sameText, c.own = taught && own.saysTheSame(d), own.Links
	}
	found := k.judge(c)
	d.Redo = found.redo
	return d, found.same, nil
}

func (d *Document) saysTheSame(other *Document) bool {
	return d.URL == other.URL && d.Title == other.Title && d.Text == other.Text && d.Health == other.Health &&
		d.Canonical == other.Canonical && slices.Equal(d.Omitted, other.Omitted)
}

func unparsable(err error) error {
	return fault.New(fault.Unsupported, "the page cannot be parsed: %v", err).Then("Open it with browser_goto.").Because(err)
}
