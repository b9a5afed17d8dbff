package view

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
)

// order is a message from the page. Beside the tab, it has one field set.
type order struct {
	Tab    int                `json:"tab"` // the one that the person saw
	Show   bool               `json:"show"`
	Step   int                `json:"step"` // back (-1) or forward (+1)
	Reload bool               `json:"reload"`
	Mouse  *screen.MouseEvent `json:"mouse"`
	Swipe  *screen.Swipe      `json:"swipe"`
	Key    *screen.KeyEvent   `json:"key"`
	Text   string             `json:"text"`
	Choose int                `json:"choose"` // an option of the select that was last offered
	Answer *struct {
		ID     string `json:"id"`
		Accept bool   `json:"accept"`
		Text   string `json:"text"`
	} `json:"answer"`
}

// outcome tells the page what came of an order, where no picture can.
type outcome struct {
	Tab     int           `json:"tab"`
	Focus   *screen.Focus `json:"focus,omitempty"`
	Problem string        `json:"problem,omitempty"`
}

// obey carries out the person's orders one by one. They may hold a password, so neither they nor their errors are logged.
func (v *viewer) obey(ctx context.Context) error {
	// A page that is being left answers no question, and orders must not wait for that.
	pressed := make(chan *browser.Tab, 1)
	defer close(pressed)
	go func() {
		for tab := range pressed {
			v.reportFocus(ctx, tab)
		}
	}()
	for {
		_, message, err := v.conn.Read(context.WithoutCancel(ctx))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var o order
		if err := json.Unmarshal(message, &o); err != nil {
			return err
		}
		if o.Show {
			v.chosen.Store(int64(o.Tab))
			continue
		}
		// The way back stays open from a page that may not be shown.
		tab := v.shown.Load()
		if tab == nil || tab.ID != o.Tab || !v.allowed(tab) && o.Step == 0 {
			continue
		}
		_ = v.pass(ctx, o, tab.Screencast.Input()) // the picture shows what came of it
		if o.mayOpenSelect() {
			select {
			case pressed <- tab:
			default: // a look is due already
			}
		}
	}
}

func (v *viewer) pass(ctx context.Context, o order, person screen.Input) error {
	switch list := v.offered.Load(); {
	case o.Mouse != nil:
		return person.Mouse(ctx, *o.Mouse)
	case o.Swipe != nil:
		return person.Swipe(ctx, *o.Swipe)
	case o.Key != nil:
		return person.Key(ctx, *o.Key)
	case o.Answer != nil:
		return person.Answer(ctx, o.Answer.ID, o.Answer.Accept, o.Answer.Text)
	case o.Text != "":
		return person.Insert(ctx, o.Text)
	case o.Choose != 0 && list != nil:
		return person.Choose(ctx, list, o.Choose)
	case o.Step != 0:
		return person.Step(ctx, o.Step)
	case o.Reload:
		err := person.Reload(ctx)
		if fault.Is(err, fault.Navigation) {
			v.tell(ctx, outcome{Tab: o.Tab, Problem: "Reloading could send this page's form again, so nothing was done. Go back instead."})
		}
		return err
	}
	return nil
}

// mayOpenSelect reports whether o ends a click, or a key that opens a list on some system.
func (o order) mayOpenSelect() bool {
	if o.Key != nil {
		return !o.Key.Down && slices.Contains([]string{" ", "Enter", "ArrowDown", "ArrowUp", "F4"}, o.Key.Key)
	}
	return o.Mouse != nil && o.Mouse.Type == "mouseReleased"
}

func (v *viewer) reportFocus(ctx context.Context, tab *browser.Tab) {
	focus, err := tab.Screencast.Input().Focus(ctx)
	if err != nil || !v.allowed(tab) {
		return
	}
	if focus.Select != nil {
		v.offered.Store(focus.Select)
	}
	v.tell(ctx, outcome{Tab: tab.ID, Focus: &focus})
}
