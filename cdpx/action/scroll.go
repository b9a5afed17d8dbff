package action

import (
	"cmp"
	"context"
	"errors"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// ScrollState is how far the page or a box is scrolled. The last three fields are set only if it scrolls sideways.
type ScrollState struct {
	ScrollTop    int  `json:"scrollTop"`
	ScrollHeight int  `json:"scrollHeight"`
	ClientHeight int  `json:"clientHeight"`
	AtTop        bool `json:"atTop"`
	AtBottom     bool `json:"atBottom"`
	ScrollLeft   *int `json:"scrollLeft,omitempty"`
	ScrollWidth  int  `json:"scrollWidth,omitempty"`
	ClientWidth  int  `json:"clientWidth,omitempty"`
}

// Fixed reports whether there is nothing to scroll to, up or down.
func (s ScrollState) Fixed() bool { return s.AtTop && s.AtBottom }

// Scrolling is the state of what a call scrolled or asked about.
type Scrolling struct {
	Outcome

	State ScrollState
	Moved bool
	// Wheeled says that the mouse wheel was turned, since nothing there scrolls natively. There is no State then.
	Wheeled bool
	// Container names what scrolls the element asked for, if it does not scroll itself.
	Container string
	// Instead names the largest other box that scrolls, if this one could not.
	Instead string
}

// Move is a distance to scroll or, if Absolute is set, a position to scroll to.
type Move struct {
	cdpx.Point

	Absolute bool
}

// ScrollStateOf reads the state of the box that scrolls l, or of the page if l is zero.
func ScrollStateOf(ctx context.Context, r *read.Reader, l locate.Locator) (s Scrolling, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		_, box, err := scrollerFor(ctx, r, l, &s)
		if err == nil {
			err = s.measure(ctx, box)
		}
		if err == nil && s.State.Fixed() {
			s.Instead, err = largestScrollerBut(ctx, r, box)
		}
		return err
	})
	return s, err
}

// Scroll moves the box that scrolls l, or the page if l is zero. The state is that after the page has settled.
func Scroll(ctx context.Context, r *read.Reader, l locate.Locator, move Move, options Options) (s Scrolling, err error) {
	s.Outcome, err = Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		if _, err := a.Look(ctx); err != nil {
			return err
		}
		named, box, err := scrollerFor(ctx, a.Reader, l, &s)
		if err != nil {
			return err
		}
		if !l.IsZero() {
			a.outcome.Targets = []place.Target{a.Describe(ctx, named, l)}
		}
		if !move.Absolute {
			if turned, err := s.turnWheel(ctx, a, cmp.Or(named, box), move.Point); turned || err != nil {
				return err
			}
		}
		if err := a.Begin(ctx, box); err != nil {
			return err
		}
		if s.Moved, err = cdpx.Run[bool](ctx, box.Doc, "scrollBox", box.ID, move.Point, move.Absolute); err != nil {
			return err
		}
		a.Acted = s.Moved
		a.AfterSettling = func(ctx context.Context) error {
			if box.Doc.IsGone() {
				return nil
			}
			return s.measure(ctx, box)
		}
		// The page may answer by replacing the box or opening a dialog, and then this reading is the last.
		if err := s.measure(ctx, box); err != nil || s.Moved || move.Absolute && !s.State.Fixed() {
			return box.Doc.IgnoreMovedOn(err)
		}
		s.Instead, err = largestScrollerBut(ctx, a.Reader, box)
		return err
	})
	return s, err
}

func (s *Scrolling) measure(ctx context.Context, box read.Element) error {
	state, err := cdpx.Run[*ScrollState](ctx, box.Doc, "scrollStateOf", box.ID)
	if state != nil {
		s.State = *state
	}
	return err
}

// scrollerFor returns the element that l names, and the box that scrolls it. One with no id is a document.
func scrollerFor(ctx context.Context, r *read.Reader, l locate.Locator, s *Scrolling) (named, box read.Element, err error) {
	snapshot, err := r.Refresh(ctx)
	if err != nil {
		return named, box, err
	}
	if l.IsZero() {
		box.Doc, err = r.Main(ctx)
	} else if named, err = locate.One(ctx, r, snapshot, l); err == nil {
		box, err = scrollerAround(ctx, named, s)
	}
	return named, box, err
}

func scrollerAround(ctx context.Context, el read.Element, s *Scrolling) (read.Element, error) {
	if _, err := el.Box(ctx, false); err != nil {
		return read.Element{}, atOnce(err)
	}
	if inner := el.FrameContent(); inner != nil {
		return read.Element{Doc: inner}, nil
	}
	box, err := cdpx.Run[*read.Found](ctx, el.Doc, "scrollerOf", el.ID)
	switch {
	case err != nil:
		return read.Element{}, err
	case box == nil:
		s.Container = "the document"
		return read.Element{Doc: el.Doc}, nil
	case box.ID != el.ID:
		s.Container = el.Doc.Identify(*box).UID.String()
	}
	return read.Element{Doc: el.Doc, ID: box.ID}, nil
}

// atOnce explains an obstacle that the call does not wait out.
func atOnce(err error) error {
	if blocked, ok := errors.AsType[*read.ObstacleError](err); ok {
		return blocked.Explain(0)
	}
	return err
}

// Reveal scrolls an element to the middle of the view, through every box and frame around it.
func Reveal(ctx context.Context, r *read.Reader, l locate.Locator, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.Attempt(ctx, l, func(el read.Element) error {
			if _, err := el.Box(ctx, false); err != nil {
				return err
			}
			if err := a.Begin(ctx, el); err != nil {
				return err
			}
			a.Acted = true
			if err := el.Doc.Do(ctx, "centreInView", el.ID); err != nil {
				return err
			}
			at, err := el.Box(ctx, el.Doc.Outer != nil)
			if err != nil {
				return err
			}
			view, err := a.Reader.Viewport(ctx)
			from, to := at.From.Sub(view.Pan), at.To.Sub(view.Pan)
			if err == nil && (to.X <= 0 || to.Y <= 0 || from.X >= view.Width || from.Y >= view.Height) {
				return el.Obstacle("offscreen")
			}
			return err
		})
	})
}
