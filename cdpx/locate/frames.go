package locate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// framePatience is how long a frame that a selector names may take to appear and load.
const framePatience = 15 * time.Second

// InFrame takes the page's turn, and runs use on a frame's document. The outline is brought
// up to date first, so that use finds closed shadow roots open and uids current.
func InFrame(ctx context.Context, r *read.Reader, in Frame, limit time.Duration, use func(context.Context, *read.Document) error) error {
	return r.Page.Use(ctx, func(ctx context.Context) error {
		d, err := AwaitFrame(ctx, r, in, limit)
		if err != nil {
			return err
		}
		return use(ctx, d)
	})
}

// InPage is InFrame for the main frame.
func InPage(ctx context.Context, r *read.Reader, use func(context.Context, *read.Document) error) error {
	return InFrame(ctx, r, Frame{}, 0, use)
}

// AwaitFrame returns a frame's document, waiting for one that a selector names to appear and be parsed.
func AwaitFrame(ctx context.Context, r *read.Reader, in Frame, limit time.Duration) (d *read.Document, err error) {
	reread := false
	err = r.Wait(ctx, cmp.Or(limit, framePatience), func() error {
		_, err := r.Refresh(ctx)
		if err != nil {
			return err
		}
		if in.ID != "" || in.Selector == "" {
			d, err = Document(ctx, r, in)
			return err
		}
		var owner read.Found
		if d, owner, err = selectedFrame(ctx, r, in.Selector); err == nil {
			err = checkLoaded(ctx, d, owner, in.Selector)
		}
		switch {
		case err == nil && !d.WasRead() && !reread: // it arrived after the reading, or is hidden
			reread = true
			return &read.NotYetError{AtOnce: true, Insist: true}
		case errors.Is(err, ErrAbsent), fault.Is(err, fault.Navigation): // its first, empty document may give way at any moment
			return &read.NotYetError{Reason: err}
		}
		return err
	})
	return d, err
}

func checkLoaded(ctx context.Context, d *read.Document, owner read.Found, selector string) error {
	stage, err := cdpx.Run[string](ctx, d, "arrivalStage")
	if err != nil || stage == "parsed" {
		return err
	}
	if stage == "parsing" {
		return &read.NotYetError{} // once time is up, a part will do
	}
	if stage == "blank" {
		if expected, err := cdpx.Run[bool](ctx, owner.Doc, "namesContent", owner.ID); err != nil || !expected {
			return err
		}
	}
	return fault.New(fault.Timeout, "the frame that matches %s has not loaded", outline.Quote(selector)).
		Then("Scroll to it if it loads lazily, or pass a larger timeoutMs.").Because(ErrAbsent)
}

// Frame names a frame by its id, or else by a selector in the main document.
type Frame struct {
	ID       string
	Selector string
}

// selectedFrame returns the document in the first iframe that matches selector, and that iframe.
func selectedFrame(ctx context.Context, r *read.Reader, selector string) (d *read.Document, owner read.Found, err error) {
	main, err := r.Main(ctx)
	if err != nil {
		return nil, owner, err
	}
	owners, err := bySelector(ctx, main, selector)
	if err != nil {
		return nil, owner, err
	}
	if len(owners) > 0 {
		if f, err := main.FrameAt(ctx, owners[0].ID); err != nil {
			return nil, owner, err
		} else if f != nil {
			d, err = r.DocumentIn(ctx, f)
			return d, owners[0], err
		}
	}
	return nil, owner, fault.New(fault.NotFound, "no frame matches the selector %s", outline.Quote(selector)).
		Then("Call browser_list_frames and pass a frameId. A uid needs neither.").Because(ErrAbsent)
}

// Document returns the document of the frame that l names, by default the main one.
func Document(ctx context.Context, r *read.Reader, l Frame) (*read.Document, error) {
	if l.ID != "" {
		f := r.Page.Frames.ByLabel(l.ID)
		if f == nil {
			return nil, fault.New(fault.NotFound, "this tab has no frame %s", outline.Quote(l.ID)).
				Then("Call browser_list_frames for the current ids.")
		}
		return r.DocumentIn(ctx, f)
	}
	if l.Selector == "" {
		return r.Main(ctx)
	}
	d, _, err := selectedFrame(ctx, r, l.Selector)
	return d, err
}
