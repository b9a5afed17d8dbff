package traffic

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/http/httpguts"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

const (
	maxPatternBytes = 2000
	maxHeaderBytes  = 64 << 10
	// MaxBodyBytes bounds the body of one rule.
	MaxBodyBytes = 8 << 20
)

// Action is what a rule does to a request.
type Action string

// The actions. Each waits out the rule's Delay first.
const (
	Block  Action = "block"
	Mock   Action = "mock"
	Delay  Action = "delay"
	Change Action = "change"
)

// Rule says what to do with the requests that match it.
type Rule struct {
	Pattern string // see compile
	Method  string // any if empty
	Times   int    // without limit if 0
	Action  Action
	Delay   time.Duration

	Failure   network.ErrorReason // of Block
	Status    int                 // of Mock
	Headers   map[string]string   // of Mock's response or Change's request; an empty value removes one
	Body      []byte              // likewise
	URL       string              // of Change
	NewMethod string              // of Change

	// Scripts says where the rule may put code into a page.
	Scripts security.ScriptGate
}

// RuleStatus is a rule in force, and what it has done.
type RuleStatus struct {
	ID      string `json:"ruleId"`
	Action  Action `json:"action"`
	Pattern string `json:"pattern"`
	Method  string `json:"method,omitempty"`
	Times   int    `json:"times,omitzero"`
	Hits    int    `json:"hits"`
	Failed  int    `json:"failed,omitzero"` // hits that it could not serve, so that the request failed
	Reason  string `json:"lastFailure,omitempty"`
}

// installed is a rule in a Shaper, whose lock guards status.
type installed struct {
	Rule
	matcher *regexp.Regexp
	removed chan struct{}
	status  RuleStatus
}

func (r *installed) spent() bool { return r.Times > 0 && r.status.Hits >= r.Times }

func (r *installed) matches(method, address string) bool {
	return !r.spent() && (r.Method == "" || strings.EqualFold(r.Method, method)) && r.matcher.MatchString(address)
}

// compile reads a pattern. Plain text matches anywhere in a URL. With a *, which stands
// for any text, the match must reach the end of the URL or of its path, so *.js misses a.json.
func compile(pattern string) (*regexp.Regexp, error) {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	if strings.Contains(pattern, "*") {
		expression += `(?:\?|$)`
	}
	return regexp.Compile(expression)
}

// wildcard returns a pattern of the Fetch domain that covers whatever pattern matches.
func wildcard(pattern string) string {
	return "*" + strings.NewReplacer(`\`, `\\`, "?", `\?`).Replace(strings.Trim(pattern, "*")) + "*"
}

func (r Rule) check(policy *security.Policy) error {
	switch {
	case r.Pattern == "" || len(r.Pattern) > maxPatternBytes:
		return fault.New(fault.InvalidArgument, "a pattern must have from 1 to %d bytes", maxPatternBytes).
			Then("Give a part of the URL, such as /api/ or *.png.")
	case strings.ContainsFunc(r.Pattern, func(c rune) bool { return c <= ' ' || c > '~' || c == '#' }):
		return fault.New(fault.InvalidArgument,
			"the pattern can never match: a request's URL has no fragment, spaces or characters outside ASCII").
			Then("Spell it as browser_list_network_requests does, with %%20 for a space.")
	case len(r.Body) > MaxBodyBytes:
		return fault.New(fault.InvalidArgument, "the body is over %d MiB", MaxBodyBytes>>20).Then("Give a smaller one.")
	case r.Action == Mock && (r.Status < http.StatusOK || r.Status > 599):
		return fault.New(fault.InvalidArgument, "%d is not the status of a response", r.Status).Then("Give one from 200 to 599.")
	}
	for _, method := range []string{r.Method, r.NewMethod} {
		if method != "" && !httpguts.ValidHeaderFieldName(method) {
			return fault.New(fault.InvalidArgument, "%.40q is not an HTTP method", method).Then("Give one such as POST.")
		}
	}
	if err := CheckHeaders(r.Headers); err != nil {
		return err
	}
	if r.mocksScript() && !r.Scripts.Enabled {
		return fault.New(fault.Permission, "a mocked script is code that runs in the page, and that is switched off").
			Then("Block the script, or ask the user to start skiff with --allow-evaluate.")
	}
	if to := r.destination(); r.URL != "" || strings.Contains(to, "://") {
		return checkDestination(policy, to)
	}
	return nil
}

// CheckHeaders refuses a caller's headers if HTTP cannot carry them.
func CheckHeaders(headers map[string]string) error {
	size := 0
	for name, value := range headers {
		size += len(name) + len(value)
		if size > maxHeaderBytes || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.New(fault.InvalidArgument, "the header %.40q cannot be sent", name).
				Then("Use a plain name and a value on one line, and at most %d KiB of headers.", maxHeaderBytes>>10)
		}
	}
	return nil
}

// destination returns where the rule sends a request, if anywhere. A redirect's may be relative.
func (r Rule) destination() string {
	if r.Action == Mock && r.Status/100 == 3 {
		return header(r.Headers, "Location")
	}
	return r.URL
}

func checkDestination(policy *security.Policy, address string) error {
	if strings.HasPrefix(address, "/") { // a path, with another URL in its query
		return nil
	}
	address, err := policy.URL(address)
	if err == nil && !strings.HasPrefix(address, "http") {
		return fault.New(fault.Permission, "a rule can send a request only to an http or https URL").
			Then("To answer with a file, mock the request with bodyPath.")
	}
	return err
}

// mocksScript reports whether the response has one of JavaScript's many content types.
func (r Rule) mocksScript() bool {
	contentType := strings.ToLower(header(r.Headers, "Content-Type"))
	return r.Action == Mock && len(r.Body) > 0 && strings.Contains(contentType, "script") && !strings.Contains(contentType, "postscript")
}

// header returns a header's value, whatever the case of its name.
func header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
