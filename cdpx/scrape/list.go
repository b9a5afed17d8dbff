package scrape

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// farEnd is a position past the end of any list. Its negative is before the start, in a reversed column too.
const farEnd = 1e9

// The reasons for which a list may have more cards than were read.
var (
	errPaused   = errors.New("out of time")
	errMaxPages = errors.New("maxPages was reached")
	errTooMany  = errors.New("too many records")
)

// scrollBox is what scrolls a list.
type scrollBox struct {
	ID      int     `json:"id"` // 0 for the document
	Top     float64 `json:"top"`
	Virtual bool    `json:"virtual"` // as the outline judges, from its looks
}

// A list reads all the cards of one page by scrolling through them. It tells by what scrolling does
// whether the page has them all, adds more at the end, or draws only those in view.
type list struct {
	request Request
	first   reading
	shown   reading // the latest view
	state   action.ScrollState
	loads   int // how often reaching the end brought more

	trail  *trail // nil unless the list draws only those in view
	late   bool   // it draws them only some time after a scroll
	sparse bool   // it has stretches without cards, so a view with no new ones is no reason to wait
}

func newList(request Request, first reading) *list {
	l := &list{request: request, first: first, shown: first}
	if first.Box != nil && first.Box.Virtual {
		l.trail = newTrail()
	}
	return l
}

// whole returns the cards read so far as one reading.
func (l *list) whole() reading {
	whole := l.shown
	if l.trail != nil {
		whole.Cards, whole.Blank = l.trail.all(), 0 // blank ones stand in for rows that are yet to be drawn
	}
	return whole
}

// read scrolls through the list, and back to where it was. After errPaused, it goes on from where it got to.
func (l *list) read(ctx context.Context, r *read.Reader, mostLoads int, until time.Time) error {
	if l.first.Box == nil {
		return nil
	}
	_, err := action.Run(ctx, r, action.Options{SkipDelays: true}, func(ctx context.Context, a *action.Action) error {
		if err := a.Begin(ctx, read.Element{Doc: l.first.doc}); err != nil {
			return err
		}
		var err error
		if l.trail == nil {
			err = l.readLoads(ctx, a, mostLoads, until)
		}
		if l.trail != nil && err == nil {
			err = l.readViews(ctx, a, mostLoads, until)
		}
		if errors.Is(err, errPaused) {
			return err
		}
		return cmp.Or(l.scrollBack(ctx, a), err)
	})
	return err
}

func (l *list) scrollBack(ctx context.Context, a *action.Action) error {
	if err := l.scroll(ctx, l.first.Box.Top); err != nil || !l.late {
		return err
	}
	return a.Settle(ctx)
}

// readLoads goes to the end until no more cards come. It starts a trail as soon as any go.
func (l *list) readLoads(ctx context.Context, a *action.Action, mostLoads int, until time.Time) error {
	to := farEnd
	if l.first.Box.Top != 0 {
		to = -farEnd // cards above may be missing, and a page loads more only when its end comes into view anew
	}
	for ; ; to = farEnd {
		if err := l.scroll(ctx, to); err != nil {
			return err
		}
		now, err := l.settledView(ctx, a)
		switch {
		case err != nil:
			return err
		case !startsWith(now.Cards, l.shown.Cards):
			l.trail = newTrail()
			return nil
		case len(now.Cards) == len(l.shown.Cards) && to > 0:
			return nil
		case len(now.Cards) == len(l.shown.Cards):
			continue
		case l.loads >= mostLoads:
			return errMaxPages
		}
		l.shown = now
		l.loads++
		if err := checkLimits(len(now.Cards), until); err != nil {
			return err
		}
	}
}

// readViews goes from the top to the end, by steps short enough for each view to overlap the last.
func (l *list) readViews(ctx context.Context, a *action.Action, mostLoads int, until time.Time) error {
	for step := 0; ; step++ {
		before, to := l.state, l.nextTop()
		now, err := l.viewAt(ctx, a, to, step < 2)
		if err != nil {
			l.state = before
			return err
		}
		l.shown = now
		l.trail.extend(now.Cards, float64(l.state.ScrollTop+l.state.ClientHeight/2), l.drift())
		if stuck := to > 0 && l.state == before; l.state.AtBottom || stuck {
			return l.checkDrawn()
		}
		if grewAtItsEnd(before, l.state) {
			if l.loads++; l.loads > mostLoads {
				return errMaxPages
			}
		}
		if err := checkLimits(len(l.trail.cards), until); err != nil {
			return err
		}
	}
}

// checkDrawn fails for a list that looks virtual, says nothing of its size, and drew nothing more.
func (l *list) checkDrawn() error {
	if l.first.Box.Virtual && l.first.Declared <= 0 && len(l.trail.all()) <= len(l.first.Cards) {
		return fault.New(fault.Timeout, "the list has room for more rows, but scrolling drew none")
	}
	return nil
}

func checkLimits(cards int, until time.Time) error {
	switch {
	case cards >= mostRecords:
		return errTooMany
	case time.Now().After(until):
		return errPaused
	}
	return nil
}

// grewAtItsEnd tells a list that loads more from one that corrects its estimate of its height as it goes.
func grewAtItsEnd(before, now action.ScrollState) bool {
	nearEnd := now.ScrollTop+3*now.ClientHeight >= before.ScrollHeight
	return before.ScrollHeight > 0 && nearEnd && now.ScrollHeight >= before.ScrollHeight+now.ClientHeight
}

// nextTop keeps the last card in view, below any header that is pinned over the list.
func (l *list) nextTop() float64 {
	if l.state.ClientHeight == 0 {
		return -farEnd
	}
	height := float64(l.state.ClientHeight)
	return max(l.trail.last.Top-height/4, float64(l.state.ScrollTop)+height/2)
}

// drift is how far to look for the last card. Once it is out of view, an equal one is another record.
func (l *list) drift() float64 {
	if l.trail.last.Top < float64(l.state.ScrollTop) {
		return 0
	}
	return float64(l.state.ClientHeight)
}

// viewAt returns the cards drawn at a position. Most lists draw them within a frame, and then start timers
// that change nothing, so it waits for the page to settle only when asked to or in doubt.
func (l *list) viewAt(ctx context.Context, a *action.Action, top float64, settle bool) (reading, error) {
	began := time.Now()
	if err := l.scroll(ctx, top); err != nil {
		return reading{}, err
	}
	quick, err := l.measuredView(ctx)
	if err != nil {
		return reading{}, err
	}
	fresh := l.trail.below(quick.Cards, l.drift())
	drawn := len(fresh) > 0 && quick.Blank == 0 && !hasPlaceholders(fresh) && a.Page.Requests.QuietSince(began)
	if drawn && !settle && !l.late && !l.state.AtBottom {
		return quick, nil
	}
	if err := awaitCards(ctx, a); err != nil {
		return reading{}, err
	}
	settled, err := l.filledView(ctx, a.Reader)
	l.late = l.late || fingerprint(quick.Cards) != fingerprint(settled.Cards)
	return settled, err
}

// filledView waits while there is room in view below the last card: rows that come through a socket follow no request.
func (l *list) filledView(ctx context.Context, r *read.Reader) (view reading, err error) {
	unfilled := false
	err = r.Wait(ctx, action.SettleLimit, func() error {
		if view, err = l.measuredView(ctx); err != nil {
			return err
		}
		last := l.trail.last
		room := float64(l.state.ScrollTop+l.state.ClientHeight) - last.Top - last.Height
		if unfilled = !l.sparse && room > last.Height && len(l.trail.below(view.Cards, l.drift())) == 0; unfilled {
			return &read.NotYetError{In: view.doc}
		}
		return nil
	})
	l.sparse = l.sparse || unfilled
	return view, err
}

// hasPlaceholders reports whether neighbours are alike, as those that say "Loading" are.
func hasPlaceholders(cards []card) bool {
	return len(slices.CompactFunc(slices.Clone(cards), sameKey)) < len(cards)
}

func (l *list) settledView(ctx context.Context, a *action.Action) (reading, error) {
	if err := awaitCards(ctx, a); err != nil {
		return reading{}, err
	}
	return readCardsIn(ctx, l.first.doc, l.request)
}

func (l *list) measuredView(ctx context.Context) (reading, error) {
	state, err := cdpx.Run[*action.ScrollState](ctx, l.first.doc, "scrollStateOf", l.first.Box.ID)
	if err != nil {
		return reading{}, err
	}
	if state == nil {
		return reading{}, fault.New(fault.StaleRef, "the list left the page")
	}
	l.state = *state
	return readCardsIn(ctx, l.first.doc, l.request)
}

func (l *list) scroll(ctx context.Context, top float64) error {
	return l.first.doc.Do(ctx, "scrollCards", l.first.Box.ID, top)
}

// awaitCards waits for what a scroll started. To go on while a request is under way would skip the cards that it brings.
func awaitCards(ctx context.Context, a *action.Action) error {
	requests := a.Page.Requests
	if err := a.Settle(ctx); err != nil || !requests.Pending() {
		return err
	}
	if err := requests.Await(ctx, read.DefaultPatience); err != nil {
		return err
	}
	if requests.Pending() {
		return errPaused
	}
	return a.Settle(ctx)
}
