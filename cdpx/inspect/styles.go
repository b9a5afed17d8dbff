package inspect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/inspect/cascade"
)

const (
	mostDeclarations = 30 // in a list of all rules
	mostBeaten       = 3
	mostVariables    = 3
)

// computed mirrors the result of computedValues in element.js.
type computed struct {
	Properties []struct {
		Name      string   `json:"name"`
		Value     string   `json:"value"`
		Longhands []string `json:"longhands"`
		Animated  bool     `json:"animated"`
	} `json:"properties"`
	Flow cascade.Flow `json:"flow"`
}

func (in *inspection) withSheets(ctx context.Context, work func() error) error {
	s := in.doc.Session
	return in.page.Debugger.WithSheets(ctx, s, func(sheets map[cdp.StyleSheetID]*css.StyleSheetHeader) error {
		in.sheets = sheets
		if _, err := cdpx.Ask(ctx, s, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))}); err != nil { // no node has an id before
			return err
		}
		return work()
	})
}

// styles returns the values of some properties of an element, and all the declarations that compete for it.
func (in *inspection) styles(ctx context.Context, id int, properties []string) (values *computed, rules cascade.Cascade, err error) {
	if values, err = cdpx.Run[*computed](ctx, in.doc, "computedValues", id, properties); err != nil || values == nil {
		return nil, rules, cmp.Or(err, cdpx.PageChanged())
	}
	node, err := in.doc.BackendID(ctx, id)
	if err != nil {
		return nil, rules, err
	}
	wanted := dom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []cdp.BackendNodeID{node}}
	pushed, err := cdpx.Ask(ctx, in.doc.Session, dom.PushNodesByBackendIDsToFrontend, wanted)
	if err != nil || len(pushed.NodeIDs) == 0 {
		return nil, rules, cmp.Or(err, cdpx.PageChanged())
	}
	command := cdp.Command[css.GetMatchedStylesForNodeParams, cascade.Matched]{Method: css.GetMatchedStylesForNode.Method}
	matched, err := cdpx.Ask(ctx, in.doc.Session, command, css.GetMatchedStylesForNodeParams{NodeID: pushed.NodeIDs[0]})
	return values, cascade.New(matched, values.Flow), err
}

// sayCulprit gives the author's rules for the properties that a cause blames.
func (in *inspection) sayCulprit(ctx context.Context, c cause) error {
	if len(c.Properties) == 0 {
		return nil
	}
	values, rules, err := in.styles(ctx, c.Culprit, c.Properties)
	if err != nil {
		return err
	}
	var longhands []string
	for _, property := range values.Properties {
		if longhands = append(longhands, property.Longhands...); property.Animated {
			in.say("  %s is set by an animation", property.Name)
		}
	}
	var blamed []*cascade.Declaration
	for _, contest := range rules.Decide(longhands) {
		if !contest.Winner.Default {
			blamed = append(blamed, contest.Winner)
		}
	}
	in.sayBlocks(ctx, blamed, func(*cascade.Declaration) bool { return false })
	return nil
}

// sayRules gives the element's own rules, and the colour that it inherits.
func (in *inspection) sayRules(ctx context.Context) error {
	values, rules, err := in.styles(ctx, in.subject, []string{"color"})
	if err != nil {
		return err
	}
	// A framework's reset and its variables would bury what was written for this element.
	own := slices.DeleteFunc(rules.Own(), func(d *cascade.Declaration) bool { return d.Selector == "*" || strings.HasPrefix(d.Name, "--") })
	if len(own) > 0 {
		in.say("rules, strongest first:")
	}
	in.sayBlocks(ctx, own[:min(len(own), mostDeclarations)], rules.IsBeaten)
	if more := len(own) - mostDeclarations; more > 0 {
		in.say("  and %d more declarations; pass properties to choose", more)
	}
	for _, color := range rules.Decide([]string{"color"}) {
		if color.Inherited && !color.Winner.Default || strings.Contains(color.Winner.Value, "var(") {
			in.say("color: %s", values.Properties[0].Value)
			in.sayContest(ctx, rules, cascade.Contest{Winner: color.Winner, Inherited: color.Inherited})
		}
	}
	return nil
}

// sayBlocks writes declarations as the rules that they are in.
func (in *inspection) sayBlocks(ctx context.Context, all []*cascade.Declaration, isBeaten func(*cascade.Declaration) bool) {
	var rules []*cascade.Rule
	blocks := map[*cascade.Rule][]*cascade.Declaration{}
	for _, d := range all {
		if blocks[d.Rule] == nil {
			rules = append(rules, d.Rule)
		}
		blocks[d.Rule] = append(blocks[d.Rule], d)
	}
	for _, rule := range rules {
		slices.SortFunc(blocks[rule], func(a, b *cascade.Declaration) int { return a.Index - b.Index })
		texts := make([]string, len(blocks[rule]))
		for i, d := range blocks[rule] {
			if texts[i] = declarationText(ctx, d); isBeaten(d) {
				texts[i] += " (beaten)"
			}
		}
		in.say("  %s", in.ruleText(ctx, rule, texts...))
	}
}

// sayProperties gives each property's value, the rule that sets it, and those that it beats.
func (in *inspection) sayProperties(ctx context.Context, properties []string) error {
	values, rules, err := in.styles(ctx, in.subject, properties)
	if err != nil {
		return err
	}
	for _, property := range values.Properties {
		if len(property.Longhands) == 0 {
			return fault.New(fault.InvalidArgument, "%.60q is no CSS property", property.Name).
				Then("Write each as a style sheet does, such as background-color.")
		}
		in.say("%s: %s", property.Name, shortened(ctx, property.Value))
		contests := rules.Decide(property.Longhands)
		if property.Animated && !slices.ContainsFunc(contests, func(c cascade.Contest) bool { return c.Winner.Important }) {
			in.say("  set by an animation")
			continue
		}
		if len(contests) == 0 {
			in.say("  no rule sets it")
		}
		for _, contest := range contests {
			in.sayContest(ctx, rules, contest)
		}
	}
	return nil
}

// sayContest gives the rule that wins, the variables that it draws on, and the rules that lose.
func (in *inspection) sayContest(ctx context.Context, rules cascade.Cascade, contest cascade.Contest) {
	text := func(d *cascade.Declaration) string { return in.ruleText(ctx, d.Rule, declarationText(ctx, d)) }
	if contest.Inherited {
		in.say("  inherited from %s", text(contest.Winner))
	} else {
		in.say("  set by %s", text(contest.Winner))
	}
	from := contest.Winner
	for range mostVariables {
		name := firstVariable(from.Value)
		if name == "" {
			break
		}
		sources := rules.Decide([]string{name})
		if len(sources) == 0 {
			in.say("  %s is not set", shortened(ctx, name))
			break
		}
		from = sources[0].Winner
		in.say("  with %s", text(from))
	}
	beaten := slices.DeleteFunc(contest.Beaten, func(d *cascade.Declaration) bool { return d.Default })
	for _, d := range beaten[:min(len(beaten), mostBeaten)] {
		in.say("  beats %s", text(d))
	}
	if more := len(beaten) - mostBeaten; more > 0 {
		in.say("  and %d weaker", more)
	}
}

func firstVariable(value string) string {
	_, rest, _ := strings.Cut(value, "var(")
	return strings.TrimSpace(rest[:max(strings.IndexAny(rest, ",)"), 0)])
}

func declarationText(ctx context.Context, d *cascade.Declaration) string {
	text := shortened(ctx, d.Name+": "+d.Value)
	if d.Important {
		text += " !important"
	}
	return text
}

// ruleText writes a rule with some of its declarations, and where it is.
func (in *inspection) ruleText(ctx context.Context, rule *cascade.Rule, declarations ...string) string {
	text := shortened(ctx, rule.Selector) + " {" + strings.Join(declarations, "; ") + "}"
	sheet := in.sheets[rule.Sheet]
	switch {
	case rule.Default:
		return text + " of the browser"
	case sheet == nil || rule.Range == nil:
		return text
	}
	at := in.mapper.Style(ctx, sheet, rule.Range)
	if at.File = cmp.Or(at.File, in.fileOf(ctx, sheet)); at.File == "" {
		return text + " added by a script"
	}
	return text + " " + in.place(at)
}

// fileOf returns the file that Vite's development server made a <style> element from, if it did.
func (in *inspection) fileOf(ctx context.Context, sheet *css.StyleSheetHeader) string {
	if sheet.SourceURL != "" || sheet.OwnerNode == 0 {
		return ""
	}
	owner, err := cdpx.Ask(ctx, in.doc.Session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: sheet.OwnerNode})
	if err != nil {
		return "" // the rule is worth showing without it
	}
	for pair := range slices.Chunk(owner.Node.Attributes, 2) {
		if pair[0] == "data-vite-dev-id" && strings.HasSuffix(pair[1], ".css") { // any other is compiled, which moves its lines
			return pair[1]
		}
	}
	return ""
}
