package cdpx

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/wire"
)

// Frames is the tab's tree of frames.
type Frames struct {
	page    *Page
	main    *Frame
	byID    map[cdp.FrameID]*Frame
	created int
	version int // rises whenever a frame attaches, navigates or detaches
}

func newFrames(p *Page) *Frames {
	id, url := cdp.FrameID(p.options.TargetID), cmp.Or(p.options.URL, "about:blank")
	main := &Frame{page: p, id: id, Label: MainFrame, url: url, version: 1, session: p.session, installing: semaphore.NewWeighted(1)}
	return &Frames{page: p, main: main, byID: map[cdp.FrameID]*Frame{id: main}, version: 1}
}

// Main returns the top frame.
func (t *Frames) Main() *Frame { return t.main }

// ByID returns the frame with that CDP id, or nil if it is not in this tab.
func (t *Frames) ByID(id cdp.FrameID) *Frame {
	return peek(t.page, func() *Frame { return t.byID[id] })
}

// IsMain reports whether id is the top frame's.
func (t *Frames) IsMain(id cdp.FrameID) bool { return t.ByID(id) == t.main }

// ByLabel returns the frame that callers know by label, or nil.
func (t *Frames) ByLabel(label string) *Frame {
	return peek(t.page, func() *Frame {
		for _, f := range t.byID {
			if f.Label == label {
				return f
			}
		}
		return nil
	})
}

// Discover adds the frames that s has not announced, as a page from the back-forward cache does not.
func (t *Frames) Discover(ctx context.Context, s *wire.Session) error {
	existing, err := Ask(ctx, s, page.GetFrameTree, cdp.Empty{})
	if err == nil {
		t.page.update(func() { t.learn(s, existing.FrameTree) })
	}
	return err
}

// FrameInfo describes one frame of a tab.
type FrameInfo struct {
	ID       string  `json:"frameId"`
	ParentID *string `json:"parentFrameId"`
	Name     string  `json:"name"`
	URL      string  `json:"url"`
	IsMain   bool    `json:"isMainFrame"`
	Version  int     `json:"frameDomVersion"`
}

// List returns the frames in the order of their ids, with the count of changes to that list.
func (t *Frames) List() (frames []FrameInfo, version int) {
	t.page.mu.Lock()
	defer t.page.mu.Unlock()
	for _, f := range slices.SortedFunc(maps.Values(t.byID), func(a, b *Frame) int { return a.order - b.order }) {
		info := FrameInfo{ID: f.Label, Name: f.name, URL: cmp.Or(f.url, "about:blank"), IsMain: f.IsMain(), Version: f.version}
		if f.parent != nil {
			info.ParentID = new(f.parent.Label)
		}
		frames = append(frames, info)
	}
	return frames, t.version
}

func (t *Frames) watch(s *wire.Session) {
	p := t.page
	on(p, s, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) {
		p.crashed = p.crashed || s == p.session
		for _, f := range t.byID {
			if f.session == s {
				f.crashed, f.world = true, nil
				p.Requests.frameDone(f.id)
			}
		}
	})
	on(p, s, page.FrameAttached, func(e *page.EventFrameAttached) { t.moveTo(s, e.FrameID, e.ParentFrameID) })
	on(p, s, page.FrameDetached, func(e *page.EventFrameDetached) {
		// A swap moves the frame to another process, which announces it again.
		if f := t.byID[e.FrameID]; f != nil && e.Reason != "swap" {
			t.remove(f)
			p.Requests.frameDone(e.FrameID)
		}
	})
	on(p, s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		f := t.moveTo(s, e.Frame.ID, e.Frame.ParentID)
		f.describe(e.Frame)
		f.version++
		t.version++
		if f == t.main {
			p.title, p.FileChooser.open = "", nil
			p.Loading.state.commit(e)
			p.Requests.forget()
		}
	})
	on(p, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if f := t.byID[e.FrameID]; f != nil {
			f.url = e.URL
		}
	})
}

// moveTo records that s now holds a new document of the frame, which may be new itself.
func (t *Frames) moveTo(s *wire.Session, id, parent cdp.FrameID) *Frame {
	f := t.ensure(s, id, parent)
	for _, child := range t.byID {
		// Children in other processes leave with their sessions. Those of a page from the back-forward cache may arrive before it.
		if child.parent == f && (child.session == f.session || child.session.Err() != nil) {
			t.remove(child)
		}
	}
	f.session, f.world, f.crashed = s, nil, false
	return f
}

func (t *Frames) ensure(s *wire.Session, id, parent cdp.FrameID) *Frame {
	if f := t.byID[id]; f != nil {
		return f
	}
	if parent == "" && s == t.main.session {
		delete(t.byID, t.main.id)
		t.main.id, t.byID[id] = id, t.main
		return t.main
	}
	t.created++
	t.version++
	t.byID[id] = &Frame{
		page: t.page, id: id, session: s, version: 1, installing: semaphore.NewWeighted(1),
		Label: "f" + strconv.Itoa(t.created), order: t.created, parent: cmp.Or(t.byID[parent], t.main),
	}
	return t.byID[id]
}

// learn adds the frames that existed before s was attached. Events may have told of newer states already.
func (t *Frames) learn(s *wire.Session, tree *page.FrameTree) {
	if f := t.ensure(s, tree.Frame.ID, tree.Frame.ParentID); f.version == 1 && tree.Frame.URL != "" && tree.Frame.URL != ":" {
		f.describe(tree.Frame)
	}
	for _, child := range tree.ChildFrames {
		t.learn(s, child)
	}
}

// RemoteSessions returns the sessions of the frames that live outside the tab's own process.
func (t *Frames) RemoteSessions() (sessions []*wire.Session) {
	t.page.mu.Lock()
	defer t.page.mu.Unlock()
	for _, f := range t.byID {
		if f.session != t.main.session && !f.crashed && !slices.Contains(sessions, f.session) {
			sessions = append(sessions, f.session)
		}
	}
	return sessions
}

func (t *Frames) remove(f *Frame) {
	delete(t.byID, f.id)
	f.world = nil
	t.version++
	for _, child := range t.byID {
		if child.parent == f {
			t.remove(child)
		}
	}
}
