package call

import (
	"cmp"
	"encoding/json"

	"github.com/skiff/skiff/security"
)

// Foreign is a tool of another server, which calls may name though no listing does.
type Foreign struct {
	Name string
	Tool string // the one that it stands for
	// Translate, if set, rewrites a call. Where Name is a tool of skiff's too, it sees that tool's own calls as well.
	Translate func(*Translation) error
}

// Translation is a call on its way from a Foreign tool to one of skiff's. Arguments that it leaves alone go through.
type Translation struct {
	Tool string // whose toolsets and place in the policy decide whether the call may run
	// Via, if set, runs in place of Tool, for what that has no way to do.
	Via    Declaration
	Args   map[string]json.RawMessage
	Policy *security.Policy
}

// Has reports whether any of the arguments is given. Models send null and "" for one that they mean to leave out.
func (t *Translation) Has(names ...string) bool {
	for _, name := range names {
		if raw := string(t.Args[name]); raw != "" && raw != "null" && raw != `""` {
			return true
		}
	}
	return false
}

// Take removes an argument, and returns it as text: a string's own, else its JSON. It is empty if it was not given.
func (t *Translation) Take(name string) (text string) {
	if t.Has(name) && json.Unmarshal(t.Args[name], &text) != nil {
		text = string(t.Args[name])
	}
	delete(t.Args, name)
	return text
}

// Set gives an argument a value, which must be plain data.
func (t *Translation) Set(name string, value any) { t.Args[name], _ = json.Marshal(value) }

// Rename moves an argument to its own name. If that has a value already, both stay, and decoding objects.
func (t *Translation) Rename(foreign, own string) {
	if t.Has(foreign) && t.Has(own) {
		return
	}
	if t.Has(foreign) {
		t.Args[own] = t.Args[foreign]
	}
	delete(t.Args, foreign)
}

// IsUID reports whether a target is meant as a uid, rather than as a selector.
func IsUID(target string) bool { return refPattern.MatchString(target) }

// resolve returns the tool that a request is for, if it may run, and the arguments in that tool's own terms.
func (c *Catalog) resolve(request Request, byTool bool, policy *security.Policy) (*Spec, []byte, error) {
	foreign := c.foreign[plain(request.Tool)]
	t := Translation{Tool: cmp.Or(foreign.Tool, request.Tool), Policy: policy}
	if foreign.Translate == nil || !t.read(request.Args) {
		spec, err := c.callable(t.Tool, byTool)
		return spec, request.Args, err
	}
	failure := foreign.Translate(&t)
	spec, err := c.callable(t.Tool, byTool)
	if err := cmp.Or(err, failure); err != nil {
		return spec, nil, err
	}
	if t.Via != nil {
		spec = t.Via.Spec()
		c.selection.Public.narrow(spec)
	}
	args, err := json.Marshal(t.Args)
	return spec, args, err
}

// read takes the arguments of a call. It leaves those that are malformed or past a limit for decoding to refuse.
func (t *Translation) read(raw []byte) bool {
	if len(raw) > maxArgumentBytes || new(tally).add(raw) != nil || len(raw) > 0 && json.Unmarshal(raw, &t.Args) != nil {
		return false
	}
	if t.Args == nil {
		t.Args = map[string]json.RawMessage{}
	}
	return true
}
