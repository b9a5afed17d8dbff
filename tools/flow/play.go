package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// player turns steps into calls.
type player struct {
	caller    Caller
	base      string
	timeoutMs int
}

// arguments are those of every tool that a player calls.
type arguments struct {
	Locator    *place.Locator `json:"locator,omitzero"`
	ToLocator  *place.Locator `json:"toLocator,omitzero"`
	URL        string         `json:"url,omitzero"`
	Key        string         `json:"key,omitzero"`
	Text       *string        `json:"text,omitzero"`
	Value      *string        `json:"value,omitzero"`
	Secret     string         `json:"secret,omitzero"`
	Values     []string       `json:"values,omitzero"`
	Paths      []string       `json:"paths,omitzero"`
	Double     bool           `json:"double,omitzero"`
	Button     string         `json:"button,omitzero"`
	Modifiers  []string       `json:"modifiers,omitzero"`
	Clear      bool           `json:"clear,omitzero"`
	Submit     bool           `json:"submit,omitzero"`
	State      string         `json:"state,omitzero"`
	Count      *int           `json:"count,omitzero"`
	Action     string         `json:"action,omitzero"`
	PromptText *string        `json:"promptText,omitzero"`
	Ms         int            `json:"ms,omitzero"`
	TimeoutMs  int            `json:"timeoutMs,omitzero"`

	DX *flowfile.Pixels `json:"dx,omitzero"`
	DY *flowfile.Pixels `json:"dy,omitzero"`
	X  *flowfile.Pixels `json:"x,omitzero"`
	Y  *flowfile.Pixels `json:"y,omitzero"`

	PageID        int  `json:"pageId,omitzero"`
	IncludeClosed bool `json:"includeClosed,omitzero"`
	Limit         int  `json:"limit,omitzero"`
	MaxChars      int  `json:"maxChars,omitzero"`
}

func (p player) call(ctx context.Context, tool string, args arguments) call.Reply {
	raw, _ := json.Marshal(args) // plain data always encodes
	return p.caller.Call(ctx, call.Request{Tool: tool, Args: raw})
}

// fields decodes a reply, which skiff has just written.
func fields[T any](reply call.Reply) (value T) {
	_ = json.Unmarshal([]byte(reply.JSON), &value)
	return value
}

// play runs one step, and returns the reply to its last call.
func (p player) play(ctx context.Context, s flowfile.Step) call.Reply {
	args := arguments{
		Locator: s.Target, ToLocator: s.To, Key: s.Key, Secret: s.Secret, Values: s.Values, Paths: s.Files, Count: s.Count, State: s.State,
		Double: s.Double, Button: s.Button, Modifiers: s.Modifiers, Submit: s.Submit, TimeoutMs: cmp.Or(s.TimeoutMs, p.timeoutMs),
	}
	tool := "browser_" + string(s.Action)
	switch s.Action {
	case flowfile.Goto, flowfile.Open:
		return p.visit(ctx, s)
	case flowfile.Switch, flowfile.Close:
		return p.onTab(ctx, s, cmp.Or(args.TimeoutMs, flowfile.UsualPatienceMs))
	case flowfile.Accept, flowfile.Dismiss:
		return p.answer(ctx, s, cmp.Or(args.TimeoutMs, flowfile.UsualPatienceMs))
	case flowfile.Check, flowfile.Uncheck:
		return p.tick(ctx, s, args)
	case flowfile.Scroll:
		return p.scroll(ctx, s, cmp.Or(args.TimeoutMs, flowfile.UsualPatienceMs))
	case flowfile.Back, flowfile.Forward, flowfile.Reload:
		args = arguments{}
	case flowfile.Fill, flowfile.Type:
		if args.Text = s.Value; s.Secret != "" || s.Action == flowfile.Fill {
			tool = "browser_fill"
		} else {
			args.Clear = s.Clear
		}
	case flowfile.Select:
		tool = "browser_select_option"
	case flowfile.Upload:
		tool = "browser_set_input_files"
	case flowfile.Sleep:
		tool, args = "browser_wait", arguments{Ms: s.Ms}
	case flowfile.Wait:
		tool, args.TimeoutMs = "browser_wait_for", cmp.Or(args.TimeoutMs, flowfile.UsualWaitMs)
		if *s.Target == (place.Locator{Text: s.Target.Text}) {
			args.Locator, args.Text = nil, &s.Target.Text
		}
	case flowfile.Assert:
		args.Text, args.Value, args.URL = &s.Text, s.Value, s.URL
		if _, prefix := place.SplitOrigin(p.base); strings.HasPrefix(s.URL, "/") {
			args.URL = strings.TrimSuffix(prefix, "/") + s.URL
		}
	case flowfile.Click, flowfile.Hover, flowfile.Drag, flowfile.Press:
	}
	return p.call(ctx, tool, args)
}

func (p player) visit(ctx context.Context, s flowfile.Step) call.Reply {
	if strings.HasPrefix(s.URL, "/") {
		if p.base == "" {
			return call.Refusal(fault.New(fault.InvalidArgument, "%s is relative, and there is no base", s.URL).Then("Give the flow a baseUrl, or pass --base-url."))
		}
		s.URL = strings.TrimSuffix(p.base, "/") + s.URL
	}
	if s.Action == flowfile.Open {
		if reply := p.call(ctx, "browser_new_page", arguments{}); reply.Err != nil {
			return reply
		}
	}
	return p.call(ctx, "browser_goto", arguments{URL: s.URL, TimeoutMs: s.TimeoutMs})
}

// tick fails if the page refuses the change. Other fields may rightly reformat what they are given.
func (p player) tick(ctx context.Context, s flowfile.Step, args arguments) call.Reply {
	args.Text = new(strconv.FormatBool(s.Action == flowfile.Check))
	reply := p.call(ctx, "browser_fill", args)
	if fields[struct{ Altered bool }](reply).Altered {
		reply.Err = fault.New(fault.NotActionable, "the page refused to %s", s).Then("See the outline for what it needs first.")
	}
	return reply
}

// scroll moves the page, or the box around an element once that shows.
func (p player) scroll(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	switch {
	case s.IsAbsolute():
		return p.call(ctx, "browser_scroll_to", arguments{X: s.X, Y: s.Y})
	case s.Target == nil:
		return p.call(ctx, "browser_scroll_by", arguments{DX: s.DX, DY: s.DY})
	}
	if reply := p.call(ctx, "browser_wait_for", arguments{Locator: s.Target, TimeoutMs: timeoutMs}); reply.Err != nil {
		return reply
	}
	return p.call(ctx, "browser_scroll_container", arguments{Locator: s.Target, DX: s.DX, DY: s.DY})
}

// onTab switches to a tab or closes it, once it has opened.
func (p player) onTab(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	tool := "browser_select_page"
	if s.Action == flowfile.Close {
		tool = "browser_close_page"
	}
	for {
		reply := p.call(ctx, "browser_list_pages", arguments{IncludeClosed: true})
		tabs := fields[struct{ Pages []struct{ PageID int } }](reply).Pages
		if reply.Err != nil {
			return reply
		}
		if s.Tab <= len(tabs) {
			return p.call(ctx, tool, arguments{PageID: tabs[s.Tab-1].PageID})
		}
		if reply = p.call(ctx, "browser_wait_for_popup", arguments{TimeoutMs: timeoutMs}); reply.Err != nil {
			reply.Err = fault.New(reply.Err.Code, "tab %d did not open: %s", s.Tab, reply.Err.Message).Then("Check the step that should open it.")
			return reply
		}
	}
}

// answer handles a dialog, once it has opened.
func (p player) answer(ctx context.Context, s flowfile.Step, timeoutMs int) call.Reply {
	args := arguments{Action: string(s.Action), PromptText: s.Value}
	reply := p.call(ctx, "browser_handle_dialog", args)
	if reply.Err == nil || reply.Err.Code != fault.NotFound {
		return reply
	}
	// A dialog ends a wait early.
	p.call(ctx, "browser_wait", arguments{Ms: timeoutMs})
	return p.call(ctx, "browser_handle_dialog", args)
}

// leavesNoPage reports whether a dialog blocks the tab after a step, or no tab is left.
func leavesNoPage(reply call.Reply) bool {
	after := fields[struct {
		PageID *int
		Dialog *struct{}
	}](reply)
	return after.Dialog != nil || after.PageID == nil
}
