package cdpx

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/wire"
)

// FileChooser holds the file dialog that the page asked for, and that skiff kept from opening.
type FileChooser struct {
	page *Page
	open *FileInput
}

// FileInput is where chosen files go.
type FileInput struct {
	Session  *wire.Session
	Frame    cdp.FrameID
	Node     cdp.BackendNodeID // zero for the File System Access API
	Multiple bool
}

func (c *FileChooser) watch(s *wire.Session) {
	on(c.page, s, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		c.open = &FileInput{Session: s, Frame: e.FrameID, Node: e.BackendNodeID, Multiple: e.Mode == "selectMultiple"}
	})
}

// Open returns the input that waits for files, or nil.
func (c *FileChooser) Open() *FileInput { return peek(c.page, func() *FileInput { return c.open }) }

// Forget counts the dialog as closed.
func (c *FileChooser) Forget() { c.page.update(func() { c.open = nil }) }

// Await reports whether a dialog opens within limit.
func (c *FileChooser) Await(ctx context.Context, limit time.Duration) (bool, error) {
	return c.page.awaitFor(ctx, limit, func() bool { return c.open != nil })
}

// InterceptFileChooser is on only during an action, so that a person's own clicks still open the dialog.
func (w *World) InterceptFileChooser(enabled bool) {
	wire.Post(w.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: enabled})
}
