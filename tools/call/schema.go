package call

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/security"
)

type (
	readable = security.Readable
	writable = security.Writable
)

// The arguments that the call path itself reads.
const (
	pageIDParam  = "pageId"
	timeoutParam = "timeoutMs"
	offsetParam  = "offset"
)

// Kind is the JSON type of an argument.
type Kind string

// The kinds. Any is listed as a string, since providers refuse a schema without one type.
const (
	String  Kind = "string"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Array   Kind = "array"
	Object  Kind = "object"
	Any     Kind = "any"
)

// Type describes the values that an argument takes.
type Type struct {
	Kind   Kind
	Item   *Type   // of an array
	Params []Param // of an object, unless it takes any members

	goType reflect.Type // without pointers
}

// Param is one argument, as its struct field and tags declare it.
type Param struct {
	Name        string
	Aliases     []string
	Description string
	Type        Type
	Enum        []string
	Default     string
	Clamp       *Range
	Required    bool
	Rare        bool
	Unlisted    bool
	Hidden      bool
	Operand     bool
	Withheld    bool // refused, as on a public connector

	index []int // the field, or nil if only the call path reads it
}

// Range holds the bounds of a number.
type Range struct{ Min, Max float64 }

func typeOf(t reflect.Type) Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	described := Type{goType: t}
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[readable](), t == reflect.TypeFor[writable]():
		described.Kind = String
	case kind == reflect.Int, kind == reflect.Int64, kind == reflect.Float64:
		described.Kind = Number
	case kind == reflect.Bool:
		described.Kind = Boolean
	case t == reflect.TypeFor[json.RawMessage](), t == reflect.TypeFor[place.Place](): // a place nests without end
		described.Kind = Any
	case kind == reflect.Slice:
		described.Kind, described.Item = Array, new(typeOf(t.Elem()))
	case kind == reflect.Struct:
		described.Kind, described.Params = Object, paramsOf(t)
	case t == reflect.TypeFor[map[string]any]():
		described.Kind = Object
	case t == reflect.TypeFor[any]():
		described.Kind = Any
	default:
		panic(fmt.Sprintf("call: an argument cannot have type %s", t))
	}
	return described
}

func paramsOf(t reflect.Type) []Param {
	fields := reflect.VisibleFields(t)
	params := make([]Param, 0, len(fields)+1) // with room for pageId
	for _, field := range fields {
		if name := jsonName(field); name != "" {
			params = append(params, paramOf(name, field))
		}
	}
	return params
}

// jsonName returns "" for a field that is not itself a JSON member.
func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "-" || !field.IsExported() {
		return ""
	}
	return name
}

func paramOf(name string, field reflect.StructField) Param {
	list := func(key string) []string {
		return strings.FieldsFunc(field.Tag.Get(key), func(r rune) bool { return r == ',' })
	}
	param := Param{
		Name: name, Aliases: list("alias"), Description: field.Tag.Get("desc"), Type: typeOf(field.Type),
		Enum: list("enum"), Default: field.Tag.Get("default"), index: field.Index,
	}
	if name == "uid" && !slices.Contains(param.Aliases, "ref") {
		param.Aliases = append(param.Aliases, "ref")
	}
	if bounds := field.Tag.Get("clamp"); bounds != "" {
		param.Clamp = &Range{}
		if _, err := fmt.Sscanf(bounds, "%g,%g", &param.Clamp.Min, &param.Clamp.Max); err != nil {
			panic(fmt.Sprintf("call: argument %s has clamp %q: %v", name, bounds, err))
		}
	}
	for _, option := range list("arg") {
		switch option {
		case "required":
			param.Required = true
		case "rare":
			param.Rare = true
		case "operand":
			param.Operand = true
		case "unlisted":
			param.Unlisted = true
		case "hidden":
			param.Hidden = true
		default:
			panic(fmt.Sprintf("call: argument %s has unknown option %q", name, option))
		}
	}
	return param
}

func names(params []Param) []string {
	found := make([]string, len(params))
	for i, param := range params {
		found[i] = param.Name
	}
	return found
}

// Schema returns the JSON Schema of the tool's arguments, without the rare ones
// if brief. Every conversation pays for it, so it omits defaults and bounds.
func (s *Spec) Schema(brief bool) []byte {
	described := Type{Kind: Object, Params: s.Params()}.schema(nil, brief)
	if described.Properties == nil {
		described.Properties = budget.Object{} // some providers insist on it at the top
	}
	encoded, _ := jsonv2.Marshal(described) // it holds only strings
	return encoded
}

type schema struct {
	Type        Kind          `json:"type"`
	Items       *schema       `json:"items,omitzero"`
	Enum        []string      `json:"enum,omitempty"`
	Properties  budget.Object `json:"properties,omitzero"`
	Required    []string      `json:"required,omitempty"`
	Description string        `json:"description,omitempty"`
}

func (t Type) schema(enum []string, brief bool) schema {
	switch t.Kind {
	case Any:
		return schema{Type: String}
	case Array:
		return schema{Type: Array, Items: new(t.Item.schema(enum, brief))}
	}
	described := schema{Type: t.Kind, Enum: enum}
	for _, param := range t.Params {
		if param.Hidden || param.Unlisted || param.Rare && brief {
			continue
		}
		property := param.Type.schema(param.Enum, brief)
		property.Description = param.Description
		described.Properties.Set(param.Name, property)
		if param.Required {
			described.Required = append(described.Required, param.Name)
		}
	}
	return described
}
