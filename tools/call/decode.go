package call

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/security"
)

const (
	maxUnknownWarnings = 5
	maxQuoted          = 60 // characters of a caller's text repeated in a message
)

// arguments are one call's decoded arguments.
type arguments struct {
	value    any                // the tool's struct
	numbers  map[string]float64 // the top-level numbers, for the call path's own use
	warnings []string
}

// decoder fills a tool's struct from JSON. It takes more than the schema
// offers, wherever the meaning is plain, and applies the policy as it goes.
type decoder struct {
	arguments
	raw      []byte
	spec     *Spec
	policy   *security.Policy
	readOnly bool
	typedIn  string // see Request.Dir
	size     tally
	refusal  error // for the first unused argument, if the call turns out to change something
	writes   bool  // an argument names a file to write
}

// Check decodes arguments as a call would, and returns its warnings or its error.
func (s *Spec) Check(raw []byte, policy *security.Policy) (warnings []string, err error) {
	args, err := s.decode(raw, "", policy, false)
	return args.warnings, err
}

func (s *Spec) decode(raw []byte, dir string, policy *security.Policy, readOnly bool) (arguments, error) {
	d := decoder{typedIn: dir, raw: raw, spec: s, policy: policy, readOnly: readOnly, arguments: arguments{numbers: map[string]float64{}}}
	if err := d.size.add(raw); err != nil {
		return d.arguments, err
	}
	given, ok := parseJSON(raw)
	switch {
	case !ok && len(bytes.TrimSpace(raw)) > 0:
		return d.arguments, d.invalid("the arguments are not valid JSON")
	case given == nil:
		given = map[string]any{}
	}
	target := reflect.New(s.args).Elem()
	err := d.set(target, Type{Kind: Object, Params: s.Params(), goType: s.args}, &Param{}, given, "")
	d.value = target.Interface()
	if err == nil && d.writes && d.refusal != nil {
		d.warnings, err = nil, d.refusal
	}
	return d.arguments, err
}

// set stores given in target. path names it in messages, as in fields[2].value.
func (d *decoder) set(target reflect.Value, t Type, param *Param, given any, path string) error {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(t.goType))
		target = target.Elem()
	}
	text, isScalar := scalarText(given)
	switch {
	case t.goType == reflect.TypeFor[json.RawMessage]():
		var members map[string]json.RawMessage
		_ = json.Unmarshal(d.raw, &members) // given came from it
		if members[path] == nil {
			members = map[string]json.RawMessage{}
			members[path], _ = json.Marshal(given)
		}
		target.SetBytes(members[path])
		return nil
	case t.goType == reflect.TypeFor[place.Place]():
		if raw, _ := json.Marshal(given); json.Unmarshal(raw, target.Addr().Interface()) != nil {
			return d.mismatch(path, "a flow's locator", given)
		}
		return nil
	case t.Kind == Any:
		if given != nil {
			target.Set(reflect.ValueOf(given))
		}
		return nil
	case t.Kind == Array:
		return d.setArray(target, t, param, given, path)
	case t.Kind == Object:
		return d.setObject(target, t, given, path)
	case !isScalar:
		return d.mismatch(path, "a "+string(t.Kind), given)
	case t.Kind == Number:
		return d.setNumber(target, param, text, path)
	case t.Kind == Boolean:
		value, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return d.mismatch(path, "true or false", given)
		}
		target.SetBool(value)
		return nil
	}
	return d.setString(target, param, text, path)
}

func (d *decoder) setNumber(target reflect.Value, param *Param, text, path string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return d.mismatch(path, "a number", text)
	}
	if param.Clamp != nil {
		value = min(max(value, param.Clamp.Min), param.Clamp.Max)
	}
	if target.CanInt() {
		// Within 32 bits, a count of milliseconds cannot overflow a Duration.
		value = min(max(math.Round(value), math.MinInt32), math.MaxInt32)
		target.SetInt(int64(value))
	} else {
		target.SetFloat(value)
	}
	if path == param.Name {
		d.numbers[path] = value
	}
	return nil
}

func (d *decoder) setString(target reflect.Value, param *Param, text, path string) (err error) {
	if len(param.Enum) > 0 {
		i := slices.IndexFunc(param.Enum, func(e string) bool { return strings.EqualFold(e, strings.TrimSpace(text)) })
		if i < 0 {
			return d.mismatch(path, "one of "+strings.Join(param.Enum, ", "), text)
		}
		text = param.Enum[i]
	}
	switch target := target.Addr().Interface().(type) {
	case *URL:
		if d.typedIn != "" {
			text = d.policy.AllowTypedURL(d.typedIn, text)
		}
		text, err = d.policy.URL(text)
		*target = URL(text)
	case *readable:
		*target, err = d.policy.Readable(d.path(text, false))
	case *writable:
		if d.readOnly {
			return fault.New(fault.Permission, "skiff is read-only, and %s names a file to write", path).
				Then("Leave out %s, or ask the user to start skiff without --read-only.", path)
		}
		d.writes = true
		*target, err = d.policy.Writable(d.path(text, true))
	default:
		reflect.ValueOf(target).Elem().SetString(text)
	}
	return err
}

// path has the policy allow a name that the owner typed.
func (d *decoder) path(name string, write bool) string {
	if d.typedIn == "" {
		return name
	}
	return d.policy.AllowTyped(d.typedIn, name, write)
}

func (d *decoder) setArray(target reflect.Value, t Type, param *Param, given any, path string) error {
	inner, err := d.unwrap(given)
	if err != nil {
		return err
	}
	items, ok := inner.([]any)
	if !ok {
		items = []any{given}
	}
	target.Set(reflect.MakeSlice(t.goType, len(items), len(items)))
	for i, item := range items {
		if err := d.set(target.Index(i), *t.Item, param, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) setObject(target reflect.Value, t Type, given any, path string) error {
	inner, err := d.unwrap(given)
	if err != nil {
		return err
	}
	members, ok := inner.(map[string]any)
	if !ok {
		return d.mismatch(path, "an object", given)
	}
	if target.Kind() == reflect.Map {
		target.Set(reflect.ValueOf(members))
		return nil
	}
	if path != "" {
		path += "."
	}
	if err := d.resolveAliases(members, t.Params, path); err != nil {
		return err
	}
	if err := d.checkNames(members, t.Params, path); err != nil {
		return err
	}
	for i := range t.Params {
		param := &t.Params[i]
		value := param.find(members)
		if value == nil {
			if param.Required {
				return d.invalid("%s%s is required", path, param.Name)
			}
			continue
		}
		if param.Withheld && value != "" {
			return notPublic(path+param.Name).Then("Leave out %s%s.", path, param.Name)
		}
		field := reflect.New(param.Type.goType).Elem()
		if param.index != nil {
			field = target.FieldByIndex(param.index)
		}
		if err := d.set(field, param.Type, param, value, path+param.Name); err != nil {
			return err
		}
	}
	return nil
}

// find returns the argument's value, its default, or nil. Models send null or ""
// for an argument that they mean to leave out, so "" counts only as free text.
func (p *Param) find(members map[string]any) any {
	freeText := p.Type.Kind == Any || p.Type.goType == reflect.TypeFor[string]() && len(p.Enum) == 0
	if p.Type.Kind == Array {
		freeText = p.Required && p.Type.Item.goType == reflect.TypeFor[string]()
	}
	if value := members[p.Name]; value != nil && (value != "" || freeText) {
		return value
	}
	if p.Default != "" {
		return p.Default
	}
	return nil
}

func (d *decoder) checkNames(members map[string]any, params []Param, path string) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if takes(params, name) || len(d.warnings) == maxUnknownWarnings {
			continue
		}
		reason := d.spec.PlainName() + " takes none"
		if len(params) > 0 {
			reason = "the nearest is " + Nearest(name, names(params))
		}
		if err := d.unused("unknown argument "+path+budget.Label(name, maxQuoted), reason); err != nil {
			return err
		}
	}
	return nil
}

// unused deals with an argument that would have no effect. Without it, a call that changes
// something might do other than was meant, so that is refused. One that only reads gets a warning.
func (d *decoder) unused(argument, reason string) error {
	refusal := d.invalid("nothing was done, because of %s: %s", argument, reason)
	if d.spec.Effect > Reads {
		return refusal
	}
	d.refusal = cmp.Or(d.refusal, refusal)
	d.warnings = append(d.warnings, argument+" was ignored; "+reason)
	return nil
}

func (d *decoder) mismatch(path, want string, given any) error {
	if path == "" {
		path = "the arguments"
	}
	shown, _ := json.Marshal(given) // it came from JSON
	return d.invalid("%s must be %s, not %s", path, want, budget.Label(string(shown), maxQuoted))
}

func (d *decoder) invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...).
		Then("Correct the call. Example: %s %s", d.spec.PlainName(), d.spec.Example)
}

// parseJSON keeps numbers as written, so that a long one sent for a string loses no digits.
func parseJSON(raw []byte) (value any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	ok = json.Valid(raw) && decoder.Decode(&value) == nil
	return value, ok
}

// unwrap returns the value in a string that holds JSON, nil for any other string, and anything else as it is.
func (d *decoder) unwrap(given any) (any, error) {
	text, isText := given.(string)
	if !isText {
		return given, nil
	}
	raw := []byte(text)
	if err := d.size.add(raw); err != nil {
		return nil, err
	}
	value, _ := parseJSON(raw)
	return value, nil
}

func scalarText(given any) (string, bool) {
	switch given.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(given), true
	}
	return "", false
}

// Nearest returns the candidate most like name. One that holds name, or is held by it, comes first.
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(budget.Label(name, maxQuoted))
	distance := func(candidate string) int {
		candidate = strings.ToLower(candidate)
		edits := levenshtein.ComputeDistance(name, candidate)
		if min(len(name), len(candidate)) > 2 && (strings.Contains(candidate, name) || strings.Contains(name, candidate)) {
			return edits - 2*maxQuoted
		}
		return edits
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}
