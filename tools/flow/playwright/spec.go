package playwright

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

//go:embed spec.mjs.tmpl
var specTemplate string

// literal returns a value as JavaScript. All that comes from a flow goes through it, and so stays data.
func literal(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return strings.TrimSpace(out.String())
}

// options are those of every Playwright call in a spec.
type options struct {
	Button       string   `json:"button,omitzero"`
	Modifiers    []string `json:"modifiers,omitempty"`
	UseInnerText bool     `json:"useInnerText,omitzero"`
	Timeout      int      `json:"timeout,omitzero"`
}

// writer collects the statements of one spec.
type writer struct {
	lines   []string
	imports map[string]bool
	lacks   []string
	lack    string // what the present step has that Playwright has not
	timeout int    // the present step's

	selected bool // the step before selected words, so typing goes there
}

// spec returns a flow's test, and why it must fail, if it must.
func spec(file flow.File, session string) (source []byte, lacks []string, err error) {
	w, f := writer{imports: map[string]bool{"test": true}}, cmp.Or(file.Flow, &flowfile.Flow{})
	if file.Err != nil {
		w.fail("the file is no flow: " + fault.From(file.Err).Message)
	}
	for i, step := range f.Steps {
		before := len(w.lines)
		w.lack, w.timeout = "", step.TimeoutMs
		if i == 0 && (isAnswer(step) || answersChooser(step)) {
			w.lack = "an answer to what no step opened"
		}
		if step.Context != "" {
			w.lack = "a named context"
		}
		w.prepare(step, f.Steps[i+1:])
		if w.step(step); w.lack != "" {
			w.lines = w.lines[:before]
			w.fail(fmt.Sprintf("step %d (%s) has no Playwright form: %s", i+1, step, w.lack))
		}
		w.selected = step.Action == flowfile.SelectText || w.selected && step.Action == flowfile.Type
	}
	layout, err := template.New("spec").Parse(specTemplate)
	if err != nil {
		return nil, nil, err
	}
	var out bytes.Buffer
	imports := strings.Join(slices.Sorted(maps.Keys(w.imports)), ", ")
	err = layout.Execute(&out, struct {
		Imports, Base, Session, Name string
		Lines                        []string
	}{imports, literal(f.BaseURL), literal(cmp.Or(session, f.Session)), literal(file.Name()), w.lines})
	return out.Bytes(), w.lacks, err
}

func (w *writer) fail(why string) {
	w.lacks = append(w.lacks, why)
	w.lines = append(w.lines, "throw new Error("+literal(why)+")")
}

func isAnswer(s flowfile.Step) bool {
	return s.Action == flowfile.Accept || s.Action == flowfile.Dismiss
}

func answersChooser(s flowfile.Step) bool { return s.Action == flowfile.Upload && s.Target == nil }

// prepare readies Playwright for the dialogs and the file chooser that step opens.
func (w *writer) prepare(step flowfile.Step, following []flowfile.Step) {
	if isAnswer(step) {
		return
	}
	for _, next := range following {
		if answersChooser(next) {
			w.lines = append(w.lines, "flow.willChoose(page)")
		}
		if !isAnswer(next) {
			return
		}
		w.lines = append(w.lines, "flow.willAnswer("+literal(struct {
			Accept bool    `json:"accept"`
			Text   *string `json:"text,omitzero"`
		}{next.Action == flowfile.Accept, next.Value})+")")
	}
}

// await adds a call. Its arguments are JavaScript, and empty ones are left out.
func (w *writer) await(function string, args ...string) {
	given := slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	w.lines = append(w.lines, "await "+function+"("+strings.Join(given, ", ")+")")
}

// with returns the options of a call, which have the step's time limit.
func (w *writer) with(o options) string {
	o.Timeout = w.timeout
	if text := literal(o); text != "{}" {
		return text
	}
	return ""
}

func (w *writer) step(s flowfile.Step) {
	target, limit := w.shown(s.Target), w.with(options{})
	switch s.Action {
	case flowfile.Open:
		w.lines = append(w.lines, "page = await page.context().newPage()")
		fallthrough
	case flowfile.Goto:
		w.await("page.goto", "flow.address("+literal(s.URL)+")", limit)
	case flowfile.Back:
		w.await("page.goBack", limit)
	case flowfile.Forward:
		w.await("page.goForward", limit)
	case flowfile.Reload:
		w.await("page.reload", limit)
	case flowfile.Click:
		method := "click"
		if s.Double {
			method = "dblclick"
		}
		w.point(target, method, s)
	case flowfile.Hover:
		w.point(target, "hover", s)
	case flowfile.SelectText:
		w.selectText(target, s)
	case flowfile.Check, flowfile.Uncheck:
		w.await(target+"."+string(s.Action), limit)
	case flowfile.Drag:
		w.drag(s, target)
	case flowfile.Copy:
		w.await("flow.copy", "page", literal(s.Value))
	case flowfile.Fill, flowfile.Type:
		w.enter(s, target)
	case flowfile.Press:
		w.press(target, s.Key)
	case flowfile.Select:
		w.await("flow.select", target, literal(s.Values))
	case flowfile.Upload:
		w.await("flow.upload", literal(s.Files), w.locator(s.Target))
	case flowfile.Scroll:
		w.await("flow.scroll", cmp.Or(target, `page.locator(":root")`), literal(struct {
			Left     *flowfile.Pixels `json:"left,omitzero"`
			Top      *flowfile.Pixels `json:"top,omitzero"`
			Absolute bool             `json:"absolute,omitzero"`
		}{cmp.Or(s.DX, s.X), cmp.Or(s.DY, s.Y), s.IsAbsolute()}))
	case flowfile.Accept, flowfile.Dismiss:
		w.await("flow.answered")
	case flowfile.Switch:
		w.lines = append(w.lines, "page = await flow.tab("+literal(s.Tab)+")")
	case flowfile.Close:
		w.lines = append(w.lines, "page = await flow.close("+literal(s.Tab)+", page)")
	case flowfile.Sleep:
		w.await("page.waitForTimeout", literal(s.Ms))
	case flowfile.Wait:
		w.wait(s, target)
	case flowfile.Assert:
		w.assert(s, target)
	default:
		w.lack = "that action"
	}
}

func (w *writer) drag(s flowfile.Step, target string) {
	to := w.shown(s.To)
	if target != "" && to != "" && len(s.Through) == 0 {
		w.await(target+".dragTo", to, w.with(options{}))
		return
	}
	by := struct {
		DX *flowfile.Pixels `json:"dx,omitzero"`
		DY *flowfile.Pixels `json:"dy,omitzero"`
	}{s.DX, s.DY}
	stops := []string{"page", cmp.Or(target, literal(flowfile.Point{X: s.X, Y: s.Y}))}
	for _, point := range s.Through {
		stops = append(stops, literal(point))
	}
	if s.ToX != nil {
		to = literal(flowfile.Point{X: s.ToX, Y: s.ToY})
	}
	w.await("flow.drag", append(stops, cmp.Or(to, literal(by)))...)
}

func (w *writer) point(target, method string, s flowfile.Step) {
	manner := w.with(options{Button: s.Button, Modifiers: s.Modifiers})
	if s.Text == "" {
		w.await(target+"."+method, manner)
		return
	}
	w.imports["pointAtWords"] = true
	w.await("pointAtWords", target, literal(method), literal(s.Text), manner)
}

func (w *writer) selectText(target string, s flowfile.Step) {
	w.imports["selectWords"] = true
	w.await("selectWords", cmp.Or(target, "page"), literal(struct {
		Text       string `json:"text"`
		Caret      string `json:"caret,omitzero"`
		Occurrence int    `json:"occurrence,omitzero"`
	}{s.Text, s.Caret, s.Occurrence}))
}

func (w *writer) press(target, key string) {
	if target == "" {
		w.await("page.keyboard.press", literal(key))
	} else {
		w.await(target+".press", literal(key), w.with(options{}))
	}
}

func (w *writer) enter(s flowfile.Step, target string) {
	switch {
	case s.Secret != "":
		w.await("flow.fillSecret", target, literal(s.Secret))
	case s.Action == flowfile.Fill:
		w.await(target+".fill", literal(s.Value), w.with(options{}))
	default:
		if s.Clear || target != "" && !w.selected {
			// Selecting all and then stepping right reaches the end of any field, on any system.
			w.press(target, "ControlOrMeta+a")
			if s.Clear {
				w.press("", "Delete")
			} else {
				w.press("", "ArrowRight")
			}
		}
		w.await("page.keyboard.type", literal(s.Value))
	}
	if s.Submit {
		w.press("", "Enter")
	}
}

func (w *writer) expect(subject, matcher string, args ...string) {
	w.imports["expect"] = true
	w.await("expect("+subject+")."+matcher, args...)
}

func (w *writer) wait(s flowfile.Step, target string) {
	if s.State == flowfile.Settled {
		w.await("flow.settled", "page", literal(cmp.Or(s.TimeoutMs, flowfile.UsualWaitMs)))
		return
	}
	if *s.Target == (flowfile.Locator{Text: s.Target.Text}) {
		target = "page.getByText(" + literal(s.Target.Text) + ")" + onlyVisible + ".first()"
	}
	switch s.State {
	case "hidden":
		w.count(target, 0)
	case "enabled":
		w.expect(target, "toBeEnabled", w.with(options{}))
	default:
		w.expect(target, "toBeVisible", w.with(options{}))
	}
}

// count checks how many elements show. The page that target starts from stands for each frame in turn.
func (w *writer) count(target string, want int) {
	w.imports["expectCount"] = true
	w.await("expectCount", "page", "(page) => "+target, literal(want), w.with(options{}))
}

func (w *writer) assert(s flowfile.Step, target string) {
	limit := w.with(options{})
	if s.URL != "" {
		w.expect("page", "toHaveURL", "flow.at("+literal(s.URL)+")", limit)
	}
	if s.Count != nil {
		w.count(target, *s.Count)
	}
	if s.Text != "" {
		w.expect(cmp.Or(target, `page.locator("body")`), "toContainText", literal(s.Text), w.with(options{UseInnerText: true}))
	}
	if s.Value != nil {
		w.expect(target, "toHaveValue", literal(s.Value), limit)
	}
	if s.NoErrors {
		w.await("flow.noErrors", "page")
	}
	// Playwright has no audit or vitals, and its pictures differ from skiff's.
	if own := slices.DeleteFunc(s.Checks(), func(check string) bool { return check == "noErrors" }); len(own) > 0 {
		w.lack = "skiff's check of " + strings.Join(own, " and ")
	}
}
