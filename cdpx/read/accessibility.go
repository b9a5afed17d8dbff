package read

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// mostSingleQueries is where asking about elements one by one gets slower than the whole tree of a small page.
	mostSingleQueries = 12
	// mostDoubts bounds the single queries about a large page, per reading.
	mostDoubts = 300
)

// semantics is the part of an element on which Chrome has the last word.
type semantics struct {
	role, name                 string
	checked, pressed, expanded string
	level                      int
	selected, disabled         bool
	required                   bool
}

// verdict is Chrome's answer about an element. It holds while the in-page rules say the same as they did then.
type verdict struct {
	guess  semantics
	chrome *semantics // nil if Chrome ignores the element, as under aria-hidden
}

func guessOf(n *outline.Node) semantics {
	s := n.State()
	return semantics{n.Role, n.Name, s.Checked, s.Pressed, s.Expanded, s.Level, s.Selected, s.Disabled, s.Required}
}

// consultChrome replaces the in-page rules' roles, names and states by Chrome's
// own: all of them on a small page, and on a large one those that only Chrome can tell.
func (d *Document) consultChrome(ctx context.Context, tree *outline.Node, small bool) error {
	verdicts := make(map[int]verdict, len(d.verdicts))
	var subjects, open []*outline.Node
	for n := range tree.All() {
		if !n.Doubtful && (!small || n.Role == "" || n.Kind == outline.Row || n.Kind == outline.Cell) {
			continue
		}
		subjects = append(subjects, n)
		if known, ok := d.verdicts[n.ID]; ok && known.guess == guessOf(n) && (!small || !n.Doubtful) {
			verdicts[n.ID] = known
		} else if small || len(open) < mostDoubts {
			open = append(open, n)
		}
	}
	if err := d.askChrome(ctx, open, small && len(open) > mostSingleQueries, verdicts); err != nil {
		return err
	}
	for _, n := range subjects {
		if chrome := verdicts[n.ID].chrome; chrome != nil {
			chrome.applyTo(n)
		}
	}
	d.verdicts = verdicts
	return nil
}

func (d *Document) askChrome(ctx context.Context, nodes []*outline.Node, wholeTree bool, verdicts map[int]verdict) error {
	if len(nodes) == 0 {
		return nil
	}
	ids := make([]int, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
		verdicts[n.ID] = verdict{guess: guessOf(n)}
	}
	natives, err := d.NativeNodes(ctx, "nodesOf", ids)
	if err != nil {
		return err
	}
	asked := map[cdp.BackendNodeID]int{}
	var replies []wire.Reply[axTree]
	for i, native := range natives {
		if native.Value.ID == 0 {
			continue
		}
		asked[native.Value.ID] = ids[i]
		if !wholeTree {
			command := cdp.Command[accessibility.GetPartialAXTreeParams, axTree]{Method: accessibility.GetPartialAXTree.Method}
			params := accessibility.GetPartialAXTreeParams{BackendNodeID: native.Value.ID, FetchRelatives: new(false)}
			replies = append(replies, wire.Send(d.Session, command, params))
		}
	}
	if wholeTree {
		command := cdp.Command[accessibility.GetFullAXTreeParams, axTree]{Method: accessibility.GetFullAXTree.Method}
		replies = append(replies, wire.Send(d.Session, command, accessibility.GetFullAXTreeParams{FrameID: d.FrameID}))
	}
	return cdpx.EachAnswer(ctx, replies, func(_ int, tree axTree) {
		for _, node := range tree.Nodes {
			if id, ok := asked[node.DOMNode]; ok && !node.Ignored {
				verdicts[id] = verdict{verdicts[id].guess, node.semantics()}
			}
		}
	})
}

// axTree is the part of the Accessibility domain's replies that skiff needs.
type axTree struct {
	Nodes []axNode `json:"nodes"`
}

type axNode struct {
	Ignored    bool              `json:"ignored"`
	DOMNode    cdp.BackendNodeID `json:"backendDOMNodeId"`
	Role       axValue[string]   `json:"role"`
	Name       axValue[string]   `json:"name"`
	Properties []struct {
		Name  string                `json:"name"`
		Value axValue[jsonv2.Value] `json:"value"`
	} `json:"properties"`
}

type axValue[T any] struct {
	Value T `json:"value"`
}

func (n axNode) semantics() *semantics {
	s := &semantics{role: strings.ToLower(n.Role.Value), name: strings.Join(strings.Fields(n.Name.Value), " ")}
	for _, property := range n.Properties {
		value := strings.Trim(string(property.Value.Value), `"`)
		switch property.Name {
		case "checked":
			s.checked = value
		case "pressed":
			s.pressed = value
		case "expanded":
			s.expanded = value
		case "level":
			s.level, _ = strconv.Atoi(value)
		case "selected":
			s.selected = value == "true"
		case "disabled":
			s.disabled = value == "true"
		case "required":
			s.required = value == "true"
		}
	}
	return s
}

// applyTo keeps the in-page role where Chrome sees only a wrapper, as in a span with a listener.
func (s *semantics) applyTo(n *outline.Node) {
	if s.role != n.Role && !outline.IsShown(s.role) {
		return
	}
	n.Role = s.role
	// To Chrome an icon font's glyph is a name, and hides the title.
	if outline.HasWords(s.name) || s.name != "" && !outline.HasWords(n.Name) {
		n.Rename(s.name)
	}
	states := n.State()
	// Chrome knows of no tick that is only drawn, nor of a checkbox whose page keeps the state in aria-checked.
	if states.Checked != "true" && states.Checked != "false" {
		states.Checked = cmp.Or(s.checked, states.Checked)
	}
	states.Pressed = s.pressed
	states.Selected, states.Disabled, states.Required = s.selected, s.disabled || states.Disabled, s.required || states.Required
	if s.role != "combobox" || states.Expanded != "" { // every closed select would say "collapsed"
		states.Expanded = s.expanded
	}
	if s.role == "heading" {
		states.Level = s.level
	}
	if s.name != "" && outline.HasWords(s.name) {
		states.Hint = ""
	}
	n.States = &states
}
