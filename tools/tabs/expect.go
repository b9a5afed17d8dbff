package tabs

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const (
	// matchLimit bounds one match of a caller's pattern, which may backtrack without end.
	matchLimit      = 250 * time.Millisecond
	longestEventURL = 2000
)

type afterAction struct {
	ToolName string         `json:"toolName" arg:"required"`
	Args     map[string]any `json:"args"`
}

type expectArgs struct {
	EventType string `json:"eventType" arg:"required" enum:"navigation,popup,download,response,request,dialog"`
	Pattern   string `json:"pattern"`
	Regex     bool   `json:"regex"`
	Status    int    `json:"status"`
	Method    string `json:"method"`
	eventTimeout
	SelectPopup bool         `json:"selectPopup"`
	AfterAction *afterAction `json:"afterAction"`
	PageID      int          `json:"pageId" arg:"hidden"`
}

type actionReport struct {
	Executed bool   `json:"executed"`
	ToolName string `json:"toolName,omitempty"`
	FrameID  string `json:"frameId,omitempty"`
}

type navigationFields struct {
	ResponseStatus *int `json:"responseStatus"`
}

type requestFields struct {
	RequestID    string `json:"requestId"`
	Method       string `json:"method"`
	ResourceType string `json:"resourceType"`
	StatusCode   *int   `json:"statusCode,omitempty"`
	OK           *bool  `json:"payloadOk,omitempty"` // so named, since it is news even when it equals ok
}

type expectResult struct {
	Status      string       `json:"status"`
	EventType   string       `json:"eventType"`
	URL         string       `json:"url,omitempty"`
	PageID      int          `json:"pageId,omitzero"`
	AfterAction actionReport `json:"afterAction"`
	*navigationFields
	*requestFields
	*popupFields
	*downloadFields
	page.Effects

	popup *news.Popup
}

var expectEvent = call.Tool[expectArgs, expectResult]{
	Name:    "browser.expect_event",
	Summary: "Listen, run afterAction, await the event.",
	Effect:  call.ChangesPage,
	Example: `{"eventType":"response","pattern":"/api/","afterAction":{"toolName":"browser_click","args":{"uid":"ax-12"}}}`,
	// The timeout starts once there is a tab, which may take a launch.
	Deadline: func(a expectArgs) time.Duration { return call.Milliseconds(a.TimeoutMs) + time.Minute },
	Run:      expect,
}

func expect(ctx context.Context, env *call.Env, a expectArgs) (expectResult, error) {
	waiting, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	fits, err := a.matcher(abort)
	if err != nil {
		return expectResult{}, err
	}
	tool, err := a.AfterAction.tool()
	if err != nil {
		return expectResult{}, err
	}
	find := env.Browser.Tab
	if tool == act.GoTo.Name {
		find = env.Browser.TabToNavigate
	}
	tab, err := find(ctx, a.PageID)
	if err != nil {
		return expectResult{}, err
	}
	waiting, cancel := a.within(waiting, "matching "+a.EventType, a.advice())
	defer cancel()

	listener := tab.Page.Listen(cdpx.EventKind(a.EventType))
	defer listener.Close()
	wanted := news.Wanted{After: env.Browser.News().Mark(), PageID: tab.ID, URL: fits}
	var result expectResult
	awaited := make(chan error, 1)
	go func() { awaited <- a.await(waiting, env.Browser, listener, wanted, &result) }()

	var acted call.Reply
	if tool != "" {
		if acted = env.Call(waiting, a.AfterAction.request(tool, tab.ID)); acted.Err != nil {
			abort(fault.Prefixed("afterAction failed: ", acted.Err))
		}
	}
	err = <-awaited
	if tool != "" {
		page.Relay(env, acted, &result.Effects)
		result.AfterAction = actionReport{true, a.AfterAction.ToolName, acted.FrameID}
		env.SetFrame(acted.FrameID)
	}
	switch {
	case err != nil && acted.Err != nil && errors.Is(waiting.Err(), context.DeadlineExceeded):
		return result, fault.New(fault.Timeout, "%v, and afterAction had not finished: %s", err, acted.Err.Message).
			Then("Take a snapshot to see how far it got, and allow a larger timeoutMs.")
	case err != nil:
		return result, err
	case acted.Err != nil:
		env.Warn("The event came, but afterAction did not finish: %s.", acted.Err.Message)
	}
	if result.popup != nil {
		result.popupFields = new(takePopup(ctx, env, *result.popup, a.SelectPopup, &result.Effects))
	}
	result.Status, result.EventType = "event-matched", a.EventType
	return result, nil
}

func (a expectArgs) advice() string {
	const other = "browser_list_network_requests shows what the tab did."
	if a.AfterAction != nil {
		return "afterAction has run, so do not repeat it blindly. " + other
	}
	return "Only events after the call count, so pass what causes it as afterAction. " + other
}

// await waits for the event, and describes it in result.
func (a expectArgs) await(
	ctx context.Context, client *browser.Client, listener *cdpx.Listener, wanted news.Wanted, result *expectResult,
) error {
	switch a.EventType {
	case "popup":
		p, err := client.News().WaitForPopup(ctx, wanted)
		result.URL, result.PageID, result.popup = p.URL, p.PageID, &p
		return err
	case "download":
		d, err := client.News().WaitForDownload(ctx, wanted)
		result.URL, result.PageID = d.URL, d.PageID
		result.downloadFields = &downloadFields{DownloadID: d.ID, SuggestedFilename: d.SuggestedFilename}
		return err
	}
	event, err := listener.Wait(ctx, func(e cdpx.Event) bool {
		if e.Dialog != nil {
			return wanted.URL(e.Dialog.Message)
		}
		return (a.Status == 0 || e.Status == nil || *e.Status == a.Status) &&
			(a.Method == "" || e.Method == "" || strings.EqualFold(e.Method, a.Method)) && wanted.URL(e.URL)
	})
	result.URL = budget.Label(event.URL, longestEventURL)
	switch d := event.Dialog; {
	case d != nil:
		result.Dialog = page.DialogOf(d)
	case event.RequestID == "":
		result.navigationFields = &navigationFields{event.Status}
	default:
		result.requestFields = &requestFields{
			RequestID: event.RequestID, Method: event.Method, ResourceType: strings.ToLower(event.Type), StatusCode: event.Status,
		}
		if event.Status != nil {
			result.OK = new(*event.Status >= http.StatusOK && *event.Status < http.StatusMultipleChoices)
		}
	}
	return err
}

// matcher compiles the pattern. A match that takes too long calls abort.
func (a expectArgs) matcher(abort func(error)) (func(string) bool, error) {
	if !a.Regex {
		part := strings.ToLower(a.Pattern)
		return func(text string) bool { return strings.Contains(strings.ToLower(text), part) }, nil
	}
	pattern, err := regexp2.Compile(a.Pattern, regexp2.ECMAScript)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "pattern is not a JavaScript regular expression: %.200s", err.Error()).
			Then("Correct it, or leave out regex to match a part of the URL.")
	}
	pattern.MatchTimeout = matchLimit
	return func(text string) bool {
		found, err := pattern.MatchString(text)
		if err != nil {
			abort(fault.New(fault.InvalidArgument, "pattern takes too long to match").Then("Remove its nested repetition."))
		}
		return found
	}, nil
}

// tool returns the dotted name of the action, or "" if there is none.
func (a *afterAction) tool() (string, error) {
	if a == nil {
		return "", nil
	}
	var known []string
	for _, allowed := range []call.Declaration{act.Click, act.Hover, act.Press, act.GoTo, act.Reload, act.Back, act.Forward} {
		spec := allowed.Spec()
		if slices.Contains(append([]string{spec.Name}, spec.Aliases...), strings.Replace(a.ToolName, "browser_", "browser.", 1)) {
			return spec.Name, nil
		}
		known = append(known, spec.PlainName())
	}
	return "", fault.New(fault.Permission, "afterAction cannot be %.60q", a.ToolName).Then("Use one of %s.", strings.Join(known, ", "))
}

// request aims the action at the tab that is listened to, unless it names another.
func (a *afterAction) request(tool string, pageID int) call.Request {
	args := map[string]any{"pageId": pageID}
	if tool == act.Press.Name {
		args["key"] = "Enter"
	}
	maps.Copy(args, a.Args)
	raw, _ := json.Marshal(args) // they came from JSON
	return call.Request{Tool: tool, Args: raw}
}
