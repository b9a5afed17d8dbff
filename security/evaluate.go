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

// Check fails unless a script may run in a document of that origin. An opaque origin is on no list.
func (g ScriptGate) Check(origin string) error {
	if err := g.CheckEnabled(); err != nil || len(g.Origins) == 0 || slices.Contains(g.Origins, "*") {
		return err
	}
	own, _, known := SplitURL(origin)
	for _, entry := range g.Origins {
		if listed, _, _ := SplitURL(strings.TrimSpace(entry)); known && listed == own {
			return nil
		}
	}
	return fault.New(fault.Permission, "scripts may not run on the origin %.200q, only on %.500s", origin, strings.Join(g.Origins, ", ")).
		Then("Read with browser_query_dom or browser_extract_text, or ask the user to add it to --evaluate-origins.")
}
