package form

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Problem is a required field that is empty, or a field whose value is rejected.
type Problem struct {
	Missing   bool   `json:"missing"`
	Kind      string `json:"kind"` // text, textarea, select, radio, checkbox or contenteditable
	Label     string `json:"label"`
	Message   string `json:"message"` // in the page's own words, or else the browser's
	GroupName string `json:"groupName"`
	Selector  string `json:"selector"` // within its frame

	UID   string `json:"-"` // for a group, of its first option
	Frame string `json:"-"`
}

// Audit returns the problems of the fields that a person could use, in every frame.
func Audit(ctx context.Context, r *read.Reader, withSelectors bool) (problems []Problem, err error) {
	type audited struct {
		Problem
		Field read.Found `json:"field"`
	}
	err = locate.InPage(ctx, r, func(ctx context.Context, main *read.Document) error {
		for _, d := range main.WithFrames() {
			entries, err := cdpx.RunMasked[[]audited](ctx, d, "auditFields", withSelectors)
			if err != nil && (d == main || !d.MovedOn(err)) {
				return err
			}
			for _, entry := range entries {
				entry.UID, entry.Frame = d.Identify(entry.Field).UID.String(), d.Frame.Label
				problems = append(problems, entry.Problem)
			}
		}
		return nil
	})
	return problems, err
}
