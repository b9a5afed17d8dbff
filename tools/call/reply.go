package call

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/secrets"
)

const (
	timestampLayout = "2006-01-02T15:04:05.000Z"
	// LongestURL bounds what every reply repeats. A page can make its own address megabytes long.
	LongestURL = 2000
	// innerCeiling bounds the reply of a tool in InnerSet.
	innerCeiling = 16 << 20
)

// Reply is the answer to one call, within the client's ceiling.
type Reply struct {
	JSON   string // block 1: the envelope and the tool's fields
	Text   string // block 2, if any
	Images []Image
	Err    *fault.Error // nil if the call succeeded

	// The rest is for callers in this process, who then need not parse JSON.
	PageID       int      `json:"-"` // of the active tab, or 0
	URL, FrameID string   `json:"-"`
	Warnings     []string `json:"-"`
	result       any
	mask         *secrets.Mask
}

// envelope opens every reply. Its last five fields describe the active tab, and are null without one.
type envelope struct {
	OK            bool         `json:"ok"`
	RequestID     string       `json:"requestId"`
	Timestamp     string       `json:"timestamp"`
	PageID        *int         `json:"pageId"`
	URL           *string      `json:"url"`
	Title         *string      `json:"title"`
	DOMVersion    *string      `json:"domVersion"`
	ActiveFrameID *string      `json:"activeFrameId"`
	Error         *fault.Error `json:"error,omitempty"`
}

// reply builds the answer. spec is nil if the tool is unknown.
func (e *Env) reply(spec *Spec, args arguments, result any, err error) Reply {
	var own budget.Object
	if err == nil {
		own, err = resultFields(result, e.Settings.Compat)
	}
	out := e.output()
	head := e.envelope(out.frameID, err)
	fields, _ := budget.ObjectOf(head) // plain strings and numbers always encode

	if head.OK && e.Tab != nil && args.numbers[pageIDParam] > 0 && own.Get("pageId") == nil {
		// The envelope describes the active tab, which may not be the one that was read.
		own.Set("pageId", e.Tab.ID)
		if own.Get("url") == nil {
			own.Set("url", e.Page.Info().URL)
		}
	}
	var url string
	if e.Tab != nil && json.Unmarshal(own.Get("url"), &url) == nil && url == e.Page.Info().URL {
		own.Set("url", budget.Label(url, LongestURL))
	}
	fields = merge(fields, own)
	if !e.nested { // news is told once, so it waits for the reply that the model sees
		news := e.Browser.News().Take()
		told, _ := budget.ObjectOf(news)
		fields = merge(fields, told)
		if hint := e.hintOnArrival(spec, head); hint != "" {
			fields.Set("hint", hint)
		}
		out.warnings = slices.Concat(e.Browser.TakeWarnings(), out.warnings, adviceOn(news.Downloads))
	}
	warnings := slices.Concat(args.warnings, out.warnings)
	addWarnings(&fields, warnings)

	origin := budget.Origin{Offset: max(int(args.numbers[offsetParam]), 0)}
	if spec != nil {
		origin.Takes, origin.Paged = names(spec.Params()), spec.paged
	}
	whole := budget.Reply{Fields: fields, Text: out.text}
	mask := e.mask()
	head.Error = maskReply(mask, &whole, head.Error)
	ceiling := e.Capture().Ceiling
	if spec.inner() {
		ceiling = innerCeiling
	}
	fitted := budget.Fit(whole, ceiling, origin)
	reply := Reply{
		JSON: string(fitted.Fields.JSON()), Text: fitted.Text, Images: out.images, Err: head.Error, mask: mask,
		PageID: budget.Or(head.PageID, 0), URL: mask.Text(budget.Or(head.URL, "")), FrameID: budget.Or(head.ActiveFrameID, ""),
	}
	for _, warning := range warnings {
		reply.Warnings = append(reply.Warnings, mask.Text(warning))
	}
	if head.OK {
		reply.result = result
	}
	if head.OK && out.reading != nil {
		e.client.readings.replied(out.reading, fitted.Fields)
	}
	return reply
}

func (e *Env) envelope(frameID string, err error) envelope {
	head := envelope{
		OK:        err == nil,
		RequestID: strconv.FormatInt(e.client.requests.Add(1), 10),
		Timestamp: time.Now().UTC().Format(timestampLayout),
	}
	if err != nil {
		head.Error = fault.From(err)
	}
	if tab := e.Browser.Active(); tab != nil {
		info := tab.Page.Info()
		e.Browser.Typed().LearnAddress(info.URL) // a link or a person may have led there
		info.URL = budget.Label(info.URL, LongestURL)
		head.PageID, head.URL, head.Title, head.DOMVersion = &tab.ID, &info.URL, &info.Title, &info.DOMVersion
		head.ActiveFrameID = new(cmp.Or(frameID, "main"))
	}
	return head
}

// resultFields encodes a tool's result, keeping its echoes only under compat.
func resultFields(result any, compat bool) (budget.Object, error) {
	value := reflect.Indirect(reflect.ValueOf(result))
	if !value.IsValid() {
		return nil, nil
	}
	fields, err := budget.ObjectOf(result)
	if err != nil || compat || value.Kind() != reflect.Struct {
		return fields, err
	}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Tag.Get("reply") == "echo" {
			fields.Delete(jsonName(field))
		}
	}
	return fields, nil
}

// merge appends more to fields. A name that is taken gets the prefix "payload",
// unless its value is the same too.
func merge(fields, more budget.Object) budget.Object {
	for _, field := range more {
		switch taken := fields.Get(field.Name); {
		case bytes.Equal(taken, field.Value):
			continue
		case taken != nil:
			field.Name = "payload" + strings.ToUpper(field.Name[:1]) + field.Name[1:]
		}
		fields = append(fields, field)
	}
	return fields
}

// addWarnings adds to any warnings that the tool's result already holds.
func addWarnings(fields *budget.Object, warnings []string) {
	if len(warnings) == 0 {
		return
	}
	var own []string
	_ = json.Unmarshal(fields.Get("warnings"), &own) // absent from most results
	fields.Set("warnings", append(own, warnings...))
}

// LongestTitle bounds a tab's title in a list.
const LongestTitle = 300

// Refusal is the reply to a call that a transport turned away before any client took it.
func Refusal(err error) Reply {
	head := envelope{RequestID: "0", Timestamp: time.Now().UTC().Format(timestampLayout), Error: fault.From(err)}
	fields, _ := budget.ObjectOf(head) // plain strings always encode
	return Reply{JSON: string(fields.JSON()), Err: head.Error}
}
