package network

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// Filter picks requests. The zero value picks all.
type Filter struct {
	URLPart    string // in any letter case, as the next three are
	Status     string // such as 404, 4xx or failed
	Method     string
	Type       string
	Pattern    *regexp.Regexp
	Since      int64 // epoch milliseconds
	SkipStatic bool  // leave out the files of a page, unless they failed
}

const anyFailure = "failed"

// types are the browser's kinds of request.
var types = []string{
	"document", "script", "stylesheet", "image", "font", "media", "fetch", "xhr", "websocket", "eventsource",
	"manifest", "texttrack", "prefetch", "preflight", "ping", "other",
}

// Check refuses a status or a type that no request could have, since an empty list would pass for an answer.
func (f Filter) Check() error {
	status := strings.ToLower(f.Status)
	code, _ := strconv.Atoi(strings.Replace(status, "xx", "00", 1))
	if status != "" && status != anyFailure && (len(status) != 3 || code < 100) {
		return fault.New(fault.InvalidArgument, "%.40q is no status", f.Status).
			Then(`Pass a code such as 404, a class such as "4xx", or "failed".`)
	}
	if f.Type != "" && !slices.Contains(types, strings.ToLower(f.Type)) {
		return fault.New(fault.InvalidArgument, "%.40q is no type of request", f.Type).Then("Choose from %s.", strings.Join(types, ", "))
	}
	return nil
}

func (f Filter) picks(r *record) bool {
	isStatic := r.unasked || slices.Contains([]string{"Image", "Script", "Stylesheet", "Font", "Media", "Manifest"}, r.Type)
	if r.Time < f.Since || f.SkipStatic && isStatic && !r.isTrouble() {
		return false
	}
	if !r.hasStatus(strings.ToLower(f.Status)) || !r.hasType(strings.ToLower(f.Type)) {
		return false
	}
	if f.Method != "" && !strings.EqualFold(f.Method, r.Method) {
		return false
	}
	return strings.Contains(strings.ToLower(r.URL), strings.ToLower(f.URLPart)) && (f.Pattern == nil || f.Pattern.MatchString(r.URL))
}

func (r *record) hasStatus(status string) bool {
	switch status {
	case "":
		return true
	case anyFailure:
		return r.WentWrong()
	}
	return r.Response != nil && strings.HasPrefix(strconv.Itoa(r.Response.Status), strings.TrimSuffix(status, "xx"))
}

func (r *record) hasType(name string) bool {
	switch name {
	case "":
		return true
	case "fetch", "xhr": // a caller cannot know which of the two a page uses
		return r.Type == "Fetch" || r.Type == "XHR"
	case "eventsource":
		return r.isEventStream()
	}
	return strings.EqualFold(r.Type, name)
}
