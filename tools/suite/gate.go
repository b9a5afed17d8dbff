package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/report"
)

// AfterStep is the suite's hook. A broken page fails the flow; console errors and failed requests are only noted.
func (s *Suite) AfterStep(ctx context.Context, step flow.Stepped) ([]report.Note, error) {
	if step.Blocked {
		return nil, nil
	}
	caller, args := toolCaller{step.Caller}, inspectArgs{s.Integrity.Allow}
	reply := Inspect.Call(ctx, caller, args)
	if reply.Err != nil && reply.Err.Code == fault.Navigation { // the page moved on by itself in mid-reading
		reply = Inspect.Call(ctx, caller, args)
	}
	if reply.Err != nil && reply.Err.Code == fault.DialogOpen {
		return nil, nil // the step that answers it is inspected
	} else if reply.Err != nil {
		return nil, fault.Prefixed("the page's integrity could not be checked: ", reply.Err)
	}
	seen := reply.Result()
	if len(seen.Findings) == 0 {
		return seen.Notes, nil
	}
	return seen.Notes, fault.New(fault.Assertion, "page integrity: %s", strings.Join(seen.Findings, "; ")).
		Then("Report it as a product bug. Only text that is meant to show belongs under integrity.allow in %s.", ConfigName)
}

func allowed(allow []Allowance, url, text string) bool {
	return slices.ContainsFunc(allow, func(a Allowance) bool {
		return strings.Contains(text, strings.Join(strings.Fields(a.Text), " ")) && strings.Contains(url, a.URL)
	})
}

// firstOf keeps the first few items, and adds one made from a count of the rest.
func firstOf[T any](items []T, most int, rest func(string) T) []T {
	if len(items) <= most {
		return items
	}
	return append(items[:most], rest(fmt.Sprintf("and %d more", len(items)-most)))
}
