package security

import (
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// ScriptGate decides where a caller's JavaScript may run.
type ScriptGate struct {
	Enabled bool
	Origins []string // URLs, of which the origin counts; none or "*" for every origin
}

// CheckEnabled fails unless scripts may run anywhere at all.
func (g ScriptGate) CheckEnabled() error {
	if g.Enabled {
		return nil
	}
	return fault.New(fault.Permission, "running scripts is switched off").
		Then("Read with browser_query_dom or browser_extract_text, or ask the user to start skiff with --allow-evaluate.")
}

// Listed returns the origins as a browser writes them, or nil if every origin is allowed.
func (g ScriptGate) Listed() []string {
	if len(g.Origins) == 0 || slices.Contains(g.Origins, "*") {
		return nil
	}
	origins := []string{}
	for _, entry := range g.Origins {
		if origin, _, known := SplitURL(strings.TrimSpace(entry)); known {
			origins = append(origins, origin.String())
		}
	}
	return origins
}

// Check fails unless a script may run in a document of that origin. An opaque origin is on no list.
func (g ScriptGate) Check(origin string) error {
	listed := g.Listed()
	if err := g.CheckEnabled(); err != nil || listed == nil {
		return err
	}
	if own, _, known := SplitURL(origin); known && slices.Contains(listed, own.String()) {
		return nil
	}
	return fault.New(fault.Permission, "scripts may not run on the origin %.200q, only on %.500s", origin, strings.Join(g.Origins, ", ")).
		Then("Read with browser_query_dom or browser_extract_text, or ask the user to add it to --evaluate-origins.")
}
