package flowfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// wholePage stands in the file where an action that may have a target has none.
const wholePage = "page"

// grammar is how an action is written. Parse and Marshal both follow it.
type grammar struct {
	action   Action
	subject  string   // the field that is the value of the action's own key
	pageToo  bool     // the subject may be wholePage
	optional []string // the other keys, in the order of writing
	oneOf    []string // those of which the step needs at least one
}

func grammars() []grammar {
	entry := []string{"value", "secret"}
	checks := append([]string{"text", "url", "value", "count"}, qualityKeys()...)
	return []grammar{
		{action: Goto, subject: "url"},
		{action: Back},
		{action: Forward},
		{action: Reload},
		{action: Click, subject: "on", optional: []string{"text", "double", "button", "modifiers"}},
		{action: Hover, subject: "on", optional: []string{"text"}},
		{action: Drag, subject: "on", pageToo: true, optional: []string{"x", "y", "through", "to", "toX", "toY", "dx", "dy"}},
		{action: Fill, subject: "on", oneOf: entry, optional: []string{"submit"}},
		{action: Type, subject: "on", pageToo: true, oneOf: entry, optional: []string{"clear", "submit"}},
		{action: Press, subject: "key", optional: []string{"on"}},
		{action: Select, subject: "on", oneOf: []string{"values"}},
		{action: SelectText, subject: "on", pageToo: true, oneOf: []string{"text"}, optional: []string{"caret", "occurrence"}},
		{action: Check, subject: "on"},
		{action: Uncheck, subject: "on"},
		{action: Upload, subject: "on", pageToo: true, oneOf: []string{"files"}},
		{action: Scroll, subject: "on", pageToo: true, oneOf: []string{"dx", "dy", "x", "y"}},
		{action: Copy, subject: "value"},
		{action: Accept, optional: []string{"value"}},
		{action: Dismiss},
		{action: Open, subject: "url", optional: []string{"context"}},
		{action: Switch, subject: "tab"},
		{action: Close, subject: "tab"},
		{action: Wait, subject: "on", pageToo: true, optional: []string{"state"}},
		{action: Sleep, subject: "ms"},
		{action: Assert, subject: "on", pageToo: true, oneOf: checks, optional: []string{"ignore", "maxChangedPixels"}},
	}
}

// grammarOf returns the zero grammar for a word that is no action.
func grammarOf(action Action) grammar {
	for _, g := range grammars() {
		if g.action == action {
			return g
		}
	}
	return grammar{}
}

func (g grammar) keys() []string { return slices.Concat(g.oneOf, g.optional, []string{"timeoutMs"}) }

// field returns a pointer to the field that a key stands for.
func (s *Step) field(key string) any {
	return map[string]any{
		"on": &s.Target, "to": &s.To, "url": &s.URL, "key": &s.Key, "tab": &s.Tab, "ms": &s.Ms,
		"dx": &s.DX, "dy": &s.DY, "x": &s.X, "y": &s.Y, "toX": &s.ToX, "toY": &s.ToY, "through": &s.Through,
		"value": &s.Value, "secret": &s.Secret, "values": &s.Values, "files": &s.Files,
		"double": &s.Double, "button": &s.Button, "modifiers": &s.Modifiers, "clear": &s.Clear, "submit": &s.Submit,
		"caret": &s.Caret, "occurrence": &s.Occurrence, "context": &s.Context,
		"state": &s.State, "text": &s.Text, "count": &s.Count, "timeoutMs": &s.TimeoutMs,
		"noErrors": &s.NoErrors, "audit": &s.Audit, "ignore": &s.Ignore, "vitals": &s.Vitals,
		"screenshot": &s.Screenshot, "maxChangedPixels": &s.MaxChangedPixels,
	}[key]
}

func pointKeys() []string { return []string{"x", "y"} }

func pointField(p *Point, key string) any { return map[string]any{"x": &p.X, "y": &p.Y}[key] }

func locatorKeys() []string {
	return []string{"role", "name", "label", "testId", "text", "selector", "row", "in"}
}

func locatorField(l *Locator, key string) any {
	return map[string]any{
		"role": &l.Role, "name": &l.Name, "label": &l.Label, "testId": &l.TestID, "text": &l.Text,
		"selector": &l.Selector, "row": &l.Row, "in": &l.In,
	}[key]
}

func isSet(field any) bool { return !reflect.ValueOf(field).Elem().IsZero() }

// Validate reports what a step lacks, or holds in conflict.
func (s Step) Validate() error {
	g := grammarOf(s.Action)
	switch {
	case g.action == "":
		return fmt.Errorf("%q is no action", s.Action)
	case g.subject == "on" && s.Target == nil && !s.needsNoTarget():
		return fmt.Errorf("%s needs an element, such as {role: button, name: Save}", s.Action)
	case g.subject != "" && g.subject != "on" && !isSet(s.field(g.subject)):
		return fmt.Errorf("%s needs its %s", s.Action, g.subject)
	case len(g.oneOf) > 0 && !slices.ContainsFunc(g.oneOf, func(key string) bool { return isSet(s.field(key)) }):
		return fmt.Errorf("%s needs %s", s.Action, strings.Join(g.oneOf, " or "))
	case s.Value != nil && s.Secret != "":
		return errors.New("value and secret both give the value")
	case s.Secret != "" && s.Target == nil:
		return errors.New("a secret needs the field that it goes into")
	case s.Action == Assert && s.Target == nil && (s.Value != nil || s.Count != nil):
		return errors.New("a value or a count needs an element")
	case s.Action == Drag:
		return errors.Join(s.validateDrag(), validateLocator(s.Target), validateLocator(s.To))
	case s.State == Settled && s.Target != nil:
		return errors.New("only the page settles; write wait: page")
	case s.IsAbsolute() && (s.Target != nil || s.DX != nil || s.DY != nil):
		return errors.New("x and y give a position on the page, and go with neither an element nor dx and dy")
	case !slices.Contains([]string{"", "left", "middle", "right"}, s.Button):
		return errors.New("button must be left, middle or right")
	case !slices.Contains([]string{"", "before", "after"}, s.Caret):
		return errors.New("caret must be before or after")
	case !slices.Contains([]string{"", "visible", "hidden", "enabled", Settled}, s.State):
		return errors.New("state must be visible, hidden or enabled, or settled for the page")
	}
	return errors.Join(s.validateChecks(s.Target != nil), validateLocator(s.Target), validateLocator(s.To))
}

func (s Step) needsNoTarget() bool {
	switch s.Action {
	case Wait:
		return s.State == Settled
	case Drag:
		return s.X != nil || s.Y != nil
	}
	return grammarOf(s.Action).pageToo
}

func (s Step) validateDrag() error {
	isHalf := func(p Point) bool { return (p.X == nil) != (p.Y == nil) }
	ends := slices.DeleteFunc([]bool{s.To != nil, s.ToX != nil, s.DX != nil || s.DY != nil}, func(given bool) bool { return !given })
	switch {
	case isHalf(Point{s.X, s.Y}), isHalf(Point{s.ToX, s.ToY}), slices.ContainsFunc(s.Through, isHalf), slices.Contains(s.Through, Point{}):
		return errors.New("a point needs both its x and its y")
	case s.Target != nil && s.X != nil:
		return errors.New("a drag starts at an element or at x and y, not both")
	case len(ends) != 1:
		return errors.New("drag needs to, or toX and toY, or dx and dy")
	}
	return nil
}

// IsAbsolute reports whether a scroll is to a position, and not by a distance.
func (s Step) IsAbsolute() bool { return s.X != nil || s.Y != nil }

func validateLocator(l *Locator) error {
	if l == nil {
		return nil
	}
	ways := slices.DeleteFunc([]string{l.Role, l.Label, l.TestID, l.Text, l.Selector}, func(way string) bool { return way == "" })
	if len(ways) != 1 || l.Name != "" && l.Role == "" {
		return errors.New("a locator needs exactly one of role (with name), label, testId, text and selector")
	}
	return validateLocator(l.In)
}
