package tools

import (
	"regexp"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/values"
	"github.com/skiff/skiff/extract/sites"
)

// spread returns what each field of the question takes of text, and AM or PM if text settles which.
func (q *answering) spread(text string) (parts []string, half string, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return make([]string, len(q.Inputs)), "", nil
	case q.Has(sites.Seconds):
		parts, err = q.spreadDuration(text)
		return parts, "", err
	}
	inputType, layout := "datetime-local", "2006-01-02T15:04"
	if q.Type == sites.Time {
		inputType, layout = "time", "15:04"
	} else if !q.Has(sites.Hour) {
		inputType, layout = "date", time.DateOnly
	}
	plain, err := values.ForInput(inputType, text)
	if err != nil {
		return nil, "", err
	}
	moment, err := time.Parse(layout, plain)
	if err != nil {
		return nil, "", values.Refusal(inputType, text) // it has seconds
	}
	layouts := map[sites.Part]string{
		sites.WholeDate: time.DateOnly, sites.Year: "2006", sites.Month: "01", sites.Day: "02", sites.Hour: "15", sites.Minute: "04",
	}
	if q.ListUID != "" {
		layouts[sites.Hour] = "03"
		if regexp.MustCompile(`(?i)[ap]\.?m\.?$`).MatchString(text) || moment.Hour() == 0 || moment.Hour() > 12 {
			half = moment.Format("PM")
		} else {
			q.env.Warn("This clock has AM and PM, and stays at %s. To choose, write the time like 9:30 PM.", strings.Join(q.Chosen(), ""))
		}
	}
	for _, input := range q.Inputs {
		parts = append(parts, moment.Format(layouts[input.Part]))
	}
	return parts, half, nil
}

func (q *answering) spreadDuration(text string) ([]string, error) {
	if !regexp.MustCompile(`^\d+(:[0-5]\d){1,2}$`).MatchString(text) {
		return nil, fault.New(fault.InvalidArgument, "the question %q takes a duration, and %q is none", q.Title, text).
			Then("Write it like 01:30:00.")
	}
	return strings.Split(text+":00", ":")[:3], nil
}
