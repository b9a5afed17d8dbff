package flow

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/page"
	"github.com/skiff/skiff/tools/tabs"
)

// player turns steps into calls.
type player struct {
	call.Caller
	policy    *security.Policy
	base      string
	timeoutMs int
	tabs      ownTabs
}

// ownTabs tells a flow's tabs from those that were open before it. The zero value is for a clean context.
type ownTabs struct{ first, newerThan int }

func (o ownTabs) among(all []browser.TabInfo) []browser.TabInfo {
	return slices.DeleteFunc(all, func(tab browser.TabInfo) bool { return tab.ID != o.first && tab.ID <= o.newerThan })
}

// play runs one step, and returns the reply to its last call.
func (p player) play(ctx context.Context, s flowfile.Step) call.Reply {
	limit := page.Timeout{TimeoutMs: cmp.Or(s.TimeoutMs, p.timeoutMs)}
	patienceMs := cmp.Or(limit.TimeoutMs, flowfile.UsualPatienceMs)
	on := page.Target{ByLocator: page.ByLocator{Place: s.Target}}
	pointing := act.Pointing{TextTarget: page.TextTarget{Target: on, Text: s.Text}, Timeout: limit}
	fill := act.FillArgs{Target: on, Text: s.Value, Secret: s.Secret, Submit: s.Submit, Timeout: limit}
	switch s.Action {
	case flowfile.Goto, flowfile.Open:
		return p.visit(ctx, s)
	case flowfile.Back:
		return act.Back.Call(ctx, p, act.Arrival{}).Reply
	case flowfile.Forward:
		return act.Forward.Call(ctx, p, act.Arrival{}).Reply
	case flowfile.Reload:
		return act.Reload.Call(ctx, p, act.ReloadArgs{}).Reply
	case flowfile.Switch, flowfile.Close:
		return p.onTab(ctx, s, patienceMs)
	case flowfile.Accept, flowfile.Dismiss:
		return p.answer(ctx, s, patienceMs)
	case flowfile.Click:
		return act.Click.Call(ctx, p, act.ClickArgs{Pointing: pointing, Double: s.Double, Button: s.Button, Modifiers: s.Modifiers}).Reply
	case flowfile.Hover:
		return act.Hover.Call(ctx, p, pointing).Reply
	case flowfile.Drag:
		return act.Drag.Call(ctx, p, dragArgs(s, limit)).Reply
	case flowfile.Copy:
		return act.Clipboard.Call(ctx, p, act.ClipboardArgs{Text: s.Value}).Reply
	case flowfile.Press:
		return act.Press.Call(ctx, p, act.PressArgs{Key: s.Key, Target: on, Timeout: limit}).Reply
	case flowfile.Fill, flowfile.Type:
		if s.Action == flowfile.Fill || s.Secret != "" {
			return act.Fill.Call(ctx, p, fill).Reply
		}
		return act.Type.Call(ctx, p, act.TypeArgs{Target: on, Text: s.Value, Clear: s.Clear, Submit: s.Submit, Timeout: limit}).Reply
	case flowfile.Check, flowfile.Uncheck:
		return p.tick(ctx, s, fill)
	case flowfile.Select:
		return act.SelectOption.Call(ctx, p, act.SelectOptionArgs{ByLocator: on.ByLocator, Values: s.Values, Timeout: limit}).Reply
	case flowfile.SelectText:
		args := act.SelectTextArgs{ByLocator: on.ByLocator, Text: s.Text, Caret: s.Caret, Occurrence: s.Occurrence, Timeout: limit}
		return act.SelectText.Call(ctx, p, args).Reply
	case flowfile.Upload:
		return p.upload(ctx, s, act.SetInputFilesArgs{TextTarget: pointing.TextTarget, Timeout: limit})
	case flowfile.Scroll:
		return p.scroll(ctx, s, patienceMs)
	case flowfile.Sleep:
		return act.Wait.Call(ctx, p, act.WaitArgs{Ms: s.Ms}).Reply
	case flowfile.Wait:
		return p.waitFor(ctx, s, cmp.Or(limit.TimeoutMs, flowfile.UsualWaitMs))
	}
	return p.assert(ctx, s, limit.TimeoutMs)
}

func (p player) visit(ctx context.Context, s flowfile.Step) call.Reply {
	if strings.HasPrefix(s.URL, "/") {
		if p.base == "" {
			return call.Refusal(fault.New(fault.InvalidArgument, "%s is relative, and there is no base", s.URL).
				Then("Give the flow a baseUrl, or pass --base-url."))
		}
		s.URL = strings.TrimSuffix(p.base, "/") + s.URL
	}
	if s.Action == flowfile.Open {
		if opened := tabs.NewPage.Call(ctx, p, tabs.NewPageArgs{Context: s.Context}); opened.Err != nil {
			return opened.Reply
		}
	}
	return act.GoTo.Call(ctx, p, act.GoToArgs{URL: call.URL(s.URL), TimeoutMs: s.TimeoutMs}).Reply
}

func dragArgs(s flowfile.Step, limit page.Timeout) act.DragArgs {
	length := func(pixels *flowfile.Pixels) *float64 {
		if pixels == nil {
			return nil
		}
		return new(float64(*pixels))
	}
	args := act.DragArgs{
		ByLocator: page.ByLocator{Place: s.Target}, X: length(s.X), Y: length(s.Y),
		ToPlace: s.To, ToX: length(s.ToX), ToY: length(s.ToY), DX: length(s.DX), DY: length(s.DY), Timeout: limit,
	}
	for _, point := range s.Through {
		args.Through = append(args.Through, act.Waypoint{X: *length(point.X), Y: *length(point.Y)})
	}
	return args
}

// tick fails if the page refuses the change. Other fields may rightly reformat what they are given.
func (p player) tick(ctx context.Context, s flowfile.Step, args act.FillArgs) call.Reply {
	args.Text = new(strconv.FormatBool(s.Action == flowfile.Check))
	filled := act.Fill.Call(ctx, p, args)
	if filled.Result().Altered {
		filled.Err = fault.New(fault.NotActionable, "the page refused to %s", s).Then("See the outline for what it needs first.")
	}
	return filled.Reply
}

func (p player) upload(ctx context.Context, s flowfile.Step, args act.SetInputFilesArgs) call.Reply {
	args.Paths = make([]security.Readable, len(s.Files))
	for i, name := range s.Files {
		var err error
		if args.Paths[i], err = p.policy.Readable(name); err != nil {
			return call.Refusal(err)
		}
	}
	return act.SetInputFiles.Call(ctx, p, args).Reply
}

// scroll moves the page, or the box around an element once that shows.
func (p player) scroll(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	pixels := func(length *flowfile.Pixels) float64 { return float64(budget.Or(length, 0)) }
	by := act.Distance{DX: pixels(s.DX), DY: pixels(s.DY)}
	switch {
	case s.IsAbsolute():
		return act.ScrollTo.Call(ctx, p, act.ScrollToArgs{X: pixels(s.X), Y: pixels(s.Y)}).Reply
	case s.Target == nil:
		return act.ScrollBy.Call(ctx, p, act.ScrollByArgs{Distance: by}).Reply
	}
	args := act.ScrollContainerArgs{Distance: by}
	args.Place = s.Target
	if shown := act.WaitFor.Call(ctx, p, act.WaitForArgs{ByLocator: args.ByLocator, TimeoutMs: timeoutMs}); shown.Err != nil {
		return shown.Reply
	}
	return act.ScrollContainer.Call(ctx, p, args).Reply
}

func (p player) waitFor(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	if s.State == flowfile.Settled {
		return p.waitSettled(ctx, timeoutMs)
	}
	args := act.WaitForArgs{State: s.State, TimeoutMs: timeoutMs}
	if *s.Target == (place.Place{Text: s.Target.Text}) {
		args.Text = s.Target.Text
	} else {
		args.Place = s.Target
	}
	return act.WaitFor.Call(ctx, p, args).Reply
}

func (p player) waitSettled(ctx context.Context, timeoutMs int) call.Reply {
	waited := act.WaitFor.Call(ctx, p, act.WaitForArgs{Settled: true, TimeoutMs: timeoutMs})
	if pending := waited.Result().Pending; len(pending) > 0 {
		waited.Err = fault.New(fault.Timeout, "the page did not settle within %d ms; pending: %s", timeoutMs, strings.Join(pending, ", ")).
			Then("Give the step a larger timeoutMs, or wait for an element instead.")
	}
	return waited.Reply
}

func (p player) assert(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	if _, prefix, _ := security.SplitURL(p.base); strings.HasPrefix(s.URL, "/") {
		s.URL = strings.TrimSuffix(prefix, "/") + s.URL
	}
	args := assertArgs{Text: s.Text, Value: s.Value, URL: s.URL, Count: s.Count, qualityArgs: qualityArgs(s.Quality), TimeoutMs: timeoutMs}
	args.Place = s.Target
	return assert.Call(ctx, p, args).Reply
}

// onTab switches to a tab or closes it, once it has opened.
func (p player) onTab(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	var popup tabs.WaitForPopupArgs
	popup.TimeoutMs = timeoutMs
	for {
		listed := tabs.ListPages.Call(ctx, p, tabs.ListPagesArgs{IncludeClosed: true, MaxPages: 1000})
		switch pages := p.tabs.among(listed.Result().Pages); {
		case listed.Err != nil:
			return listed.Reply
		case s.Tab <= len(pages) && s.Action == flowfile.Close:
			return tabs.ClosePage.Call(ctx, p, tabs.ClosePageArgs{PageID: pages[s.Tab-1].ID}).Reply
		case s.Tab <= len(pages):
			return tabs.SelectPage.Call(ctx, p, tabs.SelectPageArgs{PageID: pages[s.Tab-1].ID}).Reply
		}
		if late := tabs.WaitForPopup.Call(ctx, p, popup); late.Err != nil {
			late.Err = fault.New(late.Err.Code, "tab %d did not open: %s", s.Tab, late.Err.Message).Then("Check the step that should open it.")
			return late.Reply
		}
	}
}

// answer handles a dialog, once it has opened.
func (p player) answer(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	args := act.HandleDialogArgs{Action: string(s.Action), PromptText: s.Value}
	if first := act.HandleDialog.Call(ctx, p, args); first.Err == nil || first.Err.Code != fault.NotFound {
		return first.Reply
	}
	act.Wait.Call(ctx, p, act.WaitArgs{Ms: timeoutMs}) // a dialog ends it early
	return act.HandleDialog.Call(ctx, p, args).Reply
}
