package suite

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/extract/integrity"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/report"
)

// How much one step reports.
const (
	mostFindings = 5
	mostNotes    = 20
	longestNote  = 300
	wholeLog     = 1 << 20
)

type inspectArgs struct {
	Allow []Allowance `json:"allow,omitempty"`
}

// inspection is what is wrong with a tab.
type inspection struct {
	Findings []string      `json:"findings"` // on the page now
	Notes    []report.Note `json:"notes"`    // since the last inspection
}

// inspector is what a client keeps between inspections.
type inspector struct {
	rules *integrity.Inspector
	noted sync.Map // the failed requests that have been reported
}

// Inspect judges the page in a tab, and collects its new errors.
var Inspect = call.Tool[inspectArgs, inspection]{
	Name:     "suite.inspect",
	Summary:  "Tell a suite what is wrong with a tab.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run:      inspect,
}

func inspect(ctx context.Context, env *call.Env, a inspectArgs) (inspection, error) {
	in := call.Kept(env, func() *inspector { return &inspector{rules: integrity.New()} })
	documents, err := query.Renderings(ctx, env.Reader)
	if err != nil {
		return inspection{}, err
	}
	var findings []string
	for _, d := range documents {
		passages := make([]integrity.Passage, len(d.Passages))
		for i, p := range d.Passages {
			passages[i] = integrity.Passage(p)
		}
		for _, found := range in.rules.Inspect(d.Status, passages) {
			if !allowed(a.Allow, d.URL, found.Text) {
				findings = append(findings, fmt.Sprintf("%s %q", found.Rule, found.Text))
			}
		}
	}
	return inspection{
		firstOf(findings, mostFindings, func(rest string) string { return rest }),
		firstOf(in.newErrors(env), mostNotes, func(rest string) report.Note { return report.Note{Kind: "errors", Text: rest} }),
	}, nil
}

func (in *inspector) newErrors(env *call.Env) (notes []report.Note) {
	note := func(kind, text string) {
		notes = append(notes, report.Note{Kind: kind, Text: budget.Label(security.MaskFields(env.Mask(text)), longestNote)})
	}
	messages, _, _ := env.Page.Console.TakeUnlisted(wholeLog)
	for _, m := range messages {
		if m.Level == "error" && !strings.HasPrefix(m.Text, "Failed to load resource") { // that one is noted as a request
			note("console", m.Text)
		}
	}
	requests, _ := env.Page.Network.List(network.Filter{})
	for _, r := range requests {
		outcome := r.ErrorText
		if status := budget.Or(r.Status, 0); status >= http.StatusBadRequest {
			outcome = strconv.Itoa(status)
		}
		// The browser asks for the icon by itself, and cancels requests whenever a page is left.
		if outcome == "" || outcome == "net::ERR_ABORTED" || strings.HasSuffix(r.URL, "/favicon.ico") {
			continue
		}
		if _, old := in.noted.LoadOrStore(fmt.Sprint(env.Tab.ID, " ", r.ID), nil); !old {
			note("request", r.Method+" "+r.URL+" "+outcome)
		}
	}
	return notes
}
