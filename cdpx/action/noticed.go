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
)

// noticed is what a person would notice that no outline shows. It mirrors the result of takeNoticed in noticed.js.
type noticed struct {
	Messages   []string      `json:"messages"` // those that have gone again
	Drawings   []drawing     `json:"drawings"`
	Prompts    []cdpx.Prompt `json:"prompts"`
	TimerSet   bool          `json:"timerSet"` // one too long to wait for
	HeardInput bool          `json:"heardInput"`
}

type drawing struct {
	Tag   string     `json:"tag"`
	Found read.Found `json:"found"`
}

// reportAll is report, with what the outline does not show.
func (a *Action) reportAll(ctx context.Context) error {
	seen, err := a.takeNoticed(ctx)
	if err != nil {
		return err
	}
	if len(seen.Messages)+len(seen.Drawings) > 0 && a.MaxBytes > 2*noticesRoom {
		a.MaxBytes -= noticesRoom
	}
	before := a.Reader.Baseline
	if err := a.report(ctx); err != nil {
		return err
	}
	if a.MaxBytes > 0 {
		a.addToReport(outline.Passing(seen.Messages, before, a.Reader.Baseline)...)
		a.addDrawings(seen.Drawings)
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

// takeNoticed asks the documents that have something to tell.
func (a *Action) takeNoticed(ctx context.Context) (all noticed, err error) {
	worlds := a.noticing
	if a.start.prompt != "" {
		worlds = a.watching
	}
	for _, w := range worlds {
		if w.IsGone() || a.Page.Loading.State().Leaving() {
			continue
		}
		d, err := a.Reader.DocumentIn(ctx, w.Frame)
		if err != nil {
			return all, w.IgnoreMovedOn(err)
		}
		seen, err := cdpx.RunMasked[noticed](ctx, d, "takeNoticed")
		if err != nil {
			return all, w.IgnoreMovedOn(err)
		}
		for i := range seen.Drawings {
			seen.Drawings[i].Found.Doc = d
		}
		all.Messages = append(all.Messages, seen.Messages...)
		all.Drawings = append(all.Drawings, seen.Drawings...)
		all.Prompts = append(all.Prompts, seen.Prompts...)
		all.TimerSet = all.TimerSet || seen.TimerSet
		all.HeardInput = all.HeardInput || seen.HeardInput
	}
	return all, nil
}

// addDrawings says which drawings changed. An SVG's words are in the outline, so it is named only if nothing else is.
func (a *Action) addDrawings(drawings []drawing) {
	if !a.sawNoChange() {
		drawings = slices.DeleteFunc(drawings, func(d drawing) bool { return d.Tag != "canvas" })
	}
	if len(drawings) == 0 || a.outcome.Outline != nil {
		return
	}
	var names []string
	for _, d := range drawings[:min(len(drawings), mostNamedDrawings)] {
		names = append(names, fmt.Sprintf("%s %s", d.Tag, d.Found.Doc.Identify(d.Found).UID))
	}
	if more := len(drawings) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	a.addToReport(fmt.Sprintf(drawingLine, strings.Join(names, ", ")))
}

// sawNoChange reports whether the report so far tells of nothing.
func (a *Action) sawNoChange() bool {
	return slices.Contains([]string{outline.NoChanges, outline.NoOtherChanges, nothingYet, timerRuns}, a.outcome.Report)
}

func (a *Action) addToReport(lines ...string) {
	if len(lines) == 0 {
		return
	}
	if !a.sawNoChange() {
		lines = slices.Insert(lines, 0, a.outcome.Report)
	}
	a.outcome.Report = strings.Join(lines, "\n")
}
