package tools

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// trace is what an action leaves for the notebook, and no reply shows.
type trace struct {
	from    string
	touches []cdpx.Touch
}

func (e effects) traced() trace { return e.trace }

// noter turns one call into steps of the client's flow.
type noter struct {
	*flow.Notebook
	trace

	env *call.Env
}

// noteForFlow notes a call that succeeded, or else that it changed the page in a way that no step repeats.
func noteForFlow(env *call.Env, done call.Done) {
	n := noter{Notebook: call.Kept(env, flow.NewNotebook), env: env}
	if result, ok := done.Result.(interface{ traced() trace }); ok {
		n.trace = result.traced()
	}
	if n.noteInput(done) || n.noteSteering(done) {
		return
	}
	if effect := done.Spec.Effect; effect == call.ChangesPage || effect == call.Steers && env.Tab != nil {
		n.Skip(done.Spec.PlainName() + ", which no step repeats")
	}
}

func (n noter) noteInput(done call.Done) bool {
	switch a := done.Args.(type) {
	case clickArgs:
		if a.Force {
			n.Skip("the force of a click; a replay makes the usual checks")
		}
		n.aimed(flowfile.Step{Action: flowfile.Click, Double: a.Double, Button: strings.TrimPrefix(a.Button, "left"), Modifiers: a.Modifiers, TimeoutMs: a.TimeoutMs}, n.touch(0))
	case pointing:
		n.aimed(flowfile.Step{Action: flowfile.Hover, TimeoutMs: a.TimeoutMs}, n.touch(0))
	case dragArgs: // the destination is found first
		if to := n.touch(0); to.Locator == nil {
			n.aimed(flowfile.Step{Action: flowfile.Drag}, to)
		} else {
			n.aimed(flowfile.Step{Action: flowfile.Drag, To: to.Locator, TimeoutMs: a.TimeoutMs}, n.touch(1))
		}
	case fillArgs:
		n.entry(flowfile.Step{Action: flowfile.Fill, Secret: a.Secret, Submit: a.Submit, TimeoutMs: a.TimeoutMs}, *cmp.Or(a.Text, new("")), n.touch(0))
	case typeArgs:
		n.entry(flowfile.Step{Action: flowfile.Type, Clear: a.Clear, Submit: a.Submit, TimeoutMs: a.TimeoutMs}, a.Text, n.touch(0))
	case pressArgs:
		n.notePress(a)
	case selectOptionArgs:
		n.aimed(flowfile.Step{Action: flowfile.Select, Values: a.Values, TimeoutMs: a.TimeoutMs}, n.touch(0))
	case setInputFilesArgs:
		n.noteUpload(a)
	case fillFormArgs:
		n.noteForm(a)
	case handleDialogArgs:
		step := flowfile.Step{Action: flowfile.Action(a.Action)}
		if step.Action == flowfile.Accept {
			step.Value = a.PromptText
		}
		n.Note(flow.Where{}, step)
	default:
		return false
	}
	return true
}

func (n noter) noteSteering(done call.Done) bool {
	switch a := done.Args.(type) {
	case gotoArgs:
		n.note(flowfile.Step{Action: flowfile.Goto, URL: string(a.URL)})
	case arrival, reloadArgs:
		n.note(flowfile.Step{Action: flowfile.Action(strings.TrimPrefix(done.Spec.Name, "browser."))})
	case scrollByArgs:
		n.noteScroll(a.distance, a.UID != "")
	case scrollContainerArgs:
		n.noteScroll(a.distance, true)
	case scrollToArgs:
		n.note(flowfile.Step{Action: flowfile.Scroll, X: pixels(a.X), Y: cmp.Or(pixels(a.Y), new(flowfile.Pixels))})
	case waitForArgs:
		n.noteWait(a)
	case waitArgs:
		if a.Selector != "" {
			n.noteWait(waitForArgs{Selector: a.Selector, State: cdpx.Visible, TimeoutMs: a.TimeoutMs, inFrame: a.inFrame})
		} else if a.Ms > 0 {
			n.note(flowfile.Step{Action: flowfile.Sleep, Ms: a.Ms})
		}
	case assertArgs:
		if step := a.step(); a.UID != "" {
			n.aimed(step, n.touch(0))
		} else {
			n.note(step)
		}
	case launchArgs: // it notes itself
	case importArgs:
		n.Restart("")
		n.Skip("browser_import_storage_state; give skiff test that file in STORAGE_STATE")
	default:
		return n.noteTabs(done)
	}
	return true
}

func (n noter) noteTabs(done call.Done) bool {
	switch result := done.Result.(type) {
	case closePageResult:
		n.noteIn(result.ClosedPageID, flowfile.Step{Action: flowfile.Close})
	case tabResult:
		if _, selected := done.Args.(selectPageArgs); selected {
			n.noteIn(result.PageID, flowfile.Step{Action: flowfile.Switch})
		} else {
			n.noteIn(result.PageID, flowfile.Step{Action: flowfile.Open, URL: "about:blank"})
		}
	default:
		if !slices.Contains([]string{"browser.close", "browser.connect_cdp", "browser.launch_chrome_cdp"}, done.Spec.Name) {
			return false
		}
		n.Restart("")
	}
	return true
}

func (n noter) note(step flowfile.Step) {
	if err := step.Validate(); err != nil {
		n.Skip(string(step.Action) + ", since " + err.Error())
		return
	}
	if step.Target != nil && !place.Lasts(step.Target.Selector) {
		n.Skip(string(step.Action) + ", since its selector holds a uid")
		return
	}
	// A replay is never less patient than usual. A script passes what is left of its limit, so round that up.
	const second = 1000
	if step.TimeoutMs = (step.TimeoutMs + second - 1) / second * second; step.TimeoutMs <= flow.UsualPatienceMs {
		step.TimeoutMs = 0
	}
	n.noteIn(n.env.Tab.ID, step)
}

func (n noter) noteIn(tab int, step flowfile.Step) {
	where := flow.Where{Tab: tab, From: n.from}
	for _, open := range n.env.Browser.Driven() {
		where.Open = append(where.Open, open.ID)
	}
	n.Note(where, step)
}

// touch returns the zero Touch if the action found no such element.
func (t trace) touch(i int) cdpx.Touch {
	if i >= len(t.touches) {
		return cdpx.Touch{Label: "its element"}
	}
	return t.touches[i]
}

// aimed notes a step on an element.
func (n noter) aimed(step flowfile.Step, on cdpx.Touch) {
	if step.Target = on.Locator; step.Target == nil {
		n.Skip(string(step.Action) + " on " + on.Label + ", which has no name, row or test id of its own")
		return
	}
	n.note(step)
}

// entry notes a step that enters text. What goes into a password, card, code or key field becomes the key of a secret.
func (n noter) entry(step flowfile.Step, text string, on cdpx.Touch) {
	switch {
	case step.Secret != "":
	case on.Secret && utf8.RuneCountInString(text) == 1:
		n.Skip(string(step.Action) + " of one character of a secret")
		return
	case on.Secret && text != "":
		step.Action, step.Clear, step.Secret = flowfile.Fill, false, n.KeyFor(cmp.Or(on.Locator, &place.Locator{}).Name, text)
	default:
		step.Value = &text
	}
	n.aimed(step, on)
}

func (n noter) notePress(a pressArgs) {
	step, on := flowfile.Step{Action: flowfile.Press, Key: a.Key, TimeoutMs: a.TimeoutMs}, n.touch(0)
	switch key := strings.TrimPrefix(a.Key, "Shift+"); {
	case on.Secret && (utf8.RuneCountInString(key) == 1 || strings.HasPrefix(key, "Key") || strings.HasPrefix(key, "Digit")):
		n.Skip("press of a character in a secret field")
	case a.locator(n.env).IsZero():
		n.note(step)
	default:
		n.aimed(step, on)
	}
}

func (n noter) noteScroll(by distance, inBox bool) {
	step := flowfile.Step{Action: flowfile.Scroll, DX: pixels(by.DX), DY: pixels(by.DY)}
	if inBox {
		n.aimed(step, n.touch(0))
	} else {
		n.note(step)
	}
}

// pixels returns nil for zero, which a flow leaves out.
func pixels(length float64) *flowfile.Pixels {
	if whole := flowfile.Pixels(math.Round(min(max(length, math.MinInt32), math.MaxInt32))); whole != 0 {
		return &whole
	}
	return nil
}

func (n noter) noteUpload(a setInputFilesArgs) {
	step := flowfile.Step{Action: flowfile.Upload, Files: []string{}, TimeoutMs: a.TimeoutMs}
	for _, file := range a.Paths {
		path := file.Path()
		if local, err := filepath.Rel(n.env.Policy.Workspace(), path); err == nil && filepath.IsLocal(local) {
			path = filepath.ToSlash(local)
		}
		step.Files = append(step.Files, path)
	}
	if a.locator(n.env).IsZero() {
		n.note(step)
	} else {
		n.aimed(step, n.touch(0))
	}
}

func (n noter) noteForm(a fillFormArgs) {
	for _, on := range n.touches {
		field := a.Fields[on.Field]
		values, _, _ := field.values() // none for a secret
		switch {
		case on.Checked != nil && *on.Checked:
			n.aimed(flowfile.Step{Action: flowfile.Check}, on)
		case on.Checked != nil:
			n.aimed(flowfile.Step{Action: flowfile.Uncheck}, on)
		case on.Chosen:
			n.aimed(flowfile.Step{Action: flowfile.Select, Values: append([]string{}, values...)}, on)
		default:
			n.entry(flowfile.Step{Action: flowfile.Fill, Secret: field.Secret}, strings.Join(values, ", "), on)
		}
	}
}

func (n noter) noteWait(a waitForArgs) {
	step := flowfile.Step{Action: flowfile.Wait, Target: a.place(), State: a.State}
	switch a.State {
	case cdpx.Visible:
		step.State = ""
	case cdpx.Detached:
		step.State = cdpx.Hidden
	case cdpx.Attached:
		n.Skip("a wait for something that need not show")
		return
	}
	if a.TimeoutMs > flow.UsualWaitMs {
		step.TimeoutMs = a.TimeoutMs
	}
	if a.UID != "" {
		n.aimed(step, n.touch(0))
		return
	}
	step.Target = cmp.Or(step.Target, &place.Locator{Text: a.Text, Selector: a.Selector})
	n.note(step)
}
