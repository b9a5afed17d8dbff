package batch

import "testing"

func TestProgressFitsItsTerminal(t *testing.T) {
	for columns, want := range map[int]string{
		80: "[============            ] 1 done of 2",
		21: "[===   ] 1 done of 2",
		16: "1 done of 2",
		7:  "1 done",
	} {
		if got := withBar("1 done of 2", 1, 2, columns); got != want {
			t.Errorf("in %d columns: got %q, want %q", columns, got, want)
		}
	}
}
