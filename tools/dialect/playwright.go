// Package dialect takes calls that were written for Playwright MCP, and turns them into skiff's own.
package dialect

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
)

// Playwright returns the default tools of Playwright MCP, and two that its earlier releases had.
// Decoding itself takes target, ref, element, doubleClick and accept, on any tool.
func Playwright() []call.Foreign {
	return []call.Foreign{
		{Name: "browser_click", Tool: "browser.click"},
		{Name: "browser_close", Tool: "browser.close"},
		{Name: "browser_console_messages", Tool: "browser.list_console_messages", Translate: saving(consoleMessages)},
		{Name: "browser_drag", Tool: "browser.drag", Translate: drag},
		{Name: "browser_drop", Tool: "browser.set_input_files", Translate: via(drop)},
		{Name: "browser_emulate_media", Tool: "browser.resize", Translate: emulateMedia},
		{Name: "browser_evaluate", Tool: "browser.evaluate", Translate: saving(evaluate)},
		{Name: "browser_file_upload", Tool: "browser.set_input_files", Translate: fileUpload},
		{Name: "browser_fill_form", Tool: "browser.fill_form", Translate: fillForm},
		{Name: "browser_find", Tool: "browser.take_snapshot", Translate: saving(find)},
		{Name: "browser_handle_dialog", Tool: "browser.handle_dialog"},
		{Name: "browser_hover", Tool: "browser.hover"},
		{Name: "browser_navigate", Tool: "browser.goto"},
		{Name: "browser_navigate_back", Tool: "browser.back"},
		{Name: "browser_navigate_forward", Tool: "browser.forward"},
		{Name: "browser_network_request", Tool: "browser.get_network_request", Translate: saving(networkRequest)},
		{Name: "browser_network_requests", Tool: "browser.list_network_requests", Translate: saving(networkRequests)},
		{Name: "browser_press_key", Tool: "browser.press"},
		{Name: "browser_resize", Tool: "browser.resize"},
		{Name: "browser_run_code", Tool: "browser.execute", Translate: runCode},
		{Name: "browser_run_code_unsafe", Tool: "browser.execute", Translate: runCode},
		{Name: "browser_select_option", Tool: "browser.select_option"},
		{Name: "browser_snapshot", Tool: "browser.snapshot", Translate: saving(snapshot)},
		{Name: "browser_tabs", Tool: "browser.list_pages", Translate: tabAction},
		{Name: "browser_take_screenshot", Tool: "browser.screenshot", Translate: takeScreenshot},
		{Name: "browser_type", Tool: "browser.type", Translate: typeText},
		{Name: "browser_wait_for", Tool: "browser.wait_for", Translate: waitFor},
	}
}

type translator = func(*call.Translation) error

func via(tool call.Declaration) translator {
	return func(t *call.Translation) error {
		t.Via = tool
		return nil
	}
}

// takeFlag removes a boolean argument, and returns its value.
func takeFlag(t *call.Translation, name string) (bool, error) {
	text := cmp.Or(t.Take(name), "false")
	flag, err := strconv.ParseBool(text)
	if err != nil {
		return false, fault.New(fault.InvalidArgument, "%s must be true or false, not %.40q", name, text).Then("Correct the call.")
	}
	return flag, nil
}

func consoleMessages(t *call.Translation) error {
	all, err := takeFlag(t, "all")
	onlyErrors, onlyErr := takeFlag(t, "onlyErrors") // of earlier releases
	level := "info"
	if onlyErrors {
		level = "error"
	}
	t.Set("thisPage", !all)
	t.Set("level", cmp.Or(t.Take("level"), level))
	return cmp.Or(err, onlyErr)
}

func networkRequests(t *call.Translation) error {
	t.Rename("includeStatic", "static") // of earlier releases
	all, err := takeFlag(t, "all")
	static, staticErr := takeFlag(t, "static")
	t.Set("thisPage", !all)
	t.Set("skipStatic", !static)
	t.Rename("filter", "regex")
	return cmp.Or(err, staticErr)
}

// networkRequest gives the headers and what was sent, whichever part is asked for.
func networkRequest(t *call.Translation) error {
	if t.Has("index") {
		t.Set("requestId", "net-"+strings.TrimPrefix(t.Take("index"), "net-"))
	}
	switch part := t.Take("part"); {
	case part == "response-body" && t.Has("filename"):
		t.Set("saveBodyPath", takeFilename(t))
	case part == "response-body", part == "":
		t.Set("includeBody", true)
	}
	return nil
}

func drag(t *call.Translation) error {
	for _, end := range []struct{ prefix, uid, selector string }{{"start", "uid", "selector"}, {"end", "toUid", "toSelector"}} {
		t.Take(end.prefix + "Element")
		t.Rename(end.prefix+"Ref", end.uid)
		var target string
		if json.Unmarshal(t.Args[end.prefix+"Target"], &target) == nil && !call.IsUID(target) {
			t.Rename(end.prefix+"Target", end.selector)
		} else {
			t.Rename(end.prefix+"Target", end.uid)
		}
	}
	return nil
}

// emulateMedia is the one place where null is more than an argument left out.
func emulateMedia(t *call.Translation) error {
	for name, value := range t.Args {
		if string(value) == "null" {
			t.Set(name, "system")
		}
	}
	return nil
}

func evaluate(t *call.Translation) error {
	t.Rename("function", "expression")
	return nil
}

func fileUpload(t *call.Translation) error {
	if !t.Has("paths", "files") {
		t.Set("paths", []string{})
	}
	return nil
}

// fillForm drops each field's type, which the page knows better, and its name, unless nothing else names the field.
func fillForm(t *call.Translation) error {
	var fields []map[string]json.RawMessage
	if json.Unmarshal(t.Args["fields"], &fields) != nil {
		return nil // decoding takes more forms, and explains the rest
	}
	for _, members := range fields {
		field := call.Translation{Args: members}
		if !field.Has("target", "ref", "uid", "selector", "label") {
			field.Rename("name", "label")
		}
		field.Take("name")
		field.Take("type")
	}
	t.Set("fields", fields)
	return nil
}

func find(t *call.Translation) error {
	if t.Has("text") == t.Has("regex") {
		return fault.New(fault.InvalidArgument, "the call needs either text or regex").Then("Pass one of them.")
	}
	if t.Has("regex") {
		t.Set("regex", withoutSlashes(t.Take("regex")))
	}
	t.Rename("text", "query")
	t.Rename("maxResults", "maxMatches")
	t.Set("format", "outline")
	return nil
}

// withoutSlashes turns JavaScript's /text/i into Go's (?i:text), and leaves any other pattern as it is.
func withoutSlashes(pattern string) string {
	end := strings.LastIndexByte(pattern, '/')
	if pattern[0] != '/' || end < 2 || strings.Trim(pattern[end+1:], "gimsu") != "" {
		return pattern
	}
	return "(?" + strings.NewReplacer("g", "", "u", "").Replace(pattern[end+1:]) + ":" + pattern[1:end] + ")"
}

// snapshot leaves a call to the tool of the same name unless it asks for what only the outline has.
func snapshot(t *call.Translation) error {
	if t.Has("target", "ref", "depth", "boxes", "filename") {
		t.Tool = "browser.take_snapshot"
		t.Rename("depth", "maxDepth")
		t.Set("format", "outline")
	}
	return nil
}

func takeScreenshot(t *call.Translation) error {
	if t.Has("filename") {
		t.Set("path", takeFilename(t))
	}
	t.Take("filename")
	if !t.Has("fullPage") {
		t.Set("fullPage", false)
	}
	return nil
}

// typeText replaces the value, as Playwright MCP does unless it is to type slowly. A call with uid or selector is skiff's own.
func typeText(t *call.Translation) error {
	slowly, err := takeFlag(t, "slowly")
	if t.Has("target", "ref") && !slowly && !t.Has("clear") {
		t.Tool = "browser.fill"
	}
	return err
}

func waitFor(t *call.Translation) error {
	if t.Has("time") {
		text := t.Take("time")
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil || seconds < 0 || math.IsNaN(seconds) || math.IsInf(seconds, 0) {
			return fault.New(fault.InvalidArgument, "time must be a number of seconds, not %.40q", text).Then("Pass one such as 1.5.")
		}
		if !t.Has("text", "textGone", "uid", "selector", "target", "ref", "settled") {
			t.Via = act.Wait
			t.Set("ms", seconds*1000)
		} else if seconds > 0 {
			t.Set("timeoutMs", seconds*1000)
		}
	}
	switch {
	case t.Has("text") && t.Has("textGone"):
		t.Via = waitForEither
	case t.Has("textGone"):
		t.Rename("textGone", "text")
		t.Set("state", "hidden")
	case t.Via != nil:
		t.Take("text")
		t.Take("textGone")
	}
	return nil
}
