// Package audit holds a page against the accessibility rules of js/a11y, and adds the issues that Chrome has noted.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// Impacts are how much a finding can matter, the gravest first.
var Impacts = []string{"critical", "serious", "moderate", "minor"}

// Request says what to audit, and which findings to list.
type Request struct {
	Scope   locate.Locator // the whole page, with Chrome's issues, if zero
	Rule    string         // every rule if empty
	Ignore  []string       // rules
	Impact  string         // the least that counts; any if empty
	PerRule int            // how many of each rule's findings to list
}

// Finding is one thing that is wrong.
type Finding struct {
	Rule    string `json:"rule"`
	Impact  string `json:"impact"`
	UID     string `json:"uid,omitempty"`
	Source  string `json:"source,omitempty"`
	Message string `json:"message"`
}

// Report is what an audit found.
type Report struct {
	Findings []Finding      // the gravest first
	Unlisted map[string]int // how many more each rule has
	Omitted  []fault.Omission
}

// Total counts the findings, listed or not.
func (r Report) Total() int {
	total := len(r.Findings)
	for _, count := range r.Unlisted {
		total += count
	}
	return total
}

// A breach is a finding whose element and source have not been looked up, since most are only counted.
type breach struct {
	Rule    string `json:"rule"`
	Impact  string `json:"impact"`
	ID      int    `json:"id"`
	Problem string `json:"problem"` // the rest of a sentence that begins with the element
	// UnlessRole marks a breach by a custom element, which Chrome may know to have a role after all.
	UnlessRole bool `json:"unlessRole"`

	doc   *read.Document
	issue *issue // if Chrome noted it
}

// checked is what came of applying some rules.
type checked struct {
	Rules    []string
	Breaches []breach
}

// progress mirrors the result of continueAudit in a11y/check.js.
type progress struct {
	Breaches []breach `json:"breaches"`
	Frames   []frame  `json:"frames"` // once it is done
	Done     bool     `json:"done"`
}

type frame struct {
	ID       int         `json:"id"`
	Canvas   *[4]float64 `json:"canvas"`
	Unspoken bool        `json:"unspoken"`
}

// Run audits the page. It takes the page's turn.
func Run(ctx context.Context, r *read.Reader, mapper *sourcemap.Mapper, request Request) (report Report, err error) {
	err = locate.InPage(ctx, r, func(ctx context.Context, main *read.Document) error {
		if main.Frame.ShowsPDF() {
			return fault.New(fault.Unsupported, "the tab shows a PDF, which has no elements to audit").Then("Open a web page.")
		}
		scope := read.Element{Doc: main}
		if !request.Scope.IsZero() {
			if scope, err = locate.One(ctx, r, r.Latest, request.Scope); err != nil {
				return err
			}
		}
		found, err := check(ctx, scope, frame{})
		if err != nil {
			return err
		}
		if err := request.checkRules(found.Rules); err != nil {
			return err
		}
		if request.Scope.IsZero() {
			issues, err := chromeIssues(ctx, r, main)
			if err != nil {
				return err
			}
			found.Breaches = append(found.Breaches, issues...)
		}
		report, err = request.list(ctx, mapper, found.Breaches)
		report.Omitted = scope.Doc.Omitted(ctx)
		return err
	})
	return report, err
}

// check applies the rules to an element, or to its whole document if it has no id, and to the frames within.
func check(ctx context.Context, scope read.Element, within frame) (checked, error) {
	if err := scope.Doc.Load(ctx, "a11y"); err != nil {
		return checked{}, err
	}
	rules, err := cdpx.Run[[]string](ctx, scope.Doc, "beginAudit", scope.ID, within.Canvas, within.Unspoken)
	found := checked{Rules: rules}
	var step progress
	for err == nil && !step.Done {
		step, err = cdpx.Run[progress](ctx, scope.Doc, "continueAudit")
		found.Breaches = append(found.Breaches, step.Breaches...)
	}
	if err != nil {
		return found, err
	}
	if found.Breaches, err = confirm(ctx, scope.Doc, found.Breaches); err != nil {
		return found, err
	}
	for i := range found.Breaches {
		found.Breaches[i].doc = scope.Doc
	}
	for _, f := range step.Frames {
		content := read.Element{Doc: scope.Doc, ID: f.ID}.FrameContent()
		if content == nil || content.Frame.ShowsPDF() {
			continue
		}
		inner, err := check(ctx, read.Element{Doc: content}, f)
		if err := content.IgnoreMovedOn(err); err != nil {
			return found, err
		}
		found.Breaches = append(found.Breaches, inner.Breaches...)
	}
	return found, nil
}

// confirm drops the breaches that a role from ElementInternals puts right.
func confirm(ctx context.Context, d *read.Document, breaches []breach) ([]breach, error) {
	var ids []int
	for _, b := range breaches {
		if b.UnlessRole {
			ids = append(ids, b.ID)
		}
	}
	if len(ids) == 0 {
		return breaches, nil
	}
	nodes, err := d.NativeNodes(ctx, "nodesOf", ids)
	if err != nil {
		return nil, err
	}
	replies := make([]wire.Reply[accessibility.GetPartialAXTreeResult], len(nodes))
	for i, node := range nodes {
		params := accessibility.GetPartialAXTreeParams{BackendNodeID: node.Value.ID, FetchRelatives: new(false)}
		replies[i] = wire.Send(d.Session, accessibility.GetPartialAXTree, params)
	}
	roleless := map[int]bool{}
	err = cdpx.EachAnswer(ctx, replies, func(i int, tree accessibility.GetPartialAXTreeResult) {
		roleless[ids[i]] = len(tree.Nodes) > 0 && tree.Nodes[0].Role != nil && string(tree.Nodes[0].Role.Value) == `"generic"`
	})
	return slices.DeleteFunc(breaches, func(b breach) bool { return b.UnlessRole && !roleless[b.ID] }), err
}

// checkRules refuses a misspelt rule, which would pass for one with no findings.
func (r Request) checkRules(known []string) error {
	for _, rule := range append([]string{r.Rule}, r.Ignore...) {
		if rule != "" && !slices.Contains(known, rule) && !strings.HasPrefix(rule, issuePrefix) {
			return fault.New(fault.InvalidArgument, "skiff has no rule %.60q", rule).
				Then("Use one of %s, or one that begins with %s.", strings.Join(slices.Sorted(slices.Values(known)), ", "), issuePrefix)
		}
	}
	return nil
}

func (r Request) wants(b breach) bool {
	graveEnough := r.Impact == "" || rank(b.Impact) <= rank(r.Impact)
	return graveEnough && (r.Rule == "" || r.Rule == b.Rule) && !slices.Contains(r.Ignore, b.Rule)
}

func rank(impact string) int { return slices.Index(Impacts, impact) }

// list names the first few breaches of each rule, and counts the others.
func (r Request) list(ctx context.Context, mapper *sourcemap.Mapper, breaches []breach) (Report, error) {
	breaches = slices.DeleteFunc(breaches, func(b breach) bool { return !r.wants(b) })
	slices.SortStableFunc(breaches, func(a, b breach) int {
		return cmp.Or(cmp.Compare(rank(a.Impact), rank(b.Impact)), cmp.Compare(a.Rule, b.Rule))
	})
	report := Report{Findings: []Finding{}, Unlisted: map[string]int{}}
	listed := map[string]int{}
	for _, b := range breaches {
		if listed[b.Rule] == r.PerRule {
			report.Unlisted[b.Rule]++
			continue
		}
		listed[b.Rule]++
		finding, err := b.finding(ctx, mapper)
		if err != nil {
			return report, err
		}
		report.Findings = append(report.Findings, finding)
	}
	return report, nil
}

func (b breach) finding(ctx context.Context, mapper *sourcemap.Mapper) (Finding, error) {
	if b.issue != nil {
		return b.issue.finding(ctx, mapper)
	}
	element, err := b.doc.Mention(ctx, b.ID)
	message := fmt.Sprintf("%s %s", cmp.Or(element.Text, "an element that has since gone"), b.Problem)
	return Finding{Rule: b.Rule, Impact: b.Impact, UID: element.UID, Message: message}, b.doc.IgnoreMovedOn(err)
}
