package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"time"
)

// JSON returns the report as an indented document.
func (r *Report) JSON() ([]byte, error) {
	data, err := json.MarshalIndent(r, "", "  ")
	return append(data, '\n'), err
}

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value int    `xml:"value,attr"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

// JUnit returns the report as one test suite, with a case for each flow.
func (r *Report) JUnit() ([]byte, error) {
	suite := junitSuite{
		Name: "skiff", Tests: len(r.Flows), Failures: r.Count(Failed), Errors: r.Count(Errored), Time: seconds(r.DurationMs),
		Timestamp: strings.TrimSuffix(r.StartedAt.UTC().Format(time.RFC3339), "Z"), Properties: []junitProperty{{Format, Version}},
	}
	for _, flow := range r.Flows {
		one := junitCase{Name: flow.Name, ClassName: flow.File, Time: seconds(flow.DurationMs), Output: strings.Join(flow.Notes(), "\n")}
		if f := flow.Failure; f != nil {
			problem := &junitProblem{f.Code, f.Message, strings.TrimSpace(strings.Join(flow.Account(), "\n") + "\n\n" + f.Outline)}
			if flow.Status == Failed {
				one.Failure = problem
			} else {
				one.Error = problem
			}
			if f.Screenshot != "" { // the form in which Jenkins and GitLab pick up a file
				one.Output = strings.TrimSpace(one.Output + "\n[[ATTACHMENT|" + f.Screenshot + "]]")
			}
		}
		suite.Cases = append(suite.Cases, one)
	}
	data, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

// Notes returns a line for each note on the flow's steps.
func (f Flow) Notes() (lines []string) {
	for _, step := range f.Steps {
		for _, note := range step.Notes {
			lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", f.File, step.Line, note.Kind, note.Text))
		}
	}
	return lines
}

// Account returns the flow's failure as lines for a person, all but its outline.
func (f Flow) Account() (lines []string) {
	failure := f.Failure
	if failure == nil {
		return nil
	}
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				lines = append(lines, label+text)
			}
		}
	}
	if failure.Number > 0 {
		add("", fmt.Sprintf("%s:%d: %s", f.File, failure.Line, failure.Step), failure.Code+": "+failure.Message)
	} else {
		add(f.File+": ", failure.Message)
	}
	if add("candidate: ", failure.Candidates...); len(failure.Candidates) == 0 {
		add("", failure.Next)
	}
	add("at: ", failure.URL)
	add("console: ", failure.ConsoleErrors...)
	for _, r := range failure.FailedRequests {
		add("request: ", r.String())
	}
	add("screenshot: ", failure.Screenshot)
	add("missing ", failure.Missing...)
	return lines
}
