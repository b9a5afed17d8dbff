package playwright

import (
	"cmp"
	"strings"

	"github.com/skiff/skiff/tools/flow/flowfile"
)

const (
	onlyVisible = ".filter({ visible: true })"
	exactly     = ", { exact: true })"
	// ariaRoles are the roles of the outline that getByRole knows. For any other it would find nothing, and a count of 0 would hold.
	ariaRoles = ` alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
		complementary contentinfo definition dialog document feed figure form grid gridcell group heading img link list listbox listitem
		log main marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar
		radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status switch tab table
		tablist tabpanel term textbox timer toolbar tooltip tree treegrid treeitem `
)

func isARIA(role string) bool {
	for known := range strings.FieldsSeq(ariaRoles) {
		if role == known {
			return true
		}
	}
	return false
}

// shown is locator for what is on show. getByRole leaves out the rest by itself.
func (w *writer) shown(l *flowfile.Locator) string {
	if l == nil || isARIA(l.Role) {
		return w.locator(l)
	}
	return w.locator(l) + onlyVisible
}

// locator returns the expression for l, which is empty for nil.
func (w *writer) locator(l *flowfile.Locator) string {
	if l == nil {
		return ""
	}
	scope := cmp.Or(w.shown(l.In), "page")
	if l.In != nil && l.In.Role == "iframe" {
		scope = w.locator(l.In) + ".contentFrame()"
	}
	if l.Row != "" {
		return w.helper("inRow", scope, literal(l.Row), "(row) => "+w.within("row", l))
	}
	return w.within(scope, l)
}

func (w *writer) within(scope string, l *flowfile.Locator) string {
	role := l.Role
	if role == "image" {
		role = "img"
	}
	switch written := strings.TrimPrefix(strings.TrimSpace(l.Selector), "page."); {
	case l.Label != "":
		return w.helper("labelled", scope, literal(l.Label))
	case l.TestID != "":
		return scope + ".getByTestId(" + literal(l.TestID) + ")"
	case l.Text != "":
		return scope + ".getByText(" + literal(l.Text) + exactly
	case strings.HasPrefix(written, "getBy"), strings.HasPrefix(written, "locator("):
		w.lack = "a selector that is written as a locator"
		return ""
	case l.Selector != "":
		return scope + ".locator(" + literal(l.Selector) + ")"
	case role == "iframe":
		return w.helper("iframe", scope, literal(l.Name))
	case isARIA(role) && l.Name == "":
		return scope + ".getByRole(" + literal(role) + ")"
	case isARIA(role):
		return scope + ".getByRole(" + literal(role) + ", { name: " + literal(l.Name) + ", exact: true })"
	case l.Name == "":
	case role == "clickable" || role == "disclosuretriangle":
		return w.helper("showing", scope, literal(l.Name))
	case role == "date" || role == "datetime" || role == "inputtime" || role == "colorwell" || role == "generic":
		return w.helper("named", scope, literal(l.Name))
	}
	w.lack = "Playwright cannot find an element by the role " + role
	return scope
}

// helper returns a call of a function in locators.mjs.
func (w *writer) helper(name string, args ...string) string {
	w.imports[name] = true
	return name + "(" + strings.Join(args, ", ") + ")"
}
