package call

import (
	"slices"
	"strings"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
)

// Selection is the owner's choice of tools.
type Selection struct {
	Toolsets []string // the default toolset if empty
	ReadOnly bool
	Public   *Public // nil but on a public connector
}

// Catalog holds every tool and knows which are on offer. Clients can share one.
type Catalog struct {
	selection Selection
	specs     []*Spec
	byName    map[string]*Spec
	inner     map[string]*Spec
	foreign   map[string]Foreign
}

// NewCatalog returns the catalog, or an error if the selection names no known toolset.
func NewCatalog(declarations []Declaration, selection Selection, foreign ...Foreign) (*Catalog, error) {
	if len(selection.Toolsets) == 0 {
		selection.Toolsets = []string{DefaultSet}
	}
	c := &Catalog{selection: selection, byName: map[string]*Spec{}, inner: map[string]*Spec{}, foreign: map[string]Foreign{}}
	for _, tool := range foreign {
		c.foreign[plain(tool.Name)] = tool
	}
	toolsets := []string{AllSet, CoreSet, DefaultSet}
	for _, declaration := range declarations {
		spec := declaration.Spec()
		selection.Public.narrow(spec)
		if spec.inner() {
			c.inner[spec.Name] = spec
			continue
		}
		if spec.delegates && selection.ReadOnly {
			spec.Effect = Steers
		}
		c.specs = append(c.specs, spec)
		toolsets = append(toolsets, spec.Toolsets...)
		for _, name := range append([]string{spec.Name}, spec.Aliases...) {
			if other := c.byName[plain(name)]; other != nil && other != spec {
				return nil, fault.New(fault.Internal, "two tools are named %s", name)
			}
			c.byName[plain(name)] = spec
		}
	}
	slices.Sort(toolsets)
	for _, name := range selection.Toolsets {
		if !slices.Contains(toolsets, name) {
			return nil, fault.New(fault.InvalidArgument, "there is no toolset %q", name).
				Then("Choose from %s.", strings.Join(slices.Compact(toolsets), ", "))
		}
	}
	return c, nil
}

// Listed returns the tools on offer, in the order of their declaration.
func (c *Catalog) Listed() []*Spec {
	return slices.DeleteFunc(slices.Clone(c.specs), func(s *Spec) bool { return !c.selected(s) || c.forbidden(s) })
}

// Brief reports whether listings should leave out rare arguments.
func (c *Catalog) Brief() bool {
	sets := c.selection.Toolsets
	return slices.Contains(sets, CoreSet) && !slices.Contains(sets, DefaultSet) && !slices.Contains(sets, AllSet)
}

// Lookup returns the tool with that name or alias, dotted or not, or nil.
func (c *Catalog) Lookup(name string) *Spec { return c.byName[plain(name)] }

// callable finds a tool and checks that it may run. A tool may build on the
// default toolset even when that is not on offer.
func (c *Catalog) callable(name string, byTool bool) (*Spec, error) {
	spec := c.Lookup(name)
	if byTool && spec == nil {
		spec = c.inner[name]
	}
	switch {
	case spec == nil:
		known := make([]string, len(c.specs))
		for i, spec := range c.specs {
			known[i] = spec.PlainName()
		}
		return nil, fault.New(fault.NotFound, "there is no tool %q", budget.Label(name, maxQuoted)).
			Then("The nearest name is %s.", Nearest(plain(name), known))
	case c.selection.Public.bars(spec):
		return nil, notPublic(spec.PlainName()).Then("Use the listed tools, or ask the user to run skiff on their own machine.")
	case c.forbidden(spec):
		return nil, fault.New(fault.Permission, "skiff is read-only, and %s changes a page or a file", spec.PlainName()).
			Then("Ask the user to start skiff without --read-only.")
	case c.selected(spec), spec.inner(), byTool && slices.Contains(spec.Toolsets, DefaultSet):
		return spec, nil
	}
	return nil, fault.New(fault.Permission, "%s is not in the chosen toolsets", spec.PlainName()).
		Then("Ask the user to add %s to skiff's --tools.", spec.Toolsets[0])
}

func (c *Catalog) selected(spec *Spec) bool {
	return slices.ContainsFunc(c.selection.Toolsets, func(set string) bool {
		return set == AllSet || slices.Contains(spec.Toolsets, set)
	})
}

func (c *Catalog) forbidden(spec *Spec) bool {
	return c.selection.Public.bars(spec) || c.selection.ReadOnly && spec.Effect >= ChangesPage
}
