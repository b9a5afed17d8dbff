package cdpx

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// MainFrame is the id by which callers know a tab's top frame. The others are f1, f2 and so on.
const MainFrame = "main"

// Frame is one frame of the tab, in whichever process. Guarded by Page.mu.
type Frame struct {
	page    *Page
	id      cdp.FrameID
	Label   string
	order   int
	parent  *Frame
	name    string
	url     string
	mime    string
	version int           // rises with each navigation
	session *wire.Session // of the process that holds it
	crashed bool          // that process has died
	stalled bool          // it did not answer in time
	world   *World        // nil until first used, and after each navigation

	// installing is held while a world is set up. A viewer takes no turn, and a second set-up would void the first one's ids.
	installing *semaphore.Weighted
}

func (f *Frame) describe(from *cdp.Frame) {
	f.name, f.url = from.Name, cmp.Or(from.UnreachableURL, from.URL+from.URLFragment)
	f.mime = from.MimeType
}

// URL returns the address of f's document.
func (f *Frame) URL() string { return peek(f.page, func() string { return f.url }) }

// ShowsPDF reports whether f's document is the browser's viewer around a PDF.
func (f *Frame) ShowsPDF() bool {
	return peek(f.page, func() bool { return f.mime == "application/pdf" })
}

// IsMain reports whether f is the tab's top frame.
func (f *Frame) IsMain() bool { return f.parent == nil }

// Crashed reports whether f's renderer has died.
func (f *Frame) Crashed() bool { return peek(f.page, func() bool { return f.crashed }) }

// MarkStalled records that f did not answer in time.
func (f *Frame) MarkStalled() { f.page.update(func() { f.stalled = true }) }

// CheckResponsive has a frame that once stalled answer a trivial question, so that it does not hold up the page twice.
func (f *Frame) CheckResponsive(ctx context.Context) error {
	if !peek(f.page, func() bool { return f.stalled }) {
		return nil
	}
	const limit = 250 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := Ask(ctx, peek(f.page, func() *wire.Session { return f.session }), page.GetFrameTree, cdp.Empty{})
	if err == nil {
		f.page.update(func() { f.stalled = false })
	}
	return err
}

// CrashWatch notices when the frame that an action works in loses its renderer, while the tab keeps its own.
type CrashWatch struct {
	page  *Page
	frame *Frame
	// Stop ends the watch.
	Stop context.CancelFunc
}

// WatchForCrash returns a watch on no frame yet, and a context that the crash ends.
func (t *Frames) WatchForCrash(ctx context.Context) (context.Context, *CrashWatch) {
	w := &CrashWatch{page: t.page}
	ctx, w.Stop = t.page.until(ctx, w.crash)
	return ctx, w
}

// Follow turns the watch to f.
func (w *CrashWatch) Follow(f *Frame) { w.page.update(func() { w.frame = f }) }

// Err returns the crash, if there has been one.
func (w *CrashWatch) Err() error { return peek(w.page, w.crash) }

func (w *CrashWatch) crash() error {
	if f := w.frame; f != nil && f.crashed && !w.page.crashed {
		return fault.New(fault.BrowserLost, "the renderer of frame %s crashed, and with it went whatever was entered there", f.Label).
			Then("Call browser_reload to load the frame again. The rest of the page still works.")
	}
	return nil
}
