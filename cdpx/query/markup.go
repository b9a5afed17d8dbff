package query

import (
	"context"
	"strconv"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
)

// Markup is what the main frame shows, as HTML. Fields carry their present value
// in the value attribute, and elements of the outline their uid in data-skiff-uid.
type Markup struct {
	URL  string `json:"url"` // against which its links resolve
	HTML string `json:"html"`
}

// WatchMarkup hands the markup to enough, again after each change, until it
// returns true or the patience runs out. Running out is no error.
func WatchMarkup(ctx context.Context, r *read.Reader, patience time.Duration, enough func(Markup) bool) error {
	return r.Page.Use(ctx, func(ctx context.Context) error {
		return r.Wait(ctx, patience, func() error {
			snapshot, err := r.Refresh(ctx)
			if err != nil {
				return err
			}
			main := r.DocumentOf(snapshot.Root)
			uids := map[string]string{}
			for n := range snapshot.Root.Elements() {
				if n.Doc == snapshot.Root.Doc {
					uids[strconv.Itoa(n.ID)] = n.UID.String()
				}
			}
			markup, err := cdpx.RunMasked[Markup](ctx, main, "markup", uids)
			switch {
			case main.MovedOn(err):
				return &read.NotYetError{Insist: true}
			case err == nil && !enough(markup):
				return &read.NotYetError{}
			}
			return err
		})
	})
}
