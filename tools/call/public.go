package call

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/egress"
)

// Public is what a public connector offers. Any tool that it does not name is
// refused on every route, and so is any argument that names a file.
type Public struct {
	Tools    []string // dotted names
	Withheld []string // arguments at any depth, as "name" for every tool or as "tool:name"
	// Summaries replace, by tool, those that would promise what is withheld.
	Summaries map[string]string
}

// bars reports whether the tool is out of reach. A nil Public bars none.
func (p *Public) bars(spec *Spec) bool { return p != nil && !slices.Contains(p.Tools, spec.Name) }

// narrow makes spec what the connector offers of it. A nil Public leaves it whole.
func (p *Public) narrow(spec *Spec) {
	if p != nil {
		spec.Summary = cmp.Or(p.Summaries[spec.Name], spec.Summary)
		p.withhold(spec.Name, spec.Params())
	}
}

// explain words a load that the connector's proxy refused. With a nil Public, such a failure is the user's own proxy's.
func (p *Public) explain(err error) error {
	if p == nil {
		return err
	}
	return egress.Explain(err)
}

// withhold takes arguments out of listings, and has the decoder refuse them.
func (p *Public) withhold(tool string, params []Param) {
	for i := range params {
		param := &params[i]
		t := param.Type
		for t.Item != nil {
			t = *t.Item
		}
		if t.goType == reflect.TypeFor[readable]() || t.goType == reflect.TypeFor[writable]() ||
			slices.Contains(p.Withheld, param.Name) || slices.Contains(p.Withheld, tool+":"+param.Name) {
			param.Hidden, param.Withheld = true, true
		}
		p.withhold(tool, t.Params)
	}
}

func notPublic(name string) *fault.Error {
	return fault.New(fault.Permission, "%s is not available on a public connector, "+
		"which runs no code and keeps files, launch options, cookies and credentials out of reach", name)
}
