// Package axe holds browser_audit against axe-core, which runs in the same page.
package axe

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

//go:embed judge.js
var judge string

// Args are those of a skiff that can be compared.
var Args = []string{"--tools", "default,inspect", "--allow-evaluate", "--max-response-bytes", "2000000"}

// Finding is one of browser_audit's.
type Finding struct{ Rule, Impact, UID, Source, Message string }

// Audit returns every accessibility finding on the page, and the value that each one's element has for an attribute.
func Audit(tb testing.TB, s *harness.Skiff, attribute string) (findings []Finding, values []string) {
	tb.Helper()
	findings = harness.Field[[]Finding](s.MustCall("browser_audit", harness.Args{"limit": 1000}), "findings")
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return strings.HasPrefix(f.Rule, "chrome-") })
	var reads []string
	for _, f := range findings {
		reads = append(reads, fmt.Sprintf("await page.locator('aria-ref=%s').getAttribute(%q) ?? ''", f.UID, attribute))
	}
	reply := s.MustCall("browser_execute", harness.Args{"code": "return [" + strings.Join(reads, ",") + "]"})
	if err := json.Unmarshal([]byte(reply.Text), &values); err != nil {
		tb.Fatalf("%v: %s", err, reply)
	}
	return findings, values
}

// A verdict is axe-core's on one element under one rule.
type verdict struct {
	Rule    string
	Element string
}

// Tally sums up comparisons.
type Tally struct {
	Grave     int      // axe-core's serious and critical violations
	Missed    []string // those of them that skiff did not find
	Disputed  []string // skiff's findings that axe-core passes
	Unsure    []string // those that it leaves for a person to judge
	Unjudged  []string // those that it holds no rule to apply to
	Confirmed int      // skiff's findings that are violations of any impact
}

// Compare audits the main document both ways.
func (t *Tally) Compare(tb testing.TB, s *harness.Skiff, page string) {
	tb.Helper()
	library, err := os.ReadFile(harness.Path(tb, "e2e/widgets/node_modules/axe-core/axe.min.js"))
	if err != nil {
		tb.Fatalf("%v\nInstall it with: scripts/test ./e2e/audit", err)
	}
	// A page's own module loader would take the library for one of its modules.
	s.MustCall("browser_evaluate", harness.Args{"expression": "(code) => { new Function('define', code)(); }", "arg": string(library)})
	judged := harness.Field[struct {
		Violations []struct {
			verdict
			Impact, About string
		}
		Passes, Incomplete []verdict
	}](s.MustCall("browser_evaluate", harness.Args{
		"expression": strings.TrimSuffix(judge, ";\n"), "maxOutputBytes": 2_000_000, "executionTimeoutMs": 120_000,
	}), "result")

	found := findings(tb, s)
	for _, v := range judged.Violations {
		_, agreed := found[v.verdict]
		grave := v.Impact == "serious" || v.Impact == "critical"
		if grave {
			t.Grave++
		}
		if agreed {
			t.Confirmed++
		} else if grave {
			t.Missed = append(t.Missed, fmt.Sprintf("%s: %s: %s", page, v.Rule, strings.Join(strings.Fields(v.About), " ")))
		}
		delete(found, v.verdict)
	}
	take := func(into *[]string, v verdict) {
		if f, ok := found[v]; ok {
			*into = append(*into, fmt.Sprintf("%s: %s: %s", page, f.Rule, f.Message))
			delete(found, v)
		}
	}
	for _, v := range judged.Passes {
		take(&t.Disputed, v)
	}
	for _, v := range judged.Incomplete {
		take(&t.Unsure, v)
	}
	for v := range found {
		take(&t.Unjudged, v)
	}
}

// findings returns skiff's own in the main document, by the verdict that each amounts to.
func findings(tb testing.TB, s *harness.Skiff) map[verdict]Finding {
	tb.Helper()
	found := map[verdict]Finding{}
	all, numbers := Audit(tb, s, "data-judged")
	for i, f := range all {
		if numbers[i] != "" {
			found[verdict{f.Rule, numbers[i]}] = f
		}
	}
	return found
}

// Check fails the test unless skiff found nine in ten of the grave violations, and nothing that axe-core passes.
func (t *Tally) Check(tb testing.TB) {
	tb.Helper()
	tb.Logf("found %d of %d serious and critical violations; of skiff's findings axe-core confirms %d, passes %d, is unsure of %d, and does not judge %d",
		t.Grave-len(t.Missed), t.Grave, t.Confirmed, len(t.Disputed), len(t.Unsure), len(t.Unjudged))
	for kind, lines := range map[string][]string{"missed": t.Missed, "unsure": t.Unsure, "unjudged": t.Unjudged} {
		for _, line := range lines {
			tb.Logf("%s: %s", kind, line)
		}
	}
	if t.Grave == 0 || 10*len(t.Missed) > t.Grave {
		tb.Errorf("skiff missed %d of %d serious and critical violations", len(t.Missed), t.Grave)
	}
	for _, line := range t.Disputed {
		tb.Errorf("axe-core passes %s", line)
	}
}
