package news

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
)

const keptDownloads = 400

// Download is a file that a page began to download.
type Download struct {
	ID                string    `json:"downloadId"`
	PageID            int       `json:"pageId,omitzero"`
	URL               string    `json:"url"`
	SuggestedFilename string    `json:"suggestedFilename"`
	CreatedAt         time.Time `json:"-"`
}

type download struct {
	Download
	delivery
	address  string // URL, uncut
	opener   int    // of its tab: a link with target=_blank downloads in a popup
	progress cdpbrowser.EventDownloadProgress
}

// Folder says where a context's downloads go.
type Folder struct {
	Dir   string // where they wait to be saved, or "" where that is the user's choice
	Local bool   // a path that a browser on another machine names means nothing here
}

// AddDownload notes a download that began in a tab, or for 0 in an unknown one.
func (in *Inbox) AddDownload(event *cdpbrowser.EventDownloadWillBegin, pageID int) {
	const longestAddress = 8000
	d := &download{address: strings.Clone(event.URL[:min(len(event.URL), longestAddress)])}
	d.number, d.progress.GUID = int(in.count.downloads.Add(1)), event.GUID
	d.Download = Download{
		ID: "dl-" + strconv.Itoa(d.number), PageID: pageID, URL: ShortURL(d.address),
		SuggestedFilename: event.SuggestedFilename, CreatedAt: timestamp(),
	}
	in.mu.Change(func() {
		if p := in.open[pageID]; p != nil {
			d.opener, p.ready = p.Opener, true
		}
		if len(in.downloads) == keptDownloads && in.folder.Dir != "" {
			_ = os.Remove(in.folder.pathOf(in.downloads[0].progress)) // it may have failed, and left none
		}
		in.downloads = bounded.Append(in.downloads, d, keptDownloads)
	})
}

// OnDownloadProgress takes the progress of any download in the browser.
func (in *Inbox) OnDownloadProgress(event *cdpbrowser.EventDownloadProgress) {
	in.mu.Change(func() {
		for _, d := range in.downloads {
			if d.progress.GUID == event.GUID {
				d.progress = *event
			}
		}
	})
}

// WaitForDownload returns the oldest download that is wanted and not yet consumed, once it has begun.
func (all Inboxes) WaitForDownload(ctx context.Context, w Wanted) (Download, error) {
	var found Download
	err := all.await(ctx, "download", func(in *Inbox) bool {
		for _, d := range in.downloads {
			if !d.consumed && d.number > w.After.downloads && slices.Contains([]int{0, d.PageID, d.opener}, w.PageID) && w.fits(d.address) {
				d.deliver(w)
				found = d.Download
				return true
			}
		}
		return false
	})
	return found, err
}

// OpenDownload waits for a download to end, consumes it and opens its file.
func (all Inboxes) OpenDownload(ctx context.Context, id string) (Download, *os.File, error) {
	in, d := all.findDownload(id)
	if d == nil {
		return Download{}, nil, fault.New(fault.NotFound, "there is no download %.40q", id).
			Then("Use a downloadId from a reply's downloads, or from browser_wait_for_download.")
	}
	var progress cdpbrowser.EventDownloadProgress
	err := in.mu.Await(ctx, func() bool {
		progress = d.progress
		ended := progress.State == "completed" || progress.State == "canceled"
		if ended {
			d.deliver(Wanted{})
		}
		return ended
	})
	switch {
	case err != nil && ctx.Err() != nil:
		err = fault.New(fault.Timeout, "%s is still downloading, with %.0f bytes so far", id, progress.ReceivedBytes).
			Then("Repeat the call to go on waiting.").Because(err)
	case err == nil && progress.State == "canceled":
		err = fault.New(fault.Navigation, "the download of %s broke off or was cancelled, so nothing was saved", d.URL).
			Then("Start it again from the page.")
	}
	if err != nil {
		return Download{}, nil, err
	}
	file, err := in.folder.open(progress)
	return d.Download, file, err
}

func (all Inboxes) findDownload(id string) (*Inbox, *download) {
	for _, in := range all {
		in.mu.Lock()
		downloads := slices.Clone(in.downloads)
		in.mu.Unlock()
		if at := slices.IndexFunc(downloads, func(d *download) bool { return d.ID == id }); at >= 0 {
			return in, downloads[at]
		}
	}
	return nil, nil
}

func (f Folder) pathOf(progress cdpbrowser.EventDownloadProgress) string {
	if f.Dir == "" {
		return progress.FilePath
	}
	return filepath.Join(f.Dir, filepath.Base(progress.GUID))
}

// open opens a finished download.
func (f Folder) open(progress cdpbrowser.EventDownloadProgress) (*os.File, error) {
	path := f.pathOf(progress)
	if info, err := os.Lstat(path); err == nil && f.Local && info.Mode().IsRegular() && float64(info.Size()) == progress.ReceivedBytes {
		if file, err := os.Open(path); err == nil {
			return file, nil
		}
	}
	return nil, fault.New(fault.Unsupported, "the browser finished the download, but its file has been moved or is out of skiff's reach").
		Then("Ask the user to look in the browser's downloads, or download it in a browser from browser_launch.")
}
