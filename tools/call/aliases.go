package call

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Unlisted arguments that models bring from Playwright MCP, and that are more than another name.
const (
	targetArg  = "target"  // a uid or a selector
	elementArg = "element" // words for the element that another argument names
	acceptArg  = "accept"  // a dialog's action, as a boolean
)

// geminiArg is one that Gemini CLI adds to every tool for its own scheduler, and then sends on.
const geminiArg = "wait_for_previous"

// refPattern fits a uid, and Playwright's own refs, which would otherwise pass for selectors of tags.
var refPattern = regexp.MustCompile(`(?i)^\s*(ax-|(f\d+)?e)?\d+\s*$`)

// members are the arguments of a call, or the members of one that is an object.
type members map[string]any

// has is false for null and "", which models send for an argument that they mean to leave out.
func (m members) has(name string) bool { return m[name] != nil && m[name] != "" }

func takes(params []Param, name string) bool {
	return slices.ContainsFunc(params, func(p Param) bool { return p.Name == name })
}

// resolveAliases leaves each of the given arguments under its declared name. path is that of the object, as in "fields[2].".
func (d *decoder) resolveAliases(given members, params []Param, path string) error {
	if path == "" {
		delete(given, geminiArg)
	}
	for _, param := range params {
		for _, alias := range param.Aliases {
			if err := d.rename(given, alias, param.Name, path); err != nil {
				return err
			}
		}
	}
	if err := d.resolveAccept(given, params, path); err != nil {
		return err
	}
	if !takes(params, "uid") && !takes(params, "selector") {
		return nil
	}
	if err := d.resolveTarget(given, params, path); err != nil {
		return err
	}
	return d.dropElement(given, params, path)
}

func (d *decoder) rename(given members, alias, name, path string) error {
	if given.has(alias) && given.has(name) && !alike(given[alias], given[name]) {
		return d.conflict(path, alias, name)
	}
	if given[alias] != nil && !given.has(name) {
		given[name] = given[alias]
	}
	delete(given, alias)
	return nil
}

// alike takes true and "true" for the same, as decoding does.
func alike(a, b any) bool {
	textA, isScalar := scalarText(a)
	textB, _ := scalarText(b)
	return isScalar && textA == textB || reflect.DeepEqual(a, b)
}

func (d *decoder) conflict(path, alias, name string) error {
	return d.invalid("%s%s stands for %[1]s%[3]s, and the two differ; nothing was done", path, alias, name)
}

func (d *decoder) resolveAccept(given members, params []Param, path string) error {
	if !slices.ContainsFunc(params, func(p Param) bool { return p.Name == "action" && slices.Contains(p.Enum, "accept") }) {
		return nil
	}
	if given.has(acceptArg) {
		text, _ := scalarText(given[acceptArg])
		accept, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return d.mismatch(path+acceptArg, "true or false", given[acceptArg])
		}
		given[acceptArg] = "dismiss"
		if accept {
			given[acceptArg] = "accept"
		}
	}
	return d.rename(given, acceptArg, "action", path)
}

func (d *decoder) resolveTarget(given members, params []Param, path string) error {
	text, _ := scalarText(given[targetArg])
	name, other := "selector", "uid"
	if IsUID(text) || !takes(params, name) {
		name, other = other, name
	}
	switch {
	case !takes(params, name):
		return nil // so it is an unknown argument
	case given.has(targetArg) && given.has(other):
		return d.conflict(path, targetArg, other)
	}
	return d.rename(given, targetArg, name, path)
}

// dropElement refuses a description that stands alone, since the call would go to the focus or the whole page.
func (d *decoder) dropElement(given members, params []Param, path string) error {
	namesElement := func(p Param) bool {
		if p.Name == "text" {
			return given.has(p.Name) && !p.Required // a required text is what to type
		}
		return given.has(p.Name) && slices.Contains([]string{"uid", "elementId", "selector", "locator", "label", "role"}, p.Name)
	}
	alone := given.has(elementArg) && !slices.ContainsFunc(params, namesElement)
	delete(given, elementArg)
	if alone {
		return d.unused(path+elementArg, "it only describes the element that uid or selector names")
	}
	return nil
}
