package flowfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/audit"
)

// Quality is what an assert step asks of how a page is made, rather than of what it says.
type Quality struct {
	NoErrors bool // in the console, since the page loaded

	Audit  string   // the least impact of a finding that fails the step
	Ignore []string // rules

	Vitals *Budget

	Screenshot       string // a PNG, relative to the workspace
	MaxChangedPixels Pixels
}

// Budget holds the most that each figure may be. All but CLS are milliseconds.
type Budget struct {
	LCP  *float64 `json:"lcp"`
	CLS  *float64 `json:"cls"`
	INP  *float64 `json:"inp"`
	TTFB *float64 `json:"ttfb"`
}

func budgetKeys() []string { return []string{"lcp", "cls", "inp", "ttfb"} }

func budgetField(b *Budget, key string) any {
	return map[string]any{"lcp": &b.LCP, "cls": &b.CLS, "inp": &b.INP, "ttfb": &b.TTFB}[key]
}

// Checks returns the keys of the checks that are asked for.
func (q Quality) Checks() (keys []string) {
	step := Step{Quality: q}
	return slices.DeleteFunc(qualityKeys(), func(key string) bool { return !isSet(step.field(key)) })
}

func qualityKeys() []string { return []string{"noErrors", "audit", "vitals", "screenshot"} }

func (q Quality) validateChecks(onElement bool) error {
	isNegative := func(limit *float64) bool { return limit != nil && *limit < 0 }
	switch {
	case onElement && (q.NoErrors || q.Vitals != nil):
		return errors.New("noErrors and vitals are about the whole page, and go with no element")
	case q.Audit != "" && !slices.Contains(audit.Impacts, q.Audit):
		return fmt.Errorf("audit must be the least impact that counts: %s", strings.Join(audit.Impacts, ", "))
	case q.Audit == "" && len(q.Ignore) > 0:
		return errors.New("ignore goes with audit")
	case q.Screenshot == "" && q.MaxChangedPixels != 0, q.MaxChangedPixels < 0:
		return errors.New("maxChangedPixels is a count that goes with screenshot")
	case q.Vitals == nil:
		return nil
	case *q.Vitals == Budget{}, slices.ContainsFunc([]*float64{q.Vitals.LCP, q.Vitals.CLS, q.Vitals.INP, q.Vitals.TTFB}, isNegative):
		return errors.New("vitals needs the most that a figure may be, such as {lcp: 2500, cls: 0.1}")
	}
	return nil
}
