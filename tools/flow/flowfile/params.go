package flowfile

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// MaxParams bounds a flow's parameters.
const MaxParams = 50

// Params are values by name. {{name}} stands for one in the texts of a step; other braces are plain text.
type Params map[string]string

var (
	paramName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\d_-]{0,39}$`) })
	placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[\pL\d_-]+\}\}`) })
)

func placeholder(name string) string { return "{{" + name + "}}" }

// Names returns the names in alphabetical order.
func (p Params) Names() []string { return slices.Sorted(maps.Keys(p)) }

func (p Params) check() error {
	if len(p) > MaxParams {
		return fmt.Errorf("a flow has at most %d parameters", MaxParams)
	}
	for _, name := range p.Names() {
		if !paramName().MatchString(name) {
			return fmt.Errorf("%.50q is no name for a parameter; use up to 40 letters, digits, _ and -, with a letter first", name)
		}
	}
	return nil
}

// fill replaces each placeholder with its value as escape spells it. What a value holds is not looked at again.
func (p Params) fill(text string, escape func(string) string) string {
	return placeholders().ReplaceAllStringFunc(text, func(found string) string {
		if value, known := p[strings.Trim(found, "{}")]; known {
			return escape(value)
		}
		return found
	})
}

// holds reports whether text has a placeholder whose value passes test.
func (p Params) holds(text string, test func(value string) bool) bool {
	for name, value := range p {
		if strings.Contains(text, placeholder(name)) && test(value) {
			return true
		}
	}
	return false
}

func verbatim(value string) string { return value }

// A textKind says how a value must be spelled to stay text.
type textKind int

const (
	enteredText textKind = iota // typed or chosen, and so may be empty
	soughtText                  // looked for on the page, where an empty one would fit anything
	addressText
	selectorText
)

// rewrite returns the step with each text that may hold a parameter changed. It leaves the original as it is.
func (s Step) rewrite(change func(text string, kind textKind) string) Step {
	each := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = change(text, enteredText)
		}
		return texts
	}
	s.URL, s.Text = change(s.URL, addressText), change(s.Text, soughtText)
	s.Values, s.Files = each(s.Values), each(s.Files)
	s.Target, s.To = rewriteLocator(s.Target, change), rewriteLocator(s.To, change)
	if s.Value != nil {
		s.Value = new(change(*s.Value, enteredText))
	}
	return s
}

func rewriteLocator(l *Locator, change func(string, textKind) string) *Locator {
	if l == nil {
		return nil
	}
	changed := *l
	for _, text := range []*string{&changed.Name, &changed.Label, &changed.TestID, &changed.Text, &changed.Row} {
		*text = change(*text, soughtText)
	}
	changed.Selector, changed.In = change(l.Selector, selectorText), rewriteLocator(l.In, change)
	return &changed
}

// StepsWith returns the numbers of the steps that hold a parameter, from 1.
func (f *Flow) StepsWith(name string) (numbers []int) {
	for i, step := range f.Steps {
		holds := false
		step.rewrite(func(text string, _ textKind) string {
			holds = holds || strings.Contains(text, placeholder(name))
			return text
		})
		if holds {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func (f *Flow) unusedParam() string {
	for _, name := range f.Params.Names() {
		if len(f.StepsWith(name)) == 0 {
			return name
		}
	}
	return ""
}

// With returns the flow with its parameters filled in, by values or else by their defaults.
func (f *Flow) With(values Params) (*Flow, error) {
	if len(f.Params) == 0 {
		return f, nil
	}
	params := maps.Clone(f.Params)
	maps.Copy(params, values)
	filled := *f
	filled.Params, filled.Steps = nil, make([]Step, len(f.Steps))
	for i, step := range f.Steps {
		var failure error
		filled.Steps[i] = step.rewrite(func(text string, kind textKind) string {
			text, err := params.fillAs(kind, text, step.Action)
			if err != nil {
				failure = err
			}
			return text
		})
		if failure != nil {
			return nil, fmt.Errorf("step %d (%s): %w", i+1, step, failure)
		}
	}
	return &filled, nil
}

func (p Params) fillAs(kind textKind, text string, action Action) (string, error) {
	filled := p.fill(text, verbatim)
	switch {
	case filled == text, kind == enteredText:
		return filled, nil
	case kind == addressText:
		return p.fillAddress(text, action)
	case p.holds(text, func(value string) bool { return strings.TrimSpace(value) == "" }):
		return "", errors.New("the value is empty, so there is nothing to look for")
	case kind == selectorText:
		return p.fillSelector(text)
	}
	return filled, nil
}
