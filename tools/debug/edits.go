package debug

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

type editSourceArgs struct {
	Source string  `json:"source" arg:"required" alias:"url,script" desc:"Id, address or part of one"`
	Old    string  `json:"old" arg:"required" alias:"oldString" desc:"Must occur once"`
	New    *string `json:"new" arg:"required" alias:"newString"`
	call.OnTab
}

type editSourceResult struct {
	Status         string `json:"status"`
	SurvivesReload bool   `json:"survivesReload"`
}

var editSource = call.Tool[editSourceArgs, editSourceResult]{
	Name:     "debugger.edit_source",
	Summary:  "Replace text in a stylesheet or script, in the browser only. The reply says whether that needs a reload.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"source":"shop.css","old":"color: red","new":"color: teal"}`,
	Run: func(ctx context.Context, env *call.Env, a editSourceArgs) (result editSourceResult, err error) {
		if a.Old == "" || a.Old == *a.New {
			return result, fault.New(fault.InvalidArgument, "old must be some text, and differ from new").Then("Copy old from debugger_read_source.")
		}
		d := env.Page.Debugger
		file, err := d.Find(ctx, a.Source, env.Mask)
		if err != nil {
			return result, err
		}
		edit, err := d.Draft(ctx, file, a.Old, *a.New, env.Mask)
		if err != nil {
			return result, err
		}
		patch := traffic.Patch{URL: edit.Source.File, Type: network.ResourceTypeStylesheet, Old: a.Old, New: *a.New}
		result = editSourceResult{"applied", strings.HasPrefix(patch.URL, "http")}
		if edit.Source.Kind == debugger.Script {
			if result.Status = "needs-reload"; !result.SurvivesReload {
				return result, fault.New(fault.Unsupported, "a script can be changed only as it arrives over HTTP, and this one did not").
					Then("Edit the script that made it, or its file.")
			}
			if err := vetScriptEdit(ctx, env, edit, &patch); err != nil {
				return result, err
			}
			env.Text("The page still runs the old code. Call browser_reload to load the edited script.")
		}
		if result.SurvivesReload {
			if err := env.Browser.AddPatch(patch); err != nil {
				return result, err
			}
			if err := ApplyTraffic(ctx, env); err != nil {
				return result, err
			}
		}
		return result, d.Apply(ctx, edit)
	},
}

// vetScriptEdit holds an edit to the evaluate switch and to JavaScript's syntax, and completes its patch.
func vetScriptEdit(ctx context.Context, env *call.Env, edit debugger.Edit, patch *traffic.Patch) (err error) {
	if patch.Scripts, err = debugGate(env, "Edit the file itself and reload"); err != nil {
		return err
	}
	for _, origin := range []string{edit.Source.Origin(), patch.URL} {
		if err := patch.Scripts.Check(origin); err != nil {
			return err
		}
	}
	if patch.Type = network.ResourceTypeScript; edit.Source.Inline {
		patch.Type, patch.Within = network.ResourceTypeDocument, edit.Before
		env.Warn("The browser takes a page whose HTML was edited for a public one, and may block its requests to other local origins.")
	}
	checked, err := edit.CheckSyntax(ctx)
	if !checked {
		env.Warn("The syntax was not checked. A mistake shows as a page error after the reload.")
	}
	return err
}

type revertEditsResult struct {
	Reverted int `json:"reverted"`
}

var revertEdits = call.Tool[struct{}, revertEditsResult]{
	Name:     "debugger.revert_edits",
	Summary:  "Drop every edit of a script or stylesheet, from the next load on.",
	Effect:   call.Steers,
	Toolsets: []string{"debug"},
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, _ struct{}) (revertEditsResult, error) {
		for _, tab := range env.Browser.Driven() {
			tab.Page.Debugger.ForgetEdits()
		}
		env.Text("A page keeps the edits that it has until browser_reload.")
		reverted := env.Browser.Traffic().RemovePatches()
		return revertEditsResult{reverted}, ApplyTraffic(ctx, env)
	},
}
