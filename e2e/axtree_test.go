package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// startForAXTree starts a skiff that passes on all of Chrome's accessibility tree.
func startForAXTree(t *testing.T) *harness.Skiff {
	t.Helper()
	flags := []string{"--tools", "default,debug", "--allow-cdp", "--max-response-bytes", "2000000"}
	return harness.Start(t, harness.Options{Args: flags})
}

// An axElement is what Chrome's tree and the outline both say of an element.
type axElement struct{ role, name, states string }

// newAXElement leaves out what the two say differently by design.
func newAXElement(role, name string, states []string) axElement {
	without := func(state string) { states = slices.DeleteFunc(states, func(s string) bool { return s == state }) }
	switch role {
	case "alert", "status", "log", "timer":
		name = "" // the outline has the message there
	case "group":
		without("disabled") // Chrome says so only of a fieldset's controls
	case "combobox":
		without("collapsed") // the outline spares a closed select that word
		without("required")
	case "button", "searchbox", "radio", "checkbox", "switch", "slider", "date", "datetime", "inputtime", "colorwell":
		without("required") // CDP has no such property for these roles
	}
	slices.Sort(states)
	return axElement{role, strings.Join(strings.Fields(name), " "), strings.Join(states, " ")}
}

func (e axElement) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %q %s", e.role, e.name, e.states))
}

// axDifferences compares the open page's outline with Chrome's own tree, which no code of skiff has touched.
// It returns a line for each element that only one of them has.
func axDifferences(t *testing.T, s *harness.Skiff) (differences []string) {
	t.Helper()
	listed := outlineElements(s.Snapshot().Text)
	for _, want := range chromeElements(t, s) {
		if at := slices.Index(listed, want); at >= 0 {
			listed = slices.Delete(listed, at, at+1)
		} else {
			differences = append(differences, "only Chrome: "+want.String())
		}
	}
	for _, extra := range listed {
		differences = append(differences, "only skiff: "+extra.String())
	}
	return differences
}

// The roles that get a line, and those that get one only with a name.
var (
	listedRoles = strings.Fields(`button link option tab menuitem menuitemcheckbox menuitemradio treeitem disclosuretriangle
		textbox searchbox combobox listbox spinbutton slider checkbox radio switch date datetime inputtime colorwell
		heading progressbar meter menu menubar tablist tabpanel tree radiogroup toolbar table grid treegrid tooltip
		banner navigation main contentinfo complementary search dialog alertdialog alert status log timer`)
	listedIfNamed = strings.Fields(`region form group`)
)

func (e axElement) isCompared() bool {
	return slices.Contains(listedRoles, e.role) || e.name != "" && slices.Contains(listedIfNamed, e.role)
}

var (
	quoted        = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	comparedState = regexp.MustCompile(`\b(level=\d+|checked|pressed|mixed|expanded|collapsed|selected|required|disabled)\b`)
)

// outlineElements leaves out what is in frames, which have trees of their own.
func outlineElements(outline string) (elements []axElement) {
	insideFrame := "\n" // the indentation of a frame's lines
	for line := range strings.Lines(outline) {
		if strings.HasPrefix(line, insideFrame) {
			continue
		}
		insideFrame = "\n"
		for _, e := range harness.ParseOutline(line) {
			if e.Role == "iframe" {
				indentation, _, _ := strings.Cut(line, e.UID)
				insideFrame = indentation + " "
			}
			states := comparedState.FindAllString(quoted.ReplaceAllString(e.States, ""), -1)
			if element := newAXElement(e.Role, e.Name, states); element.isCompared() {
				elements = append(elements, element)
			}
		}
	}
	return elements
}

// axNode is a node of Accessibility.getFullAXTree.
type axNode struct {
	NodeID     string
	ChildIDs   []string
	Ignored    bool
	Role, Name struct{ Value string }
	Properties []struct {
		Name  string
		Value struct{ Value any }
	}
}

func chromeElements(t *testing.T, s *harness.Skiff) (elements []axElement) {
	t.Helper()
	reply := s.MustCall("browser_cdp", harness.Args{"method": "Accessibility.getFullAXTree"})
	tree := harness.Field[struct{ Nodes []axNode }](reply, "result").Nodes
	if len(tree) == 0 || reply.Has("truncated") {
		t.Fatalf("Chrome's tree did not come whole: %.500s", reply)
	}
	byID := map[string]axNode{}
	for _, node := range tree {
		byID[node.NodeID] = node
	}
	var visit func(axNode)
	visit = func(node axNode) {
		element := node.element()
		if !node.Ignored && element.isCompared() {
			elements = append(elements, element)
		}
		if slices.Contains(builtInParts, element.role) {
			return
		}
		for _, id := range node.ChildIDs {
			visit(byID[id])
		}
	}
	visit(tree[0])
	return elements
}

// What lies inside these is the browser's own: the segments of a date, the options of a closed select, a player's buttons.
var builtInParts = strings.Fields(`date datetime inputtime menulistpopup video audio`)

func (n axNode) element() axElement {
	role := strings.ToLower(n.Role.Value)
	var states []string
	for _, property := range n.Properties {
		if state := stateWord(role, property.Name, fmt.Sprint(property.Value.Value)); comparedState.MatchString(state) {
			states = append(states, state)
		}
	}
	return newAXElement(role, n.Name.Value, states)
}

// stateWord returns a property as the outline writes it, or "" if it is left unsaid.
func stateWord(role, property, value string) string {
	switch {
	case property == "level" && role == "heading":
		return "level=" + value
	case property == "expanded" && value == "false":
		return "collapsed"
	case value == "mixed":
		return value
	case value == "true":
		return property
	}
	return ""
}

// intendedDifferences are where the outline follows what a person sees, or says a thing only once. The keys name pages.
var intendedDifferences = map[string][]string{
	// Chrome ignores what is inert, under aria-hidden, or drawn by its label.
	"hidden.html":          {`only skiff: button "Resend code"`, `only skiff: button "Frozen action"`},
	"styled-inputs.html":   {`only skiff: button "Attach packing list"`},
	"labels of every kind": {`only skiff: radio "Small"`},
	// Chrome keeps what nobody can see or reach.
	"text that nobody can read": {
		`only Chrome: button "M"`, `only Chrome: textbox "Trap"`, `only Chrome: button "D"`,
		`only Chrome: complementary ""`, `only Chrome: link "I"`, `only Chrome: button "J"`,
	},
	"a modal with a list in a portal": {`only Chrome: button "Behind"`},
	"covered.html":                    {`only Chrome: button "Place order"`, `only skiff: dialog ""`},
	// A grid's cell is written as a link is.
	"a virtual grid": {`only skiff: link "Oak"`, `only skiff: link "3"`},
	// Words that a link says are not said again.
	"headings with links": {
		`only Chrome: heading "Kettle" level=2`, `only Chrome: heading "The Go way" level=2`, `only skiff: heading "" level=2`,
		`only Chrome: heading "History [edit]" level=2`, `only skiff: heading "History" level=2`,
	},
	"a card that is one link": {`only Chrome: heading "Kettle" level=3`, `only Chrome: heading "Lamp" level=3`},
	// Cells side by side read better as a row, though Chrome takes their table for layout.
	"a table that only lays out": {`only skiff: table ""`},
}

// agreesWithChrome requires the open page to differ from Chrome's tree in the known ways, and in no other.
func agreesWithChrome(t *testing.T, s *harness.Skiff, page string) {
	t.Helper()
	differences, known := axDifferences(t, s), intendedDifferences[page]
	for _, difference := range differences {
		if !slices.Contains(known, difference) {
			t.Errorf("%s: %s", page, difference)
		}
	}
	for _, difference := range known {
		if !slices.Contains(differences, difference) {
			t.Errorf("%s: this difference is gone, so take it off the list: %s", page, difference)
		}
	}
}

func TestTheFastRouteAgreesWithChromeOnEveryRole(t *testing.T) {
	t.Parallel()
	s, site := startForAXTree(t), harness.NewSite(t)
	var inputs, written strings.Builder
	for kind := range strings.FieldsSeq(`text email tel url password search number range checkbox radio color file
		date time datetime-local month week button submit reset image`) {
		fmt.Fprintf(&inputs, `<input type="%s" aria-label="%[1]s">`, kind)
	}
	for _, role := range slices.Concat(listedRoles, listedIfNamed) {
		fmt.Fprintf(&written, `<div role="%s" aria-label="%[1]s">Text</div>`, role)
	}
	for name, html := range map[string]string{
		"input types":   inputs.String(),
		"written roles": written.String(),
		"headings":      `<h1>One</h1><h2>Two</h2><h3>Three</h3><h4>Four</h4><h5>Five</h5><h6>Six</h6>`,
		"landmarks": `<header>A</header><nav>B</nav><main><header>C</header><aside>D</aside></main><aside>E</aside><search>F</search>
			<section aria-label="Named">G</section><section>H</section><form aria-label="Order">I</form><footer>J</footer>`,
		"asides": `<article><aside>A</aside><aside aria-label="Label">B</aside><aside title="Title">C</aside></article>
			<section><aside>D</aside></section><nav><aside>E</aside></nav><aside aria-label="Outer"><aside>F</aside></aside>
			<div role="article"><aside>G</aside></div><div role="region" aria-label="Region"><aside>H</aside></div>`,
		"other tags": `<a href="/x">Link</a><a>Anchor</a><button>Button</button><textarea aria-label="Notes"></textarea><output>Sum</output>
			<select aria-label="One"><option>A</select><select aria-label="Many" multiple><option selected>B<option>C</select>
			<progress aria-label="Done"></progress><meter aria-label="Full"></meter><fieldset><legend>Legend</legend>Text</fieldset>
			<details aria-label="Details"><summary>Summary</summary></details><dialog open aria-label="Dialog">Text</dialog>
			<table><caption>Caption</caption><tr><td>Cell</table>`,
		"fields in a label": `<label><input type="checkbox"> Flash <select><option>3</select> or <input value="4"> times</label>`,
		"widgets in a label": `<label><input type="checkbox"> Flash <b role="slider" aria-valuenow="3" aria-label="Count">-</b> times</label>
			<label><input type="checkbox"> Ring <ul role="listbox"><li role="option" aria-selected="true">3</ul> times</label>`,
		"slots": `<div><template shadowrootmode="open"><button>Do <slot>nothing</slot> now</button></template><b>it</b></div>
			<div><template shadowrootmode="open"><button><slot aria-label="Own"></slot></button></template>Save</div>
			<div><template shadowrootmode="open"><p id="p"><slot></slot></p><button><i aria-labelledby="p"></i>it</button></template>Send</div>`,
	} {
		s.Goto(site.Page(html + harness.Ballast))
		agreesWithChrome(t, s, name)
	}
}
