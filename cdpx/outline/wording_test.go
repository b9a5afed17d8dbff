package outline

import (
	"testing"
	"unicode/utf8"
)

var gists = map[string]string{
	"Invoice 17": "Invoice 17", "#12 Gate": "#12 Gate", "1041": "1041", "v1.2": "v1.2", "Order 7, Yard, 22": "Order 7, Yard, ",
	"4": "", "20.00": "", "1,200": "", "4 boards": " boards", "Boards: 4": "Boards: ", "Sent 45%": "Sent %", "At 10:32": "At :",
	"3 minutes ago": "", "Edited about an hour ago": "Edited ", "5m": "", "Just now": "", "30 days": " days",
}

func TestGistKeepsWhatNamesARecord(t *testing.T) {
	for text, want := range gists {
		if got := gist(text); got != want {
			t.Errorf("the gist of %q is %q, want %q", text, got, want)
		}
	}
}

func FuzzGist(f *testing.F) {
	for text := range gists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := gist(text); len(got) > len(text) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("the gist of %q is %q", text, got)
		}
	})
}
