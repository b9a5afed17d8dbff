package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/audit"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/cdpx/vitals"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// mostNamed bounds the findings or regions that a failure names.
const mostNamed = 5

// qualityArgs are flowfile.Quality as browser_assert takes it. The tools of the inspect toolset tell of them.
type qualityArgs struct {
	NoErrors         bool             `json:"noErrors" arg:"unlisted" desc:"None in the console since the page loaded"`
	Audit            string           `json:"audit" enum:"critical,serious,moderate,minor" arg:"unlisted" desc:"No finding this bad or worse"`
	Ignore           []string         `json:"ignore" arg:"unlisted" desc:"Rules that audit leaves out"`
	Vitals           *flowfile.Budget `json:"vitals" arg:"unlisted" desc:"The most that each figure may be"`
	Screenshot       string           `json:"screenshot" arg:"unlisted" desc:"A PNG from browser_screenshot to match"`
	MaxChangedPixels flowfile.Pixels  `json:"maxChangedPixels" arg:"unlisted"`
}

// An inspector holds a page, or one element of it, to a Quality.
type inspector struct {
	flowfile.Quality
	env      *call.Env
	scope    locate.Locator
	patience time.Duration
}

func (in inspector) check(ctx context.Context) error {
	if len(in.Checks()) == 0 {
		return nil
	}
	ctx, stop := in.env.Page.WhileUnblocked(ctx)
	defer stop()
	// A page that is still loading has yet to make its mistakes.
	loaded, err := in.env.Page.Loading.Await(ctx, cdpx.Loaded, in.patience)
	if err == nil && !loaded {
		err = fault.New(fault.Timeout, "the page was still loading after %s", in.patience).Then("Raise timeoutMs.")
	}
	if err == nil && in.Vitals != nil {
		err = in.meetsBudget(ctx)
	}
	if err == nil && in.Audit != "" {
		err = in.eventually(ctx, func() error { return in.passesAudit(ctx) })
	}
	if err == nil && in.Screenshot != "" {
		err = in.matchesPicture(ctx)
	}
	if err == nil && in.NoErrors {
		err = in.hasNoErrors(ctx)
	}
	return err
}

// eventually repeats a check that a transition may fail for a moment.
func (in inspector) eventually(ctx context.Context, check func() error) error {
	return in.env.Reader.Wait(ctx, in.patience, func() error {
		err := check()
		if fault.Is(err, fault.Assertion) {
			return &read.NotYetError{Reason: err}
		}
		return err
	})
}

func falls(format string, args ...any) error {
	return fault.New(fault.Assertion, format, args...).Then("If the page is wrong, fix or report that; do not loosen the check.")
}

func (in inspector) hasNoErrors(ctx context.Context) error {
	const longestError = 500
	first, count := in.env.Page.Console.ErrorsOfPage()
	if count == 0 {
		return nil
	}
	explained := []console.Message{first}
	console.Explain(ctx, explained, in.env.Page.Mapper(), in.env.Mask)
	text := budget.Label(in.env.Mask(explained[0].Text), longestError)
	if at := explained[0]; at.URL != "" && at.Type != console.TypeException {
		text += fmt.Sprintf(" at %s:%d", at.URL, at.Line)
	}
	return falls("errors in the console: %d, the first being %s", count, text)
}

func (in inspector) passesAudit(ctx context.Context) error {
	request := audit.Request{Scope: in.scope, Impact: in.Audit, Ignore: in.Ignore, PerRule: 1}
	report, err := audit.Run(ctx, in.env.Reader, in.env.Page.Mapper(), request)
	if err != nil || report.Total() == 0 {
		return err
	}
	var named []string
	for _, f := range report.Findings[:min(len(report.Findings), mostNamed)] {
		named = append(named, joinWords(f.Rule+":", f.UID, f.Message, f.Source))
	}
	return falls("audit findings that are %s or worse: %d, such as %s", in.Audit, report.Total(), strings.Join(named, "; "))
}

func joinWords(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func (in inspector) meetsBudget(ctx context.Context) error {
	report, err := vitals.Measure(ctx, in.env.Reader, in.env.Page.Mapper(), nil)
	if err != nil {
		return err
	}
	var over []string
	for name, limit := range map[string]*float64{"lcp": in.Vitals.LCP, "cls": in.Vitals.CLS, "inp": in.Vitals.INP, "ttfb": in.Vitals.TTFB} {
		if limit == nil {
			continue
		}
		if problem := report.Exceeds(name, *limit); problem != "" {
			over = append(over, problem)
		}
	}
	slices.Sort(over)
	return fault.Unless(len(over) == 0, falls("%s", strings.Join(over, "; ")))
}

func (in inspector) matchesPicture(ctx context.Context) error {
	data, err := readPicture(in.env.Policy, in.Screenshot)
	if err != nil {
		return err
	}
	request := screen.ScreenshotRequest{Element: in.scope, HideCaret: true, FullPage: true}
	if request.Baseline, err = screen.DecodeBaseline(in.Screenshot, data); err != nil {
		return err
	}
	return in.eventually(ctx, func() error {
		shot, err := screen.Capture(ctx, in.env.Reader, request, action.Options{})
		if err != nil || shot.Comparison.ChangedPixels <= int(in.MaxChangedPixels) {
			return err
		}
		var places []string
		if resized := shot.Comparison.Resized; resized != "" {
			places = append(places, "the size went "+resized)
		}
		for _, region := range shot.Comparison.Regions {
			what := cmp.Or(strings.Join(region.Elements, ", "), "nothing")
			places = append(places, fmt.Sprintf("%dx%d at %d,%d has %s", region.Width, region.Height, region.X, region.Y, what))
		}
		return falls("%d pixels differ from %s: %s", shot.Comparison.ChangedPixels, in.Screenshot, strings.Join(places, "; "))
	})
}
