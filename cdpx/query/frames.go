package query

import (
	"context"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Frames lists the tab's frames in the order of their ids, with the count of changes to that list.
func Frames(ctx context.Context, r *read.Reader) (frames []cdpx.FrameInfo, version int, err error) {
	// Reading the page finds the frames that one from the back-forward cache does not announce.
	if err := AwaitFrame(ctx, r, locate.Frame{}, 0); err != nil && !fault.Interrupted(err) {
		return nil, 0, err
	}
	frames, version = r.Page.Frames.List()
	return frames, version, nil
}

// AwaitFrame returns once the frame can be read.
func AwaitFrame(ctx context.Context, r *read.Reader, in locate.Frame, limit time.Duration) error {
	return locate.InFrame(ctx, r, in, limit, func(context.Context, *read.Document) error { return nil })
}
