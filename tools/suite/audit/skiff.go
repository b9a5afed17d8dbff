package audit

import (
	"fmt"

	"github.com/skiff/skiff/tools/flow/report"
)

// stepsBefore is how many steps a dossier shows of those that led to the failure.
const stepsBefore = 3

// Of audits a run of flows.
func Of(r *report.Report) Audit {
	a := Audit{Runner: "skiff", Started: r.StartedAt}
	var noted []Dossier
	for _, flow := range r.Flows {
		d := Dossier{Status: "failed", Name: flow.Name}
		switch flow.Status {
		case report.Passed:
			a.Tally.Passed++
			if notes := notesOf(flow); len(notes) > 0 {
				d.Status = "passed with notes"
				d.add("note", notes...)
				noted = append(noted, d)
			}
			continue
		case report.Failed:
			a.Tally.Failed++
		default:
			a.Tally.NotRun++
			d.Status = "not run"
		}
		d.addFailure(flow)
		a.Dossiers = append(a.Dossiers, d)
	}
	a.Dossiers = append(a.Dossiers, noted...)
	return a
}

func notesOf(flow report.Flow) (notes []string) {
	for _, step := range flow.Steps {
		for _, note := range step.Notes {
			notes = append(notes, fmt.Sprintf("line %d, %s: %s", step.Line, note.Kind, note.Text))
		}
	}
	return notes
}

func (d *Dossier) addFailure(flow report.Flow) {
	f := flow.Failure
	if f == nil {
		d.add("file", flow.File)
		return
	}
	d.add("file", located(flow.File, f.Line))
	held := flow.Steps[:max(len(flow.Steps)-1, 0)]
	for _, step := range held[max(len(held)-stepsBefore, 0):] {
		d.add("after", step.Step)
	}
	d.add("step", f.Step)
	d.add("error", f.Code+": "+f.Message)
	if f.Number == 0 {
		d.add("next", f.Next)
	}
	d.add("candidate", f.Candidates...)
	d.add("url", f.URL)
	d.add("console", f.ConsoleErrors...)
	requests := make([]string, len(f.FailedRequests))
	for i, r := range f.FailedRequests {
		requests[i] = r.String()
	}
	d.add("request", requests...)
	d.add("screenshot", f.Screenshot)
	d.add("missing", f.Missing...)
	d.add("outline", f.Outline)
}

func located(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
