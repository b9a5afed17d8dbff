package flow

import (
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/recorder"
)

func TestRecordingFolds(t *testing.T) {
	var r Recording
	add := func(kind recorder.Kind, tab int, url string) {
		r.Add(recorder.Event{Kind: kind, Tab: tab, URL: url, From: "about:blank"})
	}
	strike := func(keys string) {
		for key := range strings.FieldsSeq(keys) {
			r.Add(recorder.Event{Kind: recorder.Press, Tab: 1, Key: key})
		}
	}
	// A session's tab replaces the first, under the same id.
	add(recorder.TabOpened, 1, "")
	add(recorder.TabOpened, 1, "")
	add(recorder.TabClosed, 1, "")
	if r.open != 1 {
		t.Fatalf("%d tabs count as open", r.open)
	}
	add(recorder.Visit, 1, "https://shop.example/")
	strike("g i Enter h u n Backspace t e r 2 Enter")
	add(recorder.TabOpened, 2, "")
	add(recorder.Visit, 2, "https://shop.example/help")

	draft := r.Notebook().Draft("", func(text string) string { return text })
	var got []string
	for _, step := range draft.Steps {
		got = append(got, step.String())
	}
	if want := []string{"goto /", "press g", "press i", "press Enter", "press Enter", "open /help"}; !slices.Equal(got, want) {
		t.Errorf("the steps are %q, want %q", got, want)
	}
	if want := []string{"after step 4: text typed outside any field"}; !slices.Equal(draft.Gaps, want) {
		t.Errorf("the gaps are %q, want %q", draft.Gaps, want)
	}
}
