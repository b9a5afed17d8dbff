package citation

import (
	"strings"
	"time"
)

// Date is a CSL date: a year, then a month and a day as far as they are known.
type Date struct {
	Parts [][]int `json:"date-parts"`
}

// earliestYear keeps out the zero values of programs, such as 0001-01-01.
const earliestYear = 1000

func dateOf(t time.Time, parts int) *Date {
	return &Date{Parts: [][]int{[]int{t.Year(), int(t.Month()), t.Day()}[:parts]}}
}

// firstDate returns the first candidate that can be read, or nil. The day is
// the one written, whatever its time zone.
func firstDate(candidates ...string) *Date {
	for _, text := range candidates {
		if date := parseDate(text); date != nil {
			return date
		}
	}
	return nil
}

func parseDate(text string) *Date {
	if strings.HasPrefix(text, "1970-01-01T00:00:00") {
		return nil
	}
	text = strings.NewReplacer("/", " ", "-", " ", ".", " ", ",", " ", "年", " ", "月", " ", "日", " ").Replace(withoutTime(text))
	words := strings.Fields(text)
	for parts, layouts := range [][]string{
		1: {"2006"},
		2: {"2006 1", "1 2006", "2006 Jan", "Jan 2006", "January 2006"},
		3: {
			"2006 1 2", "20060102", "2006 Jan 2", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006",
			"Mon 2 Jan 2006", "Monday January 2 2006",
		},
	} {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, strings.Join(words, " ")); err == nil && t.Year() >= earliestYear {
				return dateOf(t, parts)
			}
		}
	}
	return parseYearLast(words)
}

// withoutTime cuts text before its time of day.
func withoutTime(text string) string {
	before, _, found := strings.Cut(text, ":")
	if !found {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(before, "0123456789"), "T")
}

// parseYearLast reads 25/03/2024 and 03/25/2024. Of 03/04/2024 only the year is certain.
func parseYearLast(words []string) *Date {
	text := strings.Join(words, " ")
	dayFirst, dayErr := time.Parse("2 1 2006", text)
	monthFirst, monthErr := time.Parse("1 2 2006", text)
	switch {
	case dayErr != nil && monthErr != nil:
		return nil
	case max(dayFirst.Year(), monthFirst.Year()) < earliestYear:
		return nil
	case dayErr != nil:
		return dateOf(monthFirst, 3)
	case monthErr != nil || dayFirst.Equal(monthFirst):
		return dateOf(dayFirst, 3)
	}
	return dateOf(dayFirst, 1)
}
