package action

import (
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// Outcome is what followed an action.
type Outcome struct {
	Report    string           // what changed, or the outline of a new document
	Outline   *outline.Excerpt // if it is that
	Preview   *read.Preview    // if the outline's later pages are still to come
	Omitted   []fault.Omission // from that outline
	Hit       string           // the element acted on, if the call did not name it by its uid
	Frame     string           // the frame acted in
	Unsettled bool             // what the action started was still going on
	Pending   []string         // what that was
	Rebound   bool             // the uid's node had been replaced by its like
	Dialog    *cdpx.Dialog
	Pause     *debugger.Pause
	PausedTab int           // which may be another that shares the process
	Content   *read.Content // of a new page, if it is short enough to be a wall
	Failed    []network.Request
	Errors    []console.Message
	Notes     []string
	From      string         // the tab's address before the action
	Targets   []place.Target // the elements that it was aimed at, in the order in which it found them
}

// Interrupted reports whether a dialog or a pause cut the action short.
func (o *Outcome) Interrupted() bool { return o.Dialog != nil || o.Pause != nil }

// leavePending records what is still going on, if anything is.
func (o *Outcome) leavePending(work []string) { o.Unsettled, o.Pending = len(work) > 0, work }

// sawNoChange reports whether the report so far tells of nothing.
func (o *Outcome) sawNoChange() bool {
	return slices.Contains([]string{outline.NoChanges, outline.NoOtherChanges, nothingYet, timerRuns}, o.Report)
}

func (o *Outcome) addToReport(lines ...string) {
	if len(lines) == 0 {
		return
	}
	if !o.sawNoChange() {
		lines = slices.Insert(lines, 0, o.Report)
	}
	o.Report = strings.Join(lines, "\n")
}
