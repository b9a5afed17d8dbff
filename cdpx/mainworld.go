package cdpx

import (
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/wire"
)

// MainWorld is where the scripts of one document run. The browser announces its
// id and origin together and never reuses the id, even in another process, so
// code that is sent to the id runs under that origin or not at all.
type MainWorld struct {
	ID     string
	Origin string
}

// worldHome is a frame in one process.
type worldHome struct {
	session *wire.Session
	frame   cdp.FrameID
}

func (p *Page) watchWorlds(s *wire.Session) {
	on(p, s, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		var about struct {
			Frame     cdp.FrameID `json:"frameId"`
			IsDefault bool        `json:"isDefault"`
		}
		if jsonv2.Unmarshal(e.Context.AuxData, &about) != nil || !about.IsDefault {
			return
		}
		maps.DeleteFunc(p.worlds, func(home worldHome, _ MainWorld) bool { return home.session.Err() != nil })
		world := MainWorld{ID: e.Context.UniqueID, Origin: e.Context.Origin}
		if world.Origin == "" || world.Origin == "://" {
			world.Origin = "null" // as the web spells an opaque origin
		}
		p.worlds[worldHome{s, about.Frame}] = world
	})
	on(p, s, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		maps.DeleteFunc(p.worlds, func(_ worldHome, world MainWorld) bool { return world.ID == e.ExecutionContextUniqueID })
	})
	on(p, s, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) {
		maps.DeleteFunc(p.worlds, func(home worldHome, _ MainWorld) bool { return home.session == s })
	})
}

// MainWorld returns the page's own world in w's document. It is zero once the document has gone.
func (w *World) MainWorld() MainWorld { return w.Frame.page.mainWorld(w.Session, w.FrameID) }

func (p *Page) mainWorld(s *wire.Session, frame cdp.FrameID) MainWorld {
	return peek(p, func() MainWorld { return p.worlds[worldHome{s, frame}] })
}
