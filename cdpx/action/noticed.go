package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

const (
	mostNamedDrawings = 3
	// noticesRoom is the part of a report's budget that is kept for what the outline does not show.
	noticesRoom = 800
)

// What a report says in place of outline.NoChanges when that cannot be known yet.
const (
	nothingYet  = "No change yet. browser_wait_for with settled:true waits for what is pending."
	timerRuns   = "No change yet, but the page has set a timer that skiff did not wait for."
	drawingLine = "> The drawing on %s changed; browser_screenshot shows it."
	formatLine  = "> The format of the selection changed: %s"
	classLine   = "> No text changed, but the class of what was pressed or of a box around it did: %s"
)

// noticed is what a person would notice that no outline shows. It mirrors the result of takeNoticed in noticed.js.
type noticed struct {
	Messages   []string      `json:"messages"` // those that have gone again
	Drawings   []drawing     `json:"drawings"`
	Looks      looks         `json:"looks"`
	Prompts    []cdpx.Prompt `json:"prompts"`
	TimerSet   bool          `json:"timerSet"` // one too long to wait for
	HeardInput bool          `json:"heardInput"`
}

// looks are what was gained and lost, as in "+bold" and "-selected".
type looks struct {
	Formats []string `json:"formats"`
	Classes []string `json:"classes"`
}

type drawing struct {
	Tag   string     `json:"tag"`
	Found read.Found `json:"found"`
}

// reportAll is report, with what the outline does not show.
func (a *Action) reportAll(ctx context.Context) error {
	seen, err := a.watch.takeNoticed(ctx, a.Reader, a.start.prompt != "")
	if err != nil {
		return err
	}
	if len(seen.Messages)+len(seen.Drawings)+len(seen.Looks.Formats) > 0 && a.MaxBytes > 2*noticesRoom {
		a.MaxBytes -= noticesRoom
	}
	before := a.Reader.Baseline
	if err := a.report(ctx); err != nil {
		return err
	}
	if a.MaxBytes > 0 {
		a.outcome.addToReport(outline.Passing(seen.Messages, before, a.Reader.Baseline)...)
		a.outcome.addDrawings(seen.Drawings)
		a.outcome.addLooks(seen.Looks)
	}
	if err := a.checkPrompts(seen); err != nil {
		return err
	}
	switch {
	case a.outcome.Report != outline.NoChanges:
	case a.outcome.Unsettled:
		a.outcome.Report = nothingYet
	case seen.TimerSet:
		a.outcome.Report = timerRuns
	}
	return nil
}

// addLooks says what looks different. A class may mean nothing, so it is named only where "No change" might be false.
func (o *Outcome) addLooks(changed looks) {
	const longestList = 160
	list := func(names []string) string {
		return outline.Quote(outline.Shorten(strings.Join(names, ", "), longestList))
	}
	switch {
	case len(changed.Formats) > 0:
		o.addToReport(fmt.Sprintf(formatLine, list(changed.Formats)))
	case len(changed.Classes) > 0 && o.Report == outline.NoChanges && !o.Unsettled:
		o.addToReport(fmt.Sprintf(classLine, list(changed.Classes)))
	}
}

// addDrawings says which drawings changed. An SVG's words are in the outline, so it is named only if nothing else is.
func (o *Outcome) addDrawings(drawings []drawing) {
	if !o.sawNoChange() {
		drawings = slices.DeleteFunc(drawings, func(d drawing) bool { return d.Tag != "canvas" })
	}
	if len(drawings) == 0 || o.Outline != nil {
		return
	}
	var names []string
	for _, d := range drawings[:min(len(drawings), mostNamedDrawings)] { // the rest need no uid
		names = append(names, fmt.Sprintf("%s %s", d.Tag, d.Found.Doc.Identify(d.Found).UID))
	}
	if more := len(drawings) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	o.addToReport(fmt.Sprintf(drawingLine, strings.Join(names, ", ")))
}
