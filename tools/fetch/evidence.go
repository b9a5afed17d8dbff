package fetch

import (
	"cmp"
	"context"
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

// readByEvidence also reports whether the document is what the bytes alone give.
func (v *visit) readByEvidence(ctx context.Context, got received) (d *Document, isOfSource bool, err error) {
	k := v.Kinds.of(got.page, v.Request)
	if k == nil {
		return v.replay(ctx, got.Response)
	}
	patient, cancel := context.WithTimeout(ctx, v.Limit/2)
	defer cancel()
	var redo string // that an excerpt has brought about
	defer func() {
		if d != nil {
			d.Redo = cmp.Or(redo, d.Redo)
		}
	}()
	page := candidate{address: got.URL, size: len(got.Body)}
	for waits := 0; ; waits++ {
		reading := k.read(got.page)
		page.mayWait = waits < mostWaits && patient.Err() == nil
		switch plan := k.plan(reading, page); plan.route {
		case trust:
			d, err = v.trust(ctx, got, reading, plan)
			return d, true, err
		case compare:
			defer plan.done()
			return v.compare(ctx, got, k, plan)
		case browse:
			return v.replay(ctx, got.Response)
		case sample:
			redo, page.wasSampled = v.sample(ctx, got, k, reading, plan), true
		case wait:
			k.await(patient, plan.traits)
		case reread:
		}
	}
}

func (v *visit) trust(ctx context.Context, got received, reading source.Reading, plan plan) (*Document, error) {
	d, err := v.fromSource(ctx, got, reading)
	if err != nil {
		return nil, err
	}
	if d.Kind = plan.name; len(plan.added) > 0 {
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
	whole := *v
	whole.FullPage = true // or a part of a page might lose the very elements to be checked
	d, _, err := whole.compare(ctx, excerpt, k, plan)
	if err != nil {
		return ""
	}
	return d.Redo
}

// compare returns the browser's reading of a page, and whether that of its source is the same.
func (v *visit) compare(ctx context.Context, got received, k *kind, plan plan) (_ *Document, same bool, _ error) {
	request := replayOf(got.Response)
	request.Study = &render.StudyRequest{Scripts: k.isUntaught()}
	if plan.learn {
		request.Study.Options = source.NewSyllabus()
	}
	rendered, err := v.load(ctx, request)
	if err != nil {
		return nil, false, err
	}
	d, err := v.fromBrowser(ctx, rendered)
	if err != nil {
		return nil, false, err
	}
	c := comparison{suspects: plan.traits, isExcerpt: got.isExcerpt, browser: d.Links}
	study := rendered.Study // there is none if a script has led to another page, and then the two differ
	if study != nil {
		lesson := source.Lesson{Scripts: study.Scripts}
		if c.asked, c.taught = study.Asked, json.Unmarshal(study.Lesson, &lesson) == nil; c.taught {
			c.refuted = k.learn(got.page, lesson)
		}
	}
	c.reading = k.read(got.page)
	if own, err := v.fromSource(ctx, got, c.reading); err == nil {
		c.sameText, c.own = study != nil && own.saysTheSame(d), own.Links
	}
	found := k.judge(c)
	d.Redo = found.redo
	return d, found.same, nil
}

func (d *Document) saysTheSame(other *Document) bool {
	return d.URL == other.URL && d.Title == other.Title && d.Text == other.Text && d.Health == other.Health &&
		d.Canonical == other.Canonical && slices.Equal(d.Omitted, other.Omitted)
}
