package fetch

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
)

// mostWaits bounds how many checks of other pages one page waits for. They get half of its time.
const mostWaits = 8

// A received page has come by HTTP, and has yet to be read.
type received struct {
	plain.Response
	page      *source.Page
	isExcerpt bool
}

func (v *visit) readByEvidence(ctx context.Context, got received) (d *Document, err error) {
	got.page.Cookies = visibleCookies(got.Response)
	k := v.Kinds.of(got.page, v.Request)
	if k == nil {
		return v.browse(ctx, replayOf(got.Response))
	}
	patient, cancel := context.WithTimeout(ctx, v.Limit/2)
	defer cancel()
	var redo string // that an excerpt has brought about
	defer func() {
		if d != nil {
			d.Redo = cmp.Or(redo, d.Redo)
		}
	}()
	page := candidate{size: len(got.Body)}
	reading := k.read(got.page)
	for waits := 0; ; waits++ {
		if k.outdates(reading) {
			reading = k.read(got.page)
		}
		page.mayWait = waits < mostWaits && patient.Err() == nil
		switch plan := k.plan(reading, page); plan.route {
		case trust:
			return v.trust(ctx, got, reading, plan)
		case compare:
			defer plan.done()
			return v.compare(ctx, got, k, plan)
		case browse:
			return v.browse(ctx, replayOf(got.Response))
		case sample:
			redo = cmp.Or(v.sample(ctx, got, k, reading, plan), redo)
			page.wasSampled = !page.mayWait || !k.hasChecked(plan.traits) // or else its observation may call for another excerpt
		case wait:
			k.await(patient, plan.traits)
		case reread:
		}
	}
}

func visibleCookies(response plain.Response) (pairs string) {
	for _, hop := range append(slices.Clip(response.Redirects), response) {
		for _, cookie := range (&http.Response{Header: hop.Header}).Cookies() {
			if !cookie.HttpOnly {
				pairs += cookie.Name + "=" + cookie.Value + ";"
			}
		}
	}
	return pairs
}

func (v *visit) trust(ctx context.Context, got received, reading source.Reading, plan plan) (*Document, error) {
	d, err := v.fromSource(ctx, got, reading)
	if err != nil {
		return nil, err
	}
	if d.Kind, d.files = plan.name, plan.files; len(plan.added) > 0 {
		d.Links = source.Resolve(got.page.BaseURL, slices.Concat(d.Links, plan.added))
	}
	return d, nil
}

// sample compares an excerpt, which costs the browser a fraction of a long page. Whatever
// goes wrong leaves the traits unchecked, so that the whole page is compared next.
func (v *visit) sample(ctx context.Context, got received, k *kind, reading source.Reading, plan plan) (redo string) {
	defer plan.done()
	const contentType = "text/html; charset=utf-8"
	excerpt := received{Response: got.Response, isExcerpt: true}
	excerpt.Body, excerpt.Header = got.page.Excerpt(reading, plan.traits), got.Header.Clone()
	excerpt.Header.Set("Content-Type", contentType)
	excerpt.Header.Del("Content-Length")
	var err error
	if excerpt.page, err = source.Parse(excerpt.Body, contentType, got.URL); err != nil || excerpt.page.Kind != got.page.Kind {
		return ""
	}
	excerpt.page.Cookies = got.page.Cookies
	whole := *v
	whole.FullPage = true // or a part of a page might lose the very elements to be checked
	d, err := whole.compare(ctx, excerpt, k, plan)
	if err != nil {
		return ""
	}
	return d.Redo
}

// compare returns the browser's reading of a page, and learns from whether that of its source is the same.
func (v *visit) compare(ctx context.Context, got received, k *kind, plan plan) (*Document, error) {
	request := replayOf(got.Response)
	request.Study = &render.StudyRequest{}
	if plan.learn {
		request.Study = &render.StudyRequest{Options: source.NewSampling(), Scripts: plan.watch}
		request.Study.Wants = func(asset render.Asset) bool { return plan.watch && asset.IsScript || !plan.files.has(asset) }
	}
	rendered, err := v.load(ctx, request)
	if err != nil {
		return nil, err
	}
	d, err := v.fromBrowser(ctx, rendered)
	if err != nil {
		return nil, err
	}
	c := comparison{address: got.URL, suspects: plan.traits, isExcerpt: got.isExcerpt, watched: plan.watch, browser: d.Links}
	study := rendered.Study // there is none if a script has led to another page, and then the two differ
	if study != nil {
		var observation source.Observation
		if c.assets, c.observed = assetsOf(study), json.Unmarshal(study.Observation, &observation) == nil; c.observed {
			c.refuted = k.learn(got.page, withScripts(observation, c.assets))
		}
	}
	c.reading = k.read(got.page)
	if own, err := v.fromSource(ctx, got, c.reading); err == nil {
		c.sameText, c.own = study != nil && own.saysTheSame(d), own.Links
	}
	found := k.judge(c)
	if d.Redo = found.redo; study != nil && !study.Framed {
		d.files = found.files
	}
	return d, nil
}

func (d *Document) saysTheSame(other *Document) bool {
	return d.URL == other.URL && d.Title == other.Title && d.Text == other.Text && d.Health == other.Health &&
		d.Canonical == other.Canonical && slices.Equal(d.Omitted, other.Omitted)
}
