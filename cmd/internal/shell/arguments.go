package shell

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/tools/call"
)

// Choices is the annotation that lists the values of a flag.
const Choices = "choices"

// Arguments gathers one tool's arguments from a command line. Values go to the
// call path as text, which it reads as leniently as it does a model's.
type Arguments struct {
	all []*argument
}

// argument is a pflag.Value.
type argument struct {
	call.Param
	words []string
}

// For returns the empty arguments of a tool.
func For(spec *call.Spec) *Arguments {
	a := &Arguments{}
	for _, param := range spec.Params() {
		a.all = append(a.all, &argument{Param: param})
	}
	return a
}

// Flags adds a flag for each argument. The names that replies use, such as timeoutMs, work too.
func (a *Arguments) Flags(flags *pflag.FlagSet) {
	add := func(arg *argument, name string, hidden bool) {
		flag := flags.VarPF(arg, name, "", arg.help())
		flag.Hidden, flag.Annotations = hidden, map[string][]string{Choices: arg.Enum}
		if arg.Param.Type.Kind == call.Boolean {
			flag.NoOptDefVal = "true"
		}
	}
	for _, arg := range a.all {
		add(arg, kebab(arg.Name), arg.Hidden)
	}
	for _, arg := range a.all {
		for _, name := range append([]string{arg.Name}, arg.Aliases...) {
			if flags.Lookup(name) == nil {
				add(arg, name, true)
			}
		}
	}
}

// operands returns the arguments that may be given by position: a uid that comes
// first, then the required ones or, if there are none, those marked as operands.
func (a *Arguments) operands() []*argument {
	requires := slices.ContainsFunc(a.all, func(arg *argument) bool { return arg.Required })
	var found []*argument
	for i, arg := range a.all {
		if arg.Required || arg.Operand && !requires || i == 0 && arg.Name == "uid" {
			found = append(found, arg)
		}
	}
	return found
}

// Usage describes the operands, as in "[UID] PATHS...".
func (a *Arguments) Usage() string {
	var words []string
	for _, arg := range a.operands() {
		word := arg.placeholder()
		if arg.Param.Type.Kind == call.Array {
			word += "..."
		}
		if !arg.Required {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// JSON returns the arguments once operands have filled those that no flag gave. command is for errors.
func (a *Arguments) JSON(command string, operands []string) ([]byte, error) {
	next := fmt.Sprintf("Run %s. Quote a value that has spaces; %s --help has the flags.", strings.TrimSpace(command+" "+a.Usage()), command)
	for _, arg := range a.operands() {
		switch {
		case arg.words != nil:
		case len(operands) == 0 && arg.Required:
			return nil, fault.New(fault.InvalidArgument, "%s is missing", arg.placeholder()).Then("%s", next)
		case len(operands) == 0, arg.Name == "uid" && !arg.Required && !isUID(operands[0]):
		case arg.Param.Type.Kind == call.Array:
			arg.words, operands = operands, nil
		default:
			arg.words, operands = operands[:1], operands[1:]
		}
	}
	if len(operands) > 0 {
		return nil, fault.New(fault.InvalidArgument, "unexpected argument %.60q", operands[0]).Then("%s", next)
	}
	var object budget.Object
	for _, arg := range a.all {
		if arg.words != nil {
			object.Set(arg.Name, arg.value())
		}
	}
	return object.JSON(), nil
}

// isUID is strict, so that "12" can be text.
func isUID(word string) bool {
	uid, ok := outline.ParseUID(word)
	return ok && strings.EqualFold(uid.String(), word)
}

func (a *argument) value() any {
	if a.Param.Type.Kind != call.Array || len(a.words) == 1 && isJSON(a.words[0]) && a.words[0][0] == '[' {
		return scalar(a.Param.Type.Kind, a.words[len(a.words)-1])
	}
	items := make([]any, len(a.words))
	for i, word := range a.words {
		items[i] = scalar(a.Param.Type.Item.Kind, word)
	}
	return items
}

// scalar keeps text as text, unless the argument takes JSON and the text is that.
func scalar(kind call.Kind, word string) any {
	if kind != call.String && isJSON(word) {
		return json.RawMessage(word)
	}
	return word
}

func isJSON(word string) bool { return json.Valid([]byte(word)) }

func (a *argument) placeholder() string {
	return strings.ToUpper(strings.ReplaceAll(kebab(a.Name), "-", "_"))
}

func (a *argument) help() string {
	var parts []string
	if a.Description != "" {
		parts = append(parts, strings.ReplaceAll(a.Description, "`", "'")) // pflag takes a quoted word for the type
	}
	if len(a.Enum) > 0 {
		parts = append(parts, "one of "+strings.Join(a.Enum, ", "))
	}
	if a.Param.Type.Kind == call.Array {
		parts = append(parts, "repeat for more")
	}
	if a.Default != "" {
		parts = append(parts, a.Default+" if unset")
	}
	return strings.Join(parts, "; ")
}

func (a *argument) Set(word string) error {
	a.words = append(a.words, word)
	return nil
}

func (a *argument) String() string { return strings.Join(a.words, " ") }

func (a *argument) Type() string {
	t := a.Param.Type
	if t.Kind == call.Array {
		t = *t.Item
	}
	switch t.Kind {
	case call.Boolean:
		return "bool"
	case call.Number:
		return "N"
	case call.String:
		return "TEXT"
	}
	return "JSON"
}
