package inspect

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	objectGroup   = "skiff-inspect"
	mostListeners = 8
	// mostAncestors bounds the search for a listener that serves the elements below it.
	mostAncestors = 30
	// component is the name under which react.js returns what rendered an element.
	component = "component"
)

// handler is a function that answers an event.
type handler struct {
	event string // a DOM event, or a React prop
	site  sourcemap.Site
	at    sourcemap.Position
}

// sayListeners gives the element's listeners or, if it has none, those of the nearest ancestor that hears its clicks.
func (in *inspection) sayListeners(ctx context.Context, lineage []int) error {
	defer wire.Post(in.doc.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	lineage = lineage[:min(len(lineage), mostAncestors)]
	nodes, err := in.doc.NativeNodes(ctx, "nodesOf", lineage)
	if err != nil {
		return err
	}
	// All are found before any is mapped, since asking for an onclick attribute is what compiles it.
	heard := make([][]handler, len(nodes)+1)
	for i, node := range nodes {
		if heard[i], err = in.handlersOfNode(ctx, node.Value.ID); err != nil {
			return err
		}
		if i > 0 && slices.ContainsFunc(heard[i], handler.hearsClicks) || i == 0 && slices.ContainsFunc(heard[0], handler.listens) {
			break
		}
	}
	if heard[len(nodes)], err = in.listenersOf(ctx, in.doc.PageDocument); err != nil {
		return err
	}

	for _, rendering := range in.located(ctx, heard[0], func(h handler) bool { return !h.listens() }) {
		in.say("rendered by the component at %s", in.place(rendering.at))
	}
	if own := in.located(ctx, heard[0], handler.listens); len(own) > 0 {
		in.say("listeners: %s", in.handlersText(ctx, own))
		return nil
	}
	for i := 1; i < len(heard); i++ {
		// React's root listens to everything, whether or not a component does.
		above := slices.DeleteFunc(in.located(ctx, heard[i], handler.hearsClicks), func(h handler) bool { return h.at.Package() == "react-dom" })
		if len(above) == 0 {
			continue
		}
		name := "the document"
		if i < len(nodes) {
			name, err = in.name(ctx, lineage[i])
		}
		in.say("no listeners; on %s: %s", name, in.handlersText(ctx, above))
		return err
	}
	in.say("no listeners")
	return nil
}

func (h handler) listens() bool { return h.event != component }

func (h handler) hearsClicks() bool {
	return slices.Contains([]string{"click", "onClick", "submit", "onSubmit"}, h.event)
}

// located returns the wanted handlers with their places in the source.
func (in *inspection) located(ctx context.Context, all []handler, wanted func(handler) bool) (found []handler) {
	for _, h := range all {
		if wanted(h) {
			h.at = in.mapper.Function(ctx, in.doc.Session, h.site)
			found = append(found, h)
		}
	}
	return found
}

func (in *inspection) handlersText(ctx context.Context, handlers []handler) string {
	var parts []string
	for _, h := range handlers {
		part := shortened(ctx, h.event)
		if library := h.at.Package(); library != "" {
			part += " in " + library
		} else if h.at.File != "" {
			part += " " + in.place(h.at)
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if len(parts) > mostListeners {
		parts = append(parts[:mostListeners], "and more")
	}
	return strings.Join(parts, ", ")
}

// handlersOfNode returns what React keeps for a node, and then the node's listeners.
func (in *inspection) handlersOfNode(ctx context.Context, node cdp.BackendNodeID) ([]handler, error) {
	// An object of the page's own world has only the page's listeners.
	resolved, err := cdpx.Ask(ctx, in.doc.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: objectGroup})
	if err != nil {
		return nil, err
	}
	react, err := in.reactHandlers(ctx, resolved.Object.ObjectID)
	if err != nil {
		return nil, err
	}
	native, err := in.listenersOf(ctx, resolved.Object.ObjectID)
	if slices.ContainsFunc(react, func(h handler) bool { return h.event == "onClick" }) {
		// React adds one that does nothing, for Safari's sake.
		if i := slices.IndexFunc(native, func(h handler) bool { return h.event == "click" }); i >= 0 {
			native = slices.Delete(native, i, i+1)
		}
	}
	return append(react, native...), err
}

func (in *inspection) listenersOf(ctx context.Context, object runtime.RemoteObjectID) (found []handler, err error) {
	reply, err := cdpx.Ask(ctx, in.doc.Session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: object})
	for _, l := range reply.Listeners {
		found = append(found, handler{event: l.Type, site: siteAt(l.ScriptID, l.LineNumber, l.ColumnNumber)})
	}
	return found, err
}

func siteAt(script cdp.ScriptID, line, column int64) sourcemap.Site {
	return sourcemap.Site{Script: script, Line: int(line) + 1, Column: int(column) + 1}
}

func (in *inspection) reactHandlers(ctx context.Context, object runtime.RemoteObjectID) (found []handler, err error) {
	kept, err := cdpx.Ask(ctx, in.doc.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: object, FunctionDeclaration: modules.Function(js.Script("own/react.js")), Silent: new(true),
	})
	if err != nil || kept.ExceptionDetails != nil || kept.Result.ObjectID == "" {
		return nil, err
	}
	functions, err := in.membersOf(ctx, kept.Result.ObjectID)
	for _, function := range functions.Result {
		if function.Value == nil || function.Value.ObjectID == "" {
			continue
		}
		site, err := in.siteOf(ctx, function.Value.ObjectID)
		if err != nil {
			return nil, err
		}
		if site.Script != "" || function.Name != component {
			found = append(found, handler{event: function.Name, site: site})
		}
	}
	return found, err
}

// siteOf returns where a function, or the one that it is bound to, starts.
func (in *inspection) siteOf(ctx context.Context, function runtime.RemoteObjectID) (sourcemap.Site, error) {
	members, err := in.membersOf(ctx, function)
	for _, slot := range members.InternalProperties {
		var at struct {
			Script cdp.ScriptID `json:"scriptId"`
			Line   int64        `json:"lineNumber"`
			Column int64        `json:"columnNumber"`
		}
		switch {
		case slot.Name == "[[TargetFunction]]":
			return in.siteOf(ctx, slot.Value.ObjectID)
		case slot.Name == "[[FunctionLocation]]" && json.Unmarshal(slot.Value.Value, &at) == nil:
			return siteAt(at.Script, at.Line, at.Column), nil
		}
	}
	return sourcemap.Site{}, err
}

func (in *inspection) membersOf(ctx context.Context, object runtime.RemoteObjectID) (runtime.GetPropertiesResult, error) {
	return cdpx.Ask(ctx, in.doc.Session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: object, OwnProperties: new(true)})
}
