package render

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// mostFrames bounds the frames that are read for one page, at any depth.
	mostFrames = 30
	// frameLimit bounds one capture of a frame, whose scripts may never yield.
	frameLimit = 2 * time.Second
	// mostNamed bounds the frames and the requests that a reply names as left out.
	mostNamed      = 3
	longestAddress = 300
)

// shownFrame mirrors the result of startFrame in js/fetch/capture.js.
type shownFrame struct {
	URL   string `json:"url"` // that it was given
	Title string `json:"title"`
	Lazy  bool   `json:"lazy"`
}

// frameReader puts each frame's content in its place in the page.
type frameReader struct {
	tab    *Tab
	until  time.Time // when waiting for frames ends
	left   int
	room   int
	unread []shownFrame
	links  []Link
}

// fill returns the HTML of outer with that of its frames, and theirs.
func (r *frameReader) fill(ctx context.Context, outer capture) string {
	var html strings.Builder
	rest := outer.HTML
	r.links = append(r.links, outer.Links...)
	for i, frame := range outer.Frames {
		before, after, _ := strings.Cut(rest, fmt.Sprintf("<!--frame %d-->", i))
		html.WriteString(before)
		rest = after
		inner, read := r.read(ctx, outer.world, i, frame)
		if !read {
			r.unread = append(r.unread, frame)
			continue
		}
		html.WriteString(`<div data-skiff="frame">` + r.fill(ctx, inner) + "</div>")
	}
	html.WriteString(rest)
	return html.String()
}

// read captures a frame once it has loaded, and reports whether it did in time.
func (r *frameReader) read(ctx context.Context, outer *world, index int, frame shownFrame) (capture, bool) {
	// The policy on files is for the caller to apply, address by address.
	if r.left--; r.left < 0 || frame.Lazy || strings.HasPrefix(frame.URL, "file:") {
		return capture{}, false
	}
	id, err := outer.frameAt(ctx, index)
	if err != nil {
		return capture{}, false
	}
	patient, cancel := context.WithDeadline(ctx, r.until)
	defer cancel()
	for {
		before, late := r.tab.await(patient, func(s *state) bool { return len(s.pending(id)) == 0 })
		shown, err := r.capture(ctx, outer, id)
		blank := shown.URL == "about:blank" && isWeb(frame.URL)
		arrived := err == nil && !blank && !shown.Parsing
		// A capture that expects a change has waited for it. Anything else that is missing comes with an event.
		_, idle := r.tab.await(patient, func(s *state) bool {
			shown.Changing = shown.Changing || s.activity != before.activity && len(s.pending(id)) > 0
			return arrived || s.activity != before.activity
		})
		if late != nil || idle != nil || patient.Err() != nil || arrived && !shown.Changing {
			r.room -= len(shown.HTML)
			return shown, arrived && r.room >= 0 && !strings.HasPrefix(shown.URL, "chrome-error:") && !strings.HasPrefix(shown.URL, "file:")
		}
	}
}

func (r *frameReader) capture(ctx context.Context, outer *world, id cdp.FrameID) (capture, error) {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	r.tab.mu.Lock()
	w := &world{tab: r.tab, frame: id, session: cmp.Or(r.tab.frameSessions[id], outer.session)}
	r.tab.mu.Unlock()
	patience := min(time.Until(r.until), frameLimit/2)
	return w.capture(ctx, patience, patience)
}

// frameAt returns the id of the frame with that index in the world's last capture.
func (w *world) frameAt(ctx context.Context, index int) (cdp.FrameID, error) {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	element, err := invoke[cdp.Empty](ctx, w, frameFunction(), false, index)
	if err != nil {
		return "", err
	}
	described, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.Result.Object})
	if err != nil {
		return "", err
	}
	return described.Node.FrameID, nil
}

func (r *frameReader) omissions() (omitted []fault.Omission) {
	for i, frame := range r.unread {
		if i == mostNamed {
			return append(omitted, fault.Omission{What: fmt.Sprintf("%d more frames", len(r.unread)-i), Next: openInstead})
		}
		next := openInstead
		if isWeb(frame.URL) && len(frame.URL) <= longestAddress && !hasLogin(frame.URL) {
			next = "Fetch " + frame.URL
		}
		omitted = append(omitted, fault.Omission{What: outline.Label(0, "the frame", frame.Title) + ", which was not loaded", Next: next})
	}
	return omitted
}

// watchFrame follows a frame that has a process of its own.
func (t *Tab) watchFrame(id cdp.FrameID, s *wire.Session) {
	t.watchRequests(s)
	t.change(func() {
		t.frameSessions[id] = s
		t.activity++
	})
}
