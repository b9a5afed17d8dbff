// Package values reads what a caller wants in a field that takes only one
// spelling: a date, a time, a colour, a number or a yes. It refuses to guess.
package values

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// Bool reads the state wanted of a checkbox or switch.
func Bool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "y", "on", "checked":
		return true, nil
	case "false", "0", "no", "n", "off", "unchecked", "":
		return false, nil
	}
	return false, fault.New(fault.InvalidArgument, "%q is neither true nor false", text).Then("Pass true to check it, or false to uncheck it.")
}

// ForInput returns text in the form that an <input> of that type holds. An empty text clears the field.
func ForInput(inputType, text string) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" && inputType != "range" && inputType != "color" {
		return "", nil
	}
	var value string
	var ok bool
	switch inputType {
	case "date":
		return date(text)
	case "datetime-local":
		return dateAndTime(text)
	case "time":
		value, ok = clock(text)
	case "month":
		value, ok = reformat(text, "2006-01", "2006-1", "2006/1", "1/2006", "1-2006", "1.2006", "January 2006", "Jan 2006")
	case "week":
		value = strings.ToUpper(text)
		ok = regexp.MustCompile(`^\d{4}-W\d\d$`).MatchString(value)
	case "color":
		value, ok = colour(text)
	case "range":
		number, err := strconv.ParseFloat(text, 64)
		value = strconv.FormatFloat(number, 'f', -1, 64)
		ok = err == nil && number-number == 0 // neither infinite nor NaN
	}
	if !ok {
		return "", Refusal(inputType, text)
	}
	return value, nil
}

// Refusal returns the error for text that a field of that type does not take. It names the format.
func Refusal(inputType, text string) error {
	format := map[string]string{
		"date": "YYYY-MM-DD, such as 2031-03-09", "datetime-local": "YYYY-MM-DDTHH:MM, such as 2031-03-09T14:30",
		"time": "HH:MM, such as 14:30", "month": "YYYY-MM, such as 2031-03", "week": "YYYY-Www, such as 2031-W10",
		"color": "#rrggbb, such as #22aa66", "range": "a number, such as 7.5",
	}[inputType]
	return fault.New(fault.InvalidArgument, "%q is not a valid value for a %s field", text, inputType).Then("Write it as %s.", format)
}

// Part returns what layout shows of a date or a time that ForInput gave.
func Part(value, layout string) string {
	part, _ := reformat(value, layout, time.DateOnly, time.TimeOnly, "15:04")
	return part
}

// reformat parses text by the first layout that fits, and writes it in the form of `to`.
func reformat(text, to string, layouts ...string) (string, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed.Format(to), true
		}
	}
	return "", false
}

func date(text string) (string, error) {
	plain := regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b`).ReplaceAllString(text, "$1")
	plain = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b`).ReplaceAllString(plain, "")
	plain = regexp.MustCompile(`(?i)\bsept\b`).ReplaceAllString(plain, "Sep")
	plain = strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune(" ,./-年月日", r) }), " ")
	layouts := []string{
		"2006 1 2", "20060102", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006", "2006 January 2", "2006 Jan 2",
	}
	if value, ok := reformat(plain, time.DateOnly, layouts...); ok {
		return value, nil
	}
	dayFirst, dayFirstFits := reformat(plain, time.DateOnly, "2 1 2006")
	monthFirst, monthFirstFits := reformat(plain, time.DateOnly, "1 2 2006")
	switch {
	case dayFirstFits && monthFirstFits && dayFirst != monthFirst:
		return "", fault.New(fault.InvalidArgument, "the date %q is ambiguous: it could be %s or %s", text, dayFirst, monthFirst).
			Then("Write it as YYYY-MM-DD.")
	case dayFirstFits:
		return dayFirst, nil
	case monthFirstFits:
		return monthFirst, nil
	}
	return "", Refusal("date", text)
}

func clock(text string) (string, bool) {
	plain := strings.NewReplacer(" ", "", ".M.", "M").Replace(strings.ToUpper(text))
	if value, ok := reformat(plain, "15:04", "15:04", "3:04PM", "3PM"); ok {
		return value, true
	}
	return reformat(plain, "15:04:05.999", "15:04:05", "3:04:05PM")
}

func dateAndTime(text string) (string, error) {
	parts := regexp.MustCompile(`(?i)^(.+?)(?:T|,? at |,? )(\d{1,2}(?::[\d:.]+)? ?(?:[ap]\.?m\.?)?)$`).FindStringSubmatch(text)
	if parts == nil {
		return "", Refusal("datetime-local", text)
	}
	hour, ok := clock(parts[2])
	if !ok {
		return "", Refusal("datetime-local", text)
	}
	day, err := date(parts[1])
	if err != nil {
		return "", err
	}
	// The field drops seconds that are zero.
	if len(hour) == len("15:04:05") {
		hour = strings.TrimSuffix(hour, ":00")
	}
	return day + "T" + hour, nil
}

func colour(text string) (string, bool) {
	digits := strings.ToLower(strings.TrimPrefix(text, "#"))
	if len(digits) == 3 {
		digits = fmt.Sprintf("%[1]c%[1]c%[2]c%[2]c%[3]c%[3]c", digits[0], digits[1], digits[2])
	}
	return "#" + digits, len(digits) == 6 && strings.Trim(digits, "0123456789abcdef") == ""
}
