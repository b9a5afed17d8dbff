package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// maxNamedTabs is how many lost tabs an error names.
const maxNamedTabs = 5

// newTabs takes charge of a context, whose downloads will go to downloadDir.
func newTabs(c *contexts.Context, downloadDir string, own *caller, count *counters) *tabs {
	root := c.Browser.Session()
	life, end := context.WithCancelCause(root.Context())
	t := &tabs{
		caller: own, browser: c.Browser, context: c, count: count, end: end,
		mu: await.Monitor{Life: life}, visited: map[string]bool{},
	}
	t.inbox = news.NewInbox(life, &count.news, news.Folder{Dir: downloadDir, Local: c.Browser.IsLocal()})
	// These events name no context. The tabs know which are theirs.
	t.unsubscribe = []func(){
		wire.On(root, target.DetachedFromTarget, t.onDetached),
		wire.On(root, cdpbrowser.DownloadWillBegin, t.onDownload),
		wire.On(root, cdpbrowser.DownloadProgress, t.inbox.OnDownloadProgress),
	}
	c.SetOwner(t)
	return t
}

// freshTabs is newTabs for a new context in the same browser as beside.
func freshTabs(ctx context.Context, beside *contexts.Context, own *caller, count *counters) (*tabs, error) {
	dir, err := scratch.New(beside.Browser.TempDir(ctx))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "cannot make a temporary folder for downloads: %v", err).
			Then("Ask the user to free some space, or to set TMPDIR.").Because(err)
	}
	fresh, err := beside.Fresh(ctx)
	if err != nil {
		_ = dir.Remove()
		return nil, err
	}
	t := newTabs(fresh, dir.Downloads(), own, count)
	t.dir = dir
	t.directDownloads(dir.Downloads())
	return t, nil
}

// directDownloads keeps skiff's downloads out of the user's own folder. The
// user's context goes on saving them where it always does.
func (t *tabs) directDownloads(dir string) {
	behavior := cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName
	if t.context.IsUsers() {
		behavior = cdpbrowser.SetDownloadBehaviorBehaviorDefault
	} else if t.config.Policy.NoFiles() {
		behavior = cdpbrowser.SetDownloadBehaviorBehaviorDeny
	}
	wire.Post(t.browser.Session(), cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: behavior, DownloadPath: dir, BrowserContextID: t.context.ID, EventsEnabled: new(true),
	})
}

func (t *tabs) onDownload(event *cdpbrowser.EventDownloadWillBegin) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.open, func(e *entry) bool {
		return e.tab != nil && (string(e.target) == string(event.FrameID) || e.tab.Page.Frames.ByID(event.FrameID) != nil)
	})
	var pageID int
	if at >= 0 {
		pageID = t.open[at].id
	} else if t.browser.Attached() || !t.context.IsAlone() {
		return // the user's own, or another context's
	}
	if t.confined() && t.config.Policy.NoFiles() {
		t.warn("The download was cancelled: a public connector saves no files. web_fetch can read a PDF or a text.")
	}
	t.inbox.AddDownload(event, pageID)
}

// retire ends every wait on t, and a fresh context with its cookies and unsaved downloads.
func (t *tabs) retire() {
	t.end(fault.New(fault.BrowserLost, "the tabs were closed or replaced during the call").
		Then("Call browser_list_pages to see which tabs are open."))
	if !t.context.IsFresh() {
		return
	}
	t.context.Dispose()
	for _, stop := range t.unsubscribe {
		stop()
	}
	_ = t.dir.Remove() // the next sweep tries again
}

// release retires t, and gives up the browser unless it belongs to another client or context.
func (t *tabs) release() {
	t.retire()
	if !t.guest && t.name == "" {
		t.browser.Close()
	}
}

func (t *tabs) lostError() error {
	next := "Call browser_goto to start again. Earlier uids and page ids are void."
	if name := t.browser.Profile; name != "" {
		next = fmt.Sprintf("Call browser_launch with profile %q to open it again. Its earlier uids and page ids are void.", name)
	}
	return fault.New(fault.BrowserLost, "%s", t.describeLoss()).Then("%s", next).Because(t.browser.Session().Err())
}

func (t *tabs) describeLoss() string {
	var urls []string
	for _, info := range t.list() {
		if !info.Closed {
			urls = append(urls, news.ShortURL(info.URL))
		}
	}
	named := cmp.Or(strings.Join(bounded.Names(urls, maxNamedTabs, "%d more"), ", "), "none")
	switch {
	case t.browser.Attached():
		return fmt.Sprintf("the connection to the browser at %s was lost, and with it the tabs (%s)", t.browser.Endpoint(), named)
	case t.browser.Options().UserDataDir != "":
		return fmt.Sprintf("the browser exited, and its tabs (%s) were lost", named)
	}
	return fmt.Sprintf("the browser exited, and its tabs (%s), cookies and sign-ins were lost", named)
}
