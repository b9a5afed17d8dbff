package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/wire"
)

// FocusedWorld returns the world of the document that has the focus, in whichever frame.
// It needs no reading of the page, and so no turn.
func (t *Frames) FocusedWorld(ctx context.Context) (*World, error) {
	for f := t.main; ; {
		w, err := f.World(ctx)
		if err != nil {
			return nil, err
		}
		id, err := w.focusedFrame(ctx)
		if f = t.ByID(id); err != nil || f == nil {
			return w, err
		}
	}
}

// focusedFrame returns the child frame that has the focus, or "".
func (w *World) focusedFrame(ctx context.Context) (cdp.FrameID, error) {
	type owner struct {
		FrameID cdp.FrameID `json:"frameId"`
	}
	params := w.invocation("focusedFrameOwner")
	params.SerializationOptions, params.ObjectGroup = withNodeIDs(), "" // the group is for the call that has the turn to free
	reply, err := call[owner](ctx, w, "focusedFrameOwner", params)
	if object := reply.Result.Object; object != "" {
		wire.Post(w.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	}
	return reply.Result.Deep.Value.FrameID, err
}
