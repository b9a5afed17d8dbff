package notebook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/tools/flow/flowfile"
)

func unmasked(text string) string { return text }

func TestTabsAreCountedAsAReplayWill(t *testing.T) {
	n, reload := New(), flowfile.Step{Action: flowfile.Reload}
	n.Note(Where{Tab: 3, From: "https://shop.example/a", Open: []int{3, 5}}, reload)
	n.Note(Where{Tab: 5, Open: []int{3, 5, 7}}, reload)
	n.Note(Where{Tab: 8, Open: []int{3, 5, 7, 8}}, reload)
	n.Note(Where{Tab: 9}, flowfile.Step{Action: flowfile.Open, URL: blankPage})
	n.Note(Where{Tab: 9}, flowfile.Step{Action: flowfile.Goto, URL: "https://help.example/"})
	n.Note(Where{Tab: 9}, flowfile.Step{Action: flowfile.Close})
	n.Note(Where{Tab: 3}, reload)
	draft := n.Draft("", unmasked)
	if got := fmt.Sprint(draft.Steps, draft.Gaps); got != "[goto /a reload switch 3 reload open https://help.example/ close 4 switch 1 reload] "+
		"[after step 2: reload in a tab that was open before the flow began]" {
		t.Error(got)
	}
}

func TestNoCredentialIsWritten(t *testing.T) {
	n, here, field := New(), Where{Tab: 1}, &flowfile.Locator{Label: "Code"}
	if first, same, other := n.KeyFor("Password", "typed-1"), n.KeyFor("Again", "typed-1"), n.KeyFor("密码", "typed-2"); first != same || other == first {
		t.Errorf("the keys are %s, %s and %s", first, same, other)
	}
	for _, address := range []string{"https://shop.example/", "https://ada:typed-3@shop.example/", "https://shop.example/?token=typed-4", "https://shop.example/bound-1"} {
		n.Note(here, flowfile.Step{Action: flowfile.Goto, URL: address})
	}
	for _, value := range []string{"typed-1", "bound-1", "my bound-1"} {
		n.Note(here, flowfile.Step{Action: flowfile.Fill, Target: field, Value: &value})
	}
	n.Note(here, flowfile.Step{Action: flowfile.Accept, Value: new("typed-2")})
	draft := n.Draft("", strings.NewReplacer("bound-1", "<secret:TOKEN>").Replace)
	data, err := flowfile.Marshal(&draft.Flow)
	if all := fmt.Sprint(string(data), draft.Gaps); err != nil || strings.Contains(all, "typed-") || strings.Contains(all, "bound-") ||
		fmt.Sprint(SecretKeys(&draft.Flow)) != "[PASSWORD TOKEN]" || len(draft.Gaps) != 5 {
		t.Error(all, err)
	}
}

func TestNotingIsBounded(t *testing.T) {
	n := New()
	for range flowfile.MaxSteps + 100 {
		n.Note(Where{Tab: 1}, flowfile.Step{Action: flowfile.Reload})
	}
	for i := range 100 {
		n.Skip(fmt.Sprint("action ", i))
	}
	if draft := n.Draft("", unmasked); len(draft.Steps) != flowfile.MaxSteps || len(draft.Gaps) != mostGaps+1 || !strings.Contains(draft.Gaps[0], "100 times") {
		t.Error(len(draft.Steps), draft.Gaps)
	}
}
