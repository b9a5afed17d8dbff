package call

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/budget"
)

// mostReadings bounds what a client keeps for later pages. The oldest goes first.
const mostReadings = 8

// A reading is what a tool read from a tab, kept for as long as its latest reply has a nextOffset.
type reading struct {
	tab     int
	request any // what was asked, less the offset and the size of a page
	value   any

	document int // the tab's count of them then
	url      string
	next     int  // the one offset that continues it
	acted    bool // an action on the tab has followed
}

// readings are a client's, oldest first.
type readings struct {
	mu   sync.Mutex
	kept []*reading
}

// Continue returns the reading of the call's tab from which to cut the page at offset. That is the one behind the
// previous reply to request if offset is that reply's nextOffset, so that nothing is lost or repeated when the page
// moves on. Otherwise it is a new one from read. A reading of only part of a list has a method Reaches(offset int) bool.
func Continue[T any](env *Env, tab *browser.Tab, request any, offset int, read func() (T, error)) (T, error) {
	if kept, ok := env.client.readings.find(tab, request, offset); ok {
		if kept.acted || kept.document != tab.Page.Loading.State().Documents {
			env.Warn("This continues a reading from before the latest action or reload. Leave out offset for the page as it is now.")
		}
		env.add(func(out *output) { out.reading = &kept })
		return as[T](kept.value), nil
	}
	return StartOver(env, tab, request, offset, read)
}

// StartOver is Continue without the kept reading.
func StartOver[T any](env *Env, tab *browser.Tab, request any, offset int, read func() (T, error)) (T, error) {
	value, err := read()
	if err != nil {
		return value, err
	}
	if offset > 0 {
		env.Warn("This offset continues no earlier reply, so the page was read afresh, and may have shifted.")
	}
	env.Keep(tab, request, value)
	return value, nil
}

// Keep makes value the reading that the reply's nextOffset continues, if it has one.
func (e *Env) Keep(tab *browser.Tab, request, value any) {
	kept := &reading{tab: tab.ID, request: request, value: value, document: tab.Page.Loading.State().Documents, url: tab.Page.Info().URL}
	e.add(func(out *output) { out.reading = kept })
}

// find passes over a reading of a page that the tab has left for another address.
func (r *readings) find(tab *browser.Tab, request any, offset int) (reading, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.kept, func(kept *reading) bool { return kept.answers(tab.ID, request) && kept.next == offset })
	if at < 0 {
		return reading{}, false
	}
	kept := *r.kept[at]
	if part, ok := kept.value.(interface{ Reaches(offset int) bool }); ok && !part.Reaches(offset) {
		return reading{}, false
	}
	return kept, kept.document == tab.Page.Loading.State().Documents || kept.url == tab.Page.Info().URL
}

func (r *reading) answers(tab int, request any) bool {
	return r.tab == tab && reflect.DeepEqual(r.request, request)
}

// replied takes the offset from the fields as they are sent, since the ceiling may have moved it.
func (r *readings) replied(latest *reading, fields budget.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = slices.DeleteFunc(r.kept, func(kept *reading) bool { return kept.answers(latest.tab, latest.request) })
	if json.Unmarshal(fields.Get("nextOffset"), &latest.next) != nil {
		return
	}
	if r.kept = append(r.kept, latest); len(r.kept) > mostReadings {
		r.kept = slices.Delete(r.kept, 0, 1)
	}
}

func (r *readings) noteAction(tab int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kept := range r.kept {
		kept.acted = kept.acted || kept.tab == tab
	}
}
