package flowfile

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Marshal writes a flow, with each locator on one line. It fails rather than write what Parse would refuse.
func Marshal(flow *Flow) ([]byte, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	put(root, "version", new(flow.version()))
	put(root, "name", &flow.Name)
	put(root, "baseUrl", &flow.BaseURL)
	put(root, "session", &flow.Session)
	put(root, "params", &flow.Params)
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for i, step := range flow.Steps {
		if err := step.Validate(); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		steps.Content = append(steps.Content, stepNode(step))
	}
	root.Content = append(root.Content, textNode("steps"), steps)

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	if _, err := Parse(out.Bytes()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func stepNode(step Step) *yaml.Node {
	g, name := grammarOf(step.Action), textNode(string(step.Action))
	subject := &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}
	if g.pageToo && step.Target == nil {
		subject = textNode(wholePage)
	} else if g.subject != "" {
		subject = valueNode(step.field(g.subject))
	}
	n := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, subject}}
	for _, key := range g.keys() {
		put(n, key, step.field(key))
	}
	if g.subject == "" && len(n.Content) == 2 {
		return name
	}
	return n
}

// put adds a field to a mapping, if it is set.
func put(mapping *yaml.Node, key string, field any) {
	if isSet(field) {
		mapping.Content = append(mapping.Content, textNode(key), valueNode(field))
	}
}

func valueNode(field any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch field := field.(type) {
	case **string:
		return textNode(**field)
	case *string:
		return textNode(*field)
	case **int:
		n.Value = strconv.Itoa(**field)
	case **Pixels:
		n.Value = strconv.Itoa(int(**field))
	case *Pixels:
		n.Value = strconv.Itoa(int(*field))
	case **float64:
		n.Value = strconv.FormatFloat(**field, 'f', -1, 64)
	case **Budget:
		n.Kind, n.Style = yaml.MappingNode, yaml.FlowStyle
		for _, key := range budgetKeys() {
			put(n, key, budgetField(*field, key))
		}
	case *int:
		n.Value = strconv.Itoa(*field)
	case *bool:
		n.Value = strconv.FormatBool(*field)
	case *[]string:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, text := range *field {
			n.Content = append(n.Content, textNode(text))
		}
	case *Params:
		n.Kind = yaml.MappingNode
		for _, name := range field.Names() {
			n.Content = append(n.Content, textNode(name), textNode((*field)[name]))
		}
	case *[]Point:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, point := range *field {
			item := &yaml.Node{Kind: yaml.MappingNode}
			for _, key := range pointKeys() {
				put(item, key, pointField(&point, key))
			}
			n.Content = append(n.Content, item)
		}
	case **Locator:
		n.Kind, n.Style = yaml.MappingNode, yaml.FlowStyle
		for _, key := range locatorKeys() {
			put(n, key, locatorField(*field, key))
		}
	}
	return n
}

func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	// Only double quotes keep every line break and control character as it is.
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
