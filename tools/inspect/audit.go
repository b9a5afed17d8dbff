package inspect

import (
	"context"

	"github.com/skiff/skiff/cdpx/audit"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// One rule's findings are mostly alike, so a few show the fault.
const (
	listedOfEachRule = 3
	listedOfOneRule  = 50
)

type auditArgs struct {
	UID      string `json:"uid" desc:"Only this part"`
	Selector string `json:"selector"`
	Rule     string `json:"rule" desc:"Only this rule, with more of its findings"`
	Limit    int    `json:"limit" clamp:"1,1000" desc:"Findings to list for each rule"`
	call.OnTab
}

type auditResult struct {
	Findings []audit.Finding  `json:"findings"`
	Unlisted map[string]int   `json:"unlisted,omitempty"`
	Omitted  []fault.Omission `json:"omitted,omitempty"`
}

var auditTool = call.Tool[auditArgs, auditResult]{
	Name: "browser.audit",
	Summary: "Find accessibility faults, under axe-core's rule ids, and Chrome's issues such as CORS, CSP and cookies. " +
		`To keep a fix in a flow, browser_assert takes audit:"serious", noErrors:true, vitals:{cls:0.1} and screenshot:PATH.`,
	Effect:   call.Reads,
	Toolsets: []string{toolset},
	Tab:      call.QueuedTab,
	Example:  `{"rule":"color-contrast"}`,
	Run: func(ctx context.Context, env *call.Env, a auditArgs) (auditResult, error) {
		request := audit.Request{Scope: page.Target{UID: a.UID, Selector: a.Selector}.Locator(env), Rule: a.Rule, PerRule: a.perRule()}
		mapper := env.Page.Mapper()
		report, err := audit.Run(ctx, env.Reader, mapper, request)
		page.WarnOfMaps(env, mapper)
		if len(report.Unlisted) > 0 {
			report.Omitted = append(report.Omitted, fault.Omission{What: "the findings counted in unlisted", Next: "Pass rule, or a higher limit."})
		}
		return auditResult{report.Findings, report.Unlisted, report.Omitted}, err
	},
}

func (a auditArgs) perRule() int {
	switch {
	case a.Limit > 0:
		return a.Limit
	case a.Rule != "":
		return listedOfOneRule
	}
	return listedOfEachRule
}
