package debug

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// Traffic is a family of tools.
var Traffic = call.NewFamily("Network rules and raw CDP",
	addNetworkRule, listNetworkRules, removeNetworkRule, setNetworkConditions, exportHAR, rawCDP)

// RuleArgs describe a network rule.
type RuleArgs struct {
	Pattern   string             `json:"pattern" arg:"required" desc:"Part of the URL; * is any text"`
	Action    traffic.Action     `json:"action" arg:"required" enum:"block,mock,delay,change"`
	Method    string             `json:"method" desc:"Match only this method"`
	Times     int                `json:"times" clamp:"0,1000000" desc:"Match only this often"`
	DelayMs   int                `json:"delayMs" clamp:"0,600000"`
	Error     string             `json:"error" enum:"Failed,TimedOut,ConnectionRefused,ConnectionReset,NameNotResolved" desc:"block"`
	Status    int                `json:"status" desc:"mock; 200 if omitted"`
	Headers   map[string]any     `json:"headers" desc:"Of mock's response or change's request; an empty value removes one"`
	Body      json.RawMessage    `json:"body" desc:"Likewise; text or JSON"`
	BodyPath  *security.Readable `json:"bodyPath"`
	NewURL    *call.URL          `json:"newUrl" desc:"change"`
	NewMethod string             `json:"newMethod" desc:"change"`
}

type ruleResult struct {
	RuleID string `json:"ruleId"`
}

var addNetworkRule = call.Tool[RuleArgs, ruleResult]{
	Name:     "browser.add_network_rule",
	Summary:  "Block, mock, delay or change the matching requests of all your tabs from now on. The newest matching rule wins.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Example:  `{"pattern":"/api/cart","action":"mock","status":500,"body":{"error":"down"}}`,
	Run: func(ctx context.Context, env *call.Env, a RuleArgs) (result ruleResult, err error) {
		rule, err := a.Rule(env.Settings.Evaluate.ScriptGate)
		if err != nil {
			return result, err
		}
		if result.RuleID, err = env.Browser.Traffic().Add(rule); err != nil {
			return result, err
		}
		if rule.Action == traffic.Mock && !rule.Scripts.Enabled && strings.Contains(strings.ToLower(string(rule.Body)), "<script") {
			env.Warn("Scripts in a mocked page do not run without --allow-evaluate.")
		}
		return result, ApplyTraffic(ctx, env)
	},
}

// Rule returns the rule, which may put code into a page only where scripts allows.
func (a RuleArgs) Rule(scripts security.ScriptGate) (rule traffic.Rule, err error) {
	rule = traffic.Rule{
		Pattern: strings.TrimSpace(a.Pattern), Method: strings.ToUpper(a.Method), Times: a.Times, Action: a.Action,
		Delay: call.Milliseconds(a.DelayMs), Failure: cdpnetwork.ErrorReason(a.Error), NewMethod: strings.ToUpper(a.NewMethod),
		Headers: map[string]string{}, Scripts: scripts,
	}
	if a.NewURL != nil {
		rule.URL = string(*a.NewURL)
	}
	for name, value := range a.Headers {
		switch value.(type) {
		case []any, map[string]any:
			return rule, fault.New(fault.InvalidArgument, "the header %.40q is not text", name).Then("Give each header one string.")
		default:
			rule.Headers[http.CanonicalHeaderKey(name)] = fmt.Sprint(cmp.Or(value, any("")))
		}
	}
	if rule.Body, err = a.body(); err != nil {
		return rule, err
	}
	if err := a.checkFit(len(rule.Body) > 0); err != nil {
		return rule, err
	}
	if a.Action == traffic.Mock {
		rule.Status = cmp.Or(a.Status, http.StatusOK)
		if _, given := rule.Headers["Content-Type"]; !given {
			rule.Headers["Content-Type"] = a.contentType(rule.Body)
		}
	}
	return rule, nil
}

// checkFit refuses an argument that the action would ignore, and an action with nothing to do.
func (a RuleArgs) checkFit(hasBody bool) error {
	content := []traffic.Action{traffic.Mock, traffic.Change}
	for _, arg := range []struct {
		name    string
		given   bool
		actions []traffic.Action
	}{
		{"error", a.Error != "", []traffic.Action{traffic.Block}},
		{"status", a.Status != 0, []traffic.Action{traffic.Mock}},
		{"headers", len(a.Headers) > 0, content},
		{"body", hasBody, content},
		{"newUrl", a.NewURL != nil, []traffic.Action{traffic.Change}},
		{"newMethod", a.NewMethod != "", []traffic.Action{traffic.Change}},
	} {
		if arg.given && !slices.Contains(arg.actions, a.Action) {
			return fault.New(fault.InvalidArgument, "%s does not go with the action %s", arg.name, a.Action).
				Then("Leave it out, or use the action %s.", arg.actions[0])
		}
	}
	switch {
	case a.Action == traffic.Delay && a.DelayMs == 0:
		return fault.New(fault.InvalidArgument, "the rule has no delay").Then("Give delayMs.")
	case a.Action == traffic.Change && len(a.Headers) == 0 && !hasBody && a.NewURL == nil && a.NewMethod == "":
		return fault.New(fault.InvalidArgument, "the rule changes nothing").Then("Give headers, body, newUrl or newMethod.")
	}
	return nil
}

// body returns the file's bytes, a string's text, or any other JSON as it was written.
func (a RuleArgs) body() ([]byte, error) {
	body, text := []byte(a.Body), ""
	if json.Unmarshal(body, &text) == nil {
		body = []byte(text)
	}
	switch {
	case a.BodyPath == nil:
		return body, nil
	case len(body) > 0:
		return nil, fault.New(fault.InvalidArgument, "body and bodyPath are both given").Then("Give one of them.")
	}
	file, err := a.BodyPath.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, traffic.MaxBodyBytes+1))
}

// contentType guesses from the file's name, the body, or an extension that only a name can tell.
func (a RuleArgs) contentType(body []byte) string {
	if a.BodyPath != nil {
		if byName := mime.TypeByExtension(path.Ext(a.BodyPath.Path())); byName != "" {
			return byName
		}
	}
	switch extension := path.Ext(a.Pattern); {
	case slices.Contains([]string{".js", ".mjs", ".css", ".svg", ".html"}, extension):
		return mime.TypeByExtension(extension)
	case json.Valid(body):
		return "application/json"
	}
	return http.DetectContentType(body)
}

// ApplyTraffic sends a change of the rules to the tabs.
func ApplyTraffic(ctx context.Context, env *call.Env) error {
	confirmed, err := env.Browser.Traffic().Apply(ctx)
	if !confirmed {
		env.Warn("A tab did not confirm the change, as happens under a dialog or a busy script. It applies there once the tab runs again.")
	}
	return err
}

type rulesResult struct {
	Rules      []traffic.RuleStatus `json:"rules"`
	Conditions traffic.Conditions   `json:"conditions,omitzero"`
}

var listNetworkRules = call.Tool[struct{}, rulesResult]{
	Name:     "browser.list_network_rules",
	Summary:  "List the network rules with their hits, and any throttling.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Example:  `{}`,
	Run: func(_ context.Context, env *call.Env, _ struct{}) (rulesResult, error) {
		return rulesResult{env.Browser.Traffic().Rules(), env.Browser.Traffic().Conditions()}, nil
	},
}

type removeRuleArgs struct {
	RuleID string `json:"ruleId" arg:"required" desc:"Or all"`
}

type removedRules struct {
	Removed []traffic.RuleStatus `json:"removed"`
}

var removeNetworkRule = call.Tool[removeRuleArgs, removedRules]{
	Name:     "browser.remove_network_rule",
	Summary:  "Remove a network rule, and release the requests that it is delaying.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Example:  `{"ruleId":"rule-1"}`,
	Run: func(ctx context.Context, env *call.Env, a removeRuleArgs) (removedRules, error) {
		all := strings.EqualFold(a.RuleID, "all")
		removed := env.Browser.Traffic().Remove(func(id string) bool { return all || id == a.RuleID })
		if len(removed) == 0 && !all {
			return removedRules{}, fault.New(fault.NotFound, "there is no rule %.40q", a.RuleID).Then("Call browser_list_network_rules for the ids.")
		}
		return removedRules{append([]traffic.RuleStatus{}, removed...)}, ApplyTraffic(ctx, env)
	},
}

type conditionsArgs struct {
	Preset       string `json:"preset" enum:"none,offline,3g,slow4g,fast4g"`
	Offline      bool   `json:"offline" arg:"hidden"`
	LatencyMs    int    `json:"latencyMs" clamp:"0,600000"`
	DownloadKbps int    `json:"downloadKbps" clamp:"0,10000000"`
	UploadKbps   int    `json:"uploadKbps" clamp:"0,10000000"`
}

type conditionsResult struct {
	Conditions traffic.Conditions `json:"conditions"`
}

var setNetworkConditions = call.Tool[conditionsArgs, conditionsResult]{
	Name:     "browser.set_network_conditions",
	Summary:  "Take all your tabs offline or throttle them. Each call replaces the last; preset none restores the network.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Example:  `{"preset":"slow4g"}`,
	Run: func(ctx context.Context, env *call.Env, a conditionsArgs) (conditionsResult, error) {
		preset := map[string]traffic.Conditions{
			"offline": {Offline: true},
			"3g":      {LatencyMs: 2000, DownloadKbps: 400, UploadKbps: 400},
			"slow4g":  {LatencyMs: 560, DownloadKbps: 1440, UploadKbps: 675},
			"fast4g":  {LatencyMs: 165, DownloadKbps: 8100, UploadKbps: 1350},
		}[a.Preset]
		conditions := traffic.Conditions{
			Offline: a.Offline || preset.Offline, LatencyMs: cmp.Or(a.LatencyMs, preset.LatencyMs),
			DownloadKbps: cmp.Or(a.DownloadKbps, preset.DownloadKbps), UploadKbps: cmp.Or(a.UploadKbps, preset.UploadKbps),
		}
		shaper := env.Browser.Traffic()
		shaper.SetConditions(conditions)
		err := ApplyTraffic(ctx, env)
		if err != nil { // this browser cannot do it
			shaper.SetConditions(traffic.Conditions{})
		}
		return conditionsResult{conditions}, err
	},
}
