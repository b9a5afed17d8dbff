package act

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Dialogs is a family of tools.
var Dialogs = call.NewFamily("Dialogs", HandleDialog, listDialogs)

// dialogsWhere returns the dialogs of all open tabs that pass keep, oldest first.
func dialogsWhere(env *call.Env, keep func(cdpx.Dialog) bool) []cdpx.Dialog {
	var dialogs []cdpx.Dialog
	for _, tab := range env.Browser.Driven() {
		dialogs = append(dialogs, slices.DeleteFunc(tab.Page.Dialogs.All(), func(d cdpx.Dialog) bool { return !keep(d) })...)
	}
	slices.SortStableFunc(dialogs, func(a, b cdpx.Dialog) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return dialogs
}

type listDialogsArgs struct {
	PageID         int  `json:"pageId"`
	IncludeHandled bool `json:"includeHandled"`
}

type listDialogsResult struct {
	Count   int           `json:"count"`
	Dialogs []cdpx.Dialog `json:"dialogs"`
}

var listDialogs = call.Tool[listDialogsArgs, listDialogsResult]{
	Name:    "browser.list_dialogs",
	Summary: "List open alerts, confirms and prompts.",
	Effect:  call.Reads,
	Example: `{"includeHandled":true}`,
	Run: func(_ context.Context, env *call.Env, a listDialogsArgs) (listDialogsResult, error) {
		dialogs := dialogsWhere(env, func(d cdpx.Dialog) bool {
			return (a.PageID == 0 || d.PageID == a.PageID) && (a.IncludeHandled || d.Status == cdpx.Pending)
		})
		return listDialogsResult{len(dialogs), dialogs}, nil
	},
}

// HandleDialogArgs are for HandleDialog.
type HandleDialogArgs struct {
	Action     string  `json:"action" enum:"accept,dismiss" default:"dismiss" arg:"operand"`
	PromptText *string `json:"promptText" arg:"operand"`
	DialogID   string  `json:"dialogId" arg:"rare"`
}

type handleDialogResult struct {
	Status     string           `json:"status"`
	DialogID   string           `json:"dialogId"`
	PageID     int              `json:"pageId"`
	HandledAt  *time.Time       `json:"handledAt"`
	Resolution *cdpx.Resolution `json:"resolution"`
	page.Effects
}

// HandleDialog is browser_handle_dialog.
var HandleDialog = call.Tool[HandleDialogArgs, handleDialogResult]{
	Name:    "browser.handle_dialog",
	Summary: "Answer an alert, confirm or prompt.",
	Effect:  call.ChangesPage,
	Core:    true,
	Example: `{"action":"accept","promptText":"Poetry"}`,
	Run: func(ctx context.Context, env *call.Env, a HandleDialogArgs) (handleDialogResult, error) {
		dialog, err := dialogToHandle(env, a.DialogID)
		if err != nil {
			return handleDialogResult{}, err
		}
		var outcome action.Outcome
		if dialog.Status == cdpx.Pending {
			tab, err := env.Browser.Tab(ctx, dialog.PageID)
			if err != nil {
				return handleDialogResult{}, err
			}
			answer := cdpx.Resolution{Action: a.Action, PromptText: a.PromptText}
			outcome, err = action.HandleDialog(ctx, tab.Reader, dialog.ID, answer, page.Options(env, 0))
			if err != nil {
				return handleDialogResult{}, err
			}
			known := tab.Page.Dialogs.All()
			dialog = known[max(slices.IndexFunc(known, func(d cdpx.Dialog) bool { return d.ID == dialog.ID }), 0)]
		}
		return handleDialogResult{dialog.Status, dialog.ID, dialog.PageID, dialog.HandledAt, dialog.Resolution, page.Report(env, outcome)}, nil
	},
	Note: func(n notebook.Call, a HandleDialogArgs, _ handleDialogResult) {
		step := flowfile.Step{Action: flowfile.Action(a.Action)}
		if step.Action == flowfile.Accept {
			step.Value = a.PromptText
		}
		n.InTab(0, step)
	},
}

// dialogToHandle returns the dialog with that id or, without one, the only dialog that is open.
func dialogToHandle(env *call.Env, id string) (cdpx.Dialog, error) {
	dialogs := dialogsWhere(env, func(d cdpx.Dialog) bool { return d.ID == id || id == "" && d.Status == cdpx.Pending })
	switch {
	case len(dialogs) == 1:
		return dialogs[0], nil
	case id != "":
		return cdpx.Dialog{}, fault.New(fault.NotFound, "there is no dialog %q", id).Then("Call browser_list_dialogs for the ids.")
	case len(dialogs) == 0:
		return cdpx.Dialog{}, fault.New(fault.NotFound, "no JavaScript dialog is open").
			Then("A dialog that the page draws itself is in the outline: click its buttons.")
	}
	ids := make([]string, len(dialogs))
	for i, d := range dialogs {
		ids[i] = d.ID
	}
	return cdpx.Dialog{}, fault.New(fault.Ambiguous, "several dialogs are open: %s", strings.Join(ids, ", ")).
		Then("Pass the dialogId of one; browser_list_dialogs describes them.")
}
