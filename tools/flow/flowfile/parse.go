package flowfile

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits of a file.
const (
	MaxBytes     = 1 << 20
	MaxSteps     = 2000
	deepestScope = 8
	longestWait  = 300_000 // milliseconds; no count in a flow need be larger either
)

// SyntaxError is why a file is refused.
type SyntaxError struct {
	Line    int
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

func refuse(n *yaml.Node, format string, args ...any) error {
	return &SyntaxError{max(n.Line, 1), fmt.Sprintf(format, args...)}
}

// Parse reads a flow. Its error is a *SyntaxError.
func Parse(data []byte) (*Flow, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	var (
		flow    Flow
		version int
		steps   *yaml.Node
	)
	// The version comes first, since a newer one explains any other fault.
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		value := root.Content[i+1]
		if number, _ := strconv.Atoi(value.Value); strings.EqualFold(root.Content[i].Value, "version") && (number < 1 || number > Version) {
			return nil, refuse(value, "the version is %.20q, and this skiff reads versions 1 to %d", value.Value, Version)
		}
	}
	fields := map[string]any{
		"version": &version, "name": &flow.Name, "baseUrl": &flow.BaseURL, "session": &flow.Session, "params": &flow.Params, "steps": &steps,
	}
	keys := []string{"version", "name", "baseUrl", "session", "params", "steps"}
	err = readMapping(root, "a flow", keys, func(key string) any { return fields[key] }, 0)
	switch {
	case err != nil:
		return nil, err
	case version == 0:
		return nil, refuse(root, "a flow needs the line \"version: %d\"", Version)
	case flow.BaseURL != "" && !IsBase(flow.BaseURL):
		return nil, refuse(valueOf(root, "baseUrl"), "baseUrl must be an address such as https://example.org")
	case steps == nil || steps.Kind != yaml.SequenceNode || len(steps.Content) == 0:
		return nil, refuse(cmp.Or(steps, root), "a flow needs a list of steps")
	case len(steps.Content) > MaxSteps:
		return nil, refuse(steps.Content[MaxSteps], "a flow has at most %d steps", MaxSteps)
	}
	for _, n := range steps.Content {
		step, err := readStep(n)
		if err != nil {
			return nil, err
		}
		flow.Steps = append(flow.Steps, step)
	}
	if version < Version && flow.hasParamsContextOrChecks() {
		return nil, refuse(valueOf(root, "version"), "params and context need version %d, as do checks such as audit", Version)
	}
	if unused := flow.unusedParam(); unused != "" {
		return nil, refuse(valueOf(root, "params"), "no step holds %s", placeholder(unused))
	}
	return &flow, nil
}

// IsBase reports whether address can be a flow's BaseURL.
func IsBase(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.ContainsAny(address, "?#")
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, key) {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func readStep(n *yaml.Node) (Step, error) {
	step := Step{Line: n.Line}
	words := []*yaml.Node{n}
	if n.Kind == yaml.MappingNode {
		words = n.Content
	}
	var g grammar
	for i := 0; i < len(words) && g.action == ""; i += 2 {
		g = grammarOf(Action(strings.ToLower(words[i].Value)))
	}
	if step.Action = g.action; g.action == "" {
		var actions []string
		for _, g := range grammars() {
			actions = append(actions, string(g.action))
		}
		return step, cmp.Or(noAlias(n), refuse(n, "the step has no action; write one of %s", strings.Join(actions, ", ")))
	}
	if n.Kind == yaml.MappingNode {
		field := func(key string) any {
			if key != string(g.action) {
				return step.field(key)
			}
			if g.pageToo && valueOf(n, key).Value == wholePage {
				return new(string)
			}
			return step.field(g.subject)
		}
		if err := readMapping(n, string(g.action), append([]string{string(g.action)}, g.keys()...), field, 0); err != nil {
			return step, err
		}
	}
	if err := step.Validate(); err != nil {
		return step, refuse(n, "%v", err)
	}
	return step, nil
}

// noAlias refuses every alias, so that a small file cannot stand for a huge flow.
func noAlias(n *yaml.Node) error {
	if n.Kind == yaml.AliasNode {
		return refuse(n, "a flow takes no aliases; write the value out, or quote text that starts with *")
	}
	return nil
}

// readMapping stores each member in its field. Keys match in any letter case.
func readMapping(n *yaml.Node, what string, keys []string, field func(string) any, depth int) error {
	if n.Kind != yaml.MappingNode {
		return refuse(n, "%s is written as keys with values; its keys are %s", what, strings.Join(keys, ", "))
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		at := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, pair[0].Value) })
		switch err := cmp.Or(noAlias(pair[0]), noAlias(pair[1])); {
		case err != nil:
			return err
		case at < 0:
			return refuse(pair[0], "%s takes no %.40q; its keys are %s", what, pair[0].Value, strings.Join(keys, ", "))
		case seen[keys[at]]:
			return refuse(pair[0], "%s is given twice", keys[at])
		}
		seen[keys[at]] = true
		if err := readValue(pair[1], keys[at], field(keys[at]), depth); err != nil {
			return err
		}
	}
	return nil
}

const nullTag = "!!null"

func readValue(n *yaml.Node, key string, field any, depth int) (err error) {
	switch field := field.(type) {
	case nil:
		if n.Tag != nullTag {
			return refuse(n, "%s takes no value", key)
		}
	case **yaml.Node:
		*field = n
	case **Locator:
		if depth == deepestScope {
			return refuse(n, "locators nest at most %d deep", deepestScope)
		}
		*field = &Locator{}
		return readMapping(n, "a locator", locatorKeys(), func(key string) any { return locatorField(*field, key) }, depth+1)
	case **string:
		*field = new(string)
		return readValue(n, key, *field, depth)
	case **int:
		*field = new(int)
		return readValue(n, key, *field, depth)
	case *string:
		*field, err = readText(n, key)
	case *[]string:
		*field, err = readTexts(n, key)
	case *Params:
		*field, err = readParams(n)
	case *[]Point:
		*field, err = readPoints(n, key)
	case *int:
		if *field, err = strconv.Atoi(n.Value); err != nil || *field < 0 || *field > longestWait {
			return refuse(n, "%s must be a whole number from 0 to %d", key, longestWait)
		}
	case **Pixels:
		pixels, err := strconv.ParseInt(n.Value, 10, 32)
		if *field = new(Pixels(pixels)); err != nil {
			return refuse(n, "%s must be a whole number of pixels", key)
		}
	case *Pixels:
		var pixels *Pixels
		err = readValue(n, key, &pixels, depth)
		*field = *pixels
	case **Budget:
		*field = &Budget{}
		return readMapping(n, key, budgetKeys(), func(key string) any { return budgetField(*field, key) }, depth)
	case **float64:
		*field, err = readLimit(n, key)
	case *bool:
		if n.Kind != yaml.ScalarNode || n.Decode(field) != nil {
			return refuse(n, "%s must be true or false", key)
		}
	}
	return err
}

// readText takes a scalar as it is written, so that 007 and 1.10 stay what they are.
func readText(n *yaml.Node, key string) (string, error) {
	if n.Kind != yaml.ScalarNode || n.Tag == nullTag && n.Value == "" {
		return "", cmp.Or(noAlias(n), refuse(n, "%s must be text; put it in quotes if it is empty or starts with #, [ or {", key))
	}
	return n.Value, nil
}

func readLimit(n *yaml.Node, key string) (*float64, error) {
	limit, err := strconv.ParseFloat(n.Value, 64)
	if err != nil || math.IsNaN(limit) || math.IsInf(limit, 0) {
		return nil, refuse(n, "%s must be a number with no unit, such as 2500 or 0.1", key)
	}
	return &limit, nil
}

func readParams(n *yaml.Node) (params Params, err error) {
	if n.Kind != yaml.MappingNode {
		return nil, refuse(n, "params must be names with their defaults, such as {city: Lima}")
	}
	params = Params{}
	for pair := range slices.Chunk(n.Content, 2) {
		name := pair[0].Value
		if _, seen := params[name]; seen {
			return nil, refuse(pair[0], "%s is given twice", name)
		}
		if params[name], err = readText(pair[1], "a default"); err != nil {
			return nil, err
		}
	}
	if err := params.check(); err != nil {
		return nil, refuse(n, "%v", err)
	}
	return params, nil
}

func readPoints(n *yaml.Node, key string) (points []Point, err error) {
	if n.Kind != yaml.SequenceNode || len(n.Content) == 0 {
		return nil, refuse(n, "%s must be a list of points, such as [{x: 10, y: 20}]", key)
	}
	points = make([]Point, len(n.Content))
	for i := 0; i < len(points) && err == nil; i++ {
		err = readMapping(n.Content[i], "a point", pointKeys(), func(key string) any { return pointField(&points[i], key) }, 0)
	}
	return points, err
}

func readTexts(n *yaml.Node, key string) (texts []string, err error) {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	texts = make([]string, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		texts[i], err = readText(items[i], key)
	}
	return texts, err
}
