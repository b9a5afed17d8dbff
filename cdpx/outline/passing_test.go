package outline

import (
	"slices"
	"testing"
)

func TestOnlyUnseenWordsPassForAMessage(t *testing.T) {
	page := &Snapshot{Lines: []Line{{Text: `"Saved searches"`}, {Text: `"Step 9 of 9"`}, {Text: `"The gate is [open](ax-3) until the evening"`}}}
	for message, passes := range map[string]bool{
		"Saved":                              true,
		"Не сохранено":                       true,
		"Saved searches\nOr not":             true,
		"Saved searches":                     false,
		"Step 4 of 9":                        false,
		"42%":                                false,
		"Saving…":                            false,
		"The gate is open until the evening": false,
	} {
		if got := Passing([]string{message}, nil, page); (len(got) == 1) != passes {
			t.Errorf("Passing(%q) = %q", message, got)
		}
	}
	got := Passing([]string{"a", "b", "c", "c", "d\n\"e\""}, page, page)
	want := []string{`> Shown and gone again: "b"`, `> Shown and gone again: "c"`, `> Shown and gone again: "d \"e\""`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
