package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/audits"
	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// issuePrefix begins the rule of each of Chrome's issues.
const issuePrefix = "chrome-"

// cookieDelay is how late Chrome notes a cookie that a script has set: it gathers them for 100 ms, in another process.
const cookieDelay = 300 * time.Millisecond

// advice lists what Chrome notes of pages that work: hints for its autofill, and what skiff's own reading causes.
var advice = []string{
	"FormInputWithNoLabelError", "FormEmptyIdAndNameAttributesForInputError", "FormAutocompleteAttributeEmptyError",
	"FormInputAssignedAutocompleteValueToIdOrNameAttributeError", "FormLabelHasNeitherForNorNestedInputError",
	"FormInputHasWrongButWellIntendedAutocompleteValueError", "NavigationEntryMarkedSkippable",
}

// issueAdded is Audits.issueAdded. Chrome has dozens of kinds of details, and adds more, but they share the names of their fields.
var issueAdded = cdp.Event[issueEvent]{Method: audits.IssueAdded.Method}

type issueEvent struct {
	Issue struct {
		Code    string             `json:"code"`
		Details map[string]details `json:"details"`
	} `json:"issue"`
}

type details struct {
	ErrorType   string   `json:"errorType"`
	Type        string   `json:"type"`
	Reason      string   `json:"reason"`
	SheetReason string   `json:"styleSheetLoadingIssueReason"`
	NodeReason  string   `json:"elementAccessibilityIssueReason"`
	Resolution  string   `json:"resolutionStatus"`
	Directive   string   `json:"violatedDirective"`
	Exclusions  []string `json:"cookieExclusionReasons"`
	Warnings    []string `json:"cookieWarningReasons"`
	CORS        struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
	ReportOnly bool `json:"isReportOnly"`
	IsWarning  bool `json:"isWarning"`

	Cookie struct {
		Name string `json:"name"`
	} `json:"cookie"`
	BlockedURL    string    `json:"blockedURL"`
	InsecureURL   string    `json:"insecureURL"`
	Request       addressed `json:"request"`
	FailedRequest addressed `json:"failedRequestInfo"`

	Source    *audits.SourceCodeLocation `json:"sourceCodeLocation"`
	Location  *audits.SourceCodeLocation `json:"location"`
	Violating cdp.BackendNodeID          `json:"violatingNodeId"`
	Node      cdp.BackendNodeID          `json:"nodeId"`
	Document  cdp.BackendNodeID          `json:"documentNodeId"`
}

type addressed struct {
	URL string `json:"url"`
}

// An issue is one of Chrome's, with where to look for what it names.
type issue struct {
	code      string
	details   details
	session   *wire.Session
	documents []*read.Document // those of that session
}

// chromeIssues returns the issues of the page and its frames, each once.
func chromeIssues(ctx context.Context, r *read.Reader, main *read.Document) ([]breach, error) {
	if err := await.Sleep(ctx, cookieDelay-time.Since(r.Page.Requests.Stopped())); err != nil {
		return nil, err
	}
	var sessions []*wire.Session
	documents := map[*wire.Session][]*read.Document{}
	for _, d := range main.WithFrames() {
		if documents[d.Session] = append(documents[d.Session], d); len(documents[d.Session]) == 1 {
			sessions = append(sessions, d.Session)
		}
	}
	type identity struct {
		rule, problem string
		node          cdp.BackendNodeID
		place         sourcemap.Site
	}
	var breaches []breach
	seen := map[identity]bool{}
	for _, s := range sessions {
		issues, err := replayIssues(ctx, s)
		if err := documents[s][0].IgnoreMovedOn(err); err != nil {
			return nil, err
		}
		for _, i := range issues {
			i.documents = documents[s]
			id := identity{i.rule(), i.problem(ctx), i.node(), i.site()}
			if !seen[id] && !slices.Contains(advice, i.details.ErrorType) {
				seen[id] = true
				breaches = append(breaches, breach{Rule: i.rule(), Impact: i.impact(), issue: &i})
			}
		}
	}
	return breaches, nil
}

// replayIssues returns what one process has noted. Chrome keeps a page's issues, and sends them all before it answers Audits.enable.
func replayIssues(ctx context.Context, s *wire.Session) ([]issue, error) {
	var mu sync.Mutex
	var issues []issue
	stop := wire.On(s, issueAdded, func(e *issueEvent) {
		mu.Lock()
		defer mu.Unlock()
		for _, d := range e.Issue.Details {
			issues = append(issues, issue{code: e.Issue.Code, details: d, session: s})
		}
	})
	_, err := cdpx.Ask(ctx, s, audits.Enable, cdp.Empty{})
	stop()
	wire.Post(s, audits.Disable, cdp.Empty{})
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(issues), err
}

func (i *issue) rule() string {
	return issuePrefix + strings.ReplaceAll(words(strings.TrimSuffix(i.code, "Issue")), " ", "-")
}

// impact is serious for what the browser has blocked.
func (i *issue) impact() string {
	d := i.details
	blocked := d.Directive != "" || d.CORS.Error != "" || d.SheetReason != "" || len(d.Exclusions) > 0 ||
		d.Resolution == "MixedContentBlocked" || i.code == "BlockedByResponseIssue" || d.ErrorType == "ResponseWasBlockedByORB"
	switch {
	case blocked && !d.ReportOnly && !d.IsWarning:
		return "serious"
	case i.code == "DeprecationIssue", i.code == "CookieIssue", i.code == "PerformanceIssue":
		return "minor"
	}
	return "moderate"
}

func (i *issue) problem(ctx context.Context) string {
	d := i.details
	cookieReasons := d.Exclusions
	if len(cookieReasons) == 0 {
		cookieReasons = d.Warnings
	}
	reason := cmp.Or(d.ErrorType, d.Type, d.Reason, d.SheetReason, d.NodeReason, d.Resolution, d.CORS.Error, strings.Join(cookieReasons, ","))
	problem := words(cmp.Or(reason, strings.TrimSuffix(i.code, "Issue")))
	if d.Directive != "" {
		problem = "breaks the policy's " + d.Directive
	}
	subject := cmp.Or(d.Cookie.Name, d.BlockedURL, d.InsecureURL, d.FailedRequest.URL, d.Request.URL)
	if subject == "" {
		return problem
	}
	if mask, ok := cdpx.MaskOf(ctx); ok {
		subject = mask.Text(subject) // before it is shortened
	}
	return problem + ": " + cdpx.ShortAddress(subject)
}

func (i *issue) node() cdp.BackendNodeID {
	return cmp.Or(i.details.Violating, i.details.Node, i.details.Document)
}

func (i *issue) site() sourcemap.Site {
	at := cmp.Or(i.details.Source, i.details.Location)
	if at == nil {
		return sourcemap.Site{}
	}
	return sourcemap.Site{Script: at.ScriptID, URL: at.URL, Line: int(at.LineNumber) + 1, Column: max(int(at.ColumnNumber), 1)}
}

func (i *issue) finding(ctx context.Context, mapper *sourcemap.Mapper) (Finding, error) {
	finding := Finding{Rule: i.rule(), Impact: i.impact(), Message: i.problem(ctx)}
	if site := i.site(); site.URL != "" {
		finding.Source = mapper.Script(ctx, i.session, site).String()
	}
	element, err := i.element(ctx)
	if element.UID != "" {
		finding.UID, finding.Message = element.UID, element.Text+": "+finding.Message
	}
	return finding, err
}

func (i *issue) element(ctx context.Context) (read.Mention, error) {
	if i.node() == 0 {
		return read.Mention{}, nil
	}
	for _, d := range i.documents {
		id, err := d.IDOf(ctx, i.node())
		if err != nil {
			return read.Mention{}, d.IgnoreMovedOn(err)
		}
		if id != 0 {
			return d.Mention(ctx, id)
		}
	}
	return read.Mention{}, nil
}

// words turns "ResponseWasBlockedByORB" into "response was blocked by orb".
func words(name string) string {
	var text strings.Builder
	letters := []rune(name)
	for at, letter := range letters {
		endsWord := at > 0 && !unicode.IsUpper(letters[at-1])
		endsAcronym := at > 0 && at+1 < len(letters) && unicode.IsLower(letters[at+1])
		if unicode.IsUpper(letter) && (endsWord || endsAcronym) {
			text.WriteByte(' ')
		}
		text.WriteRune(unicode.ToLower(letter))
	}
	return text.String()
}
