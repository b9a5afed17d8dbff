package e2e

import (
	"sync"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnAnswerNeverReachesTheNextDialog(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	ask := s.Goto(site.Page(`<button onclick="confirm('Save?'); report('erased', confirm('Erase all?'))">Go</button>`)).Find("Go", "button")
	first := harness.Field[struct {
		ID string `json:"dialogId"`
	}](s.Click(ask), "dialog")
	var answers sync.WaitGroup
	for range 8 {
		answers.Go(func() {
			reply, err := s.Try(t.Context(), "browser_handle_dialog", harness.Args{"dialogId": first.ID, "action": "accept"})
			if err != nil || !reply.OK {
				t.Errorf("%v: %v", reply, err)
			}
		})
	}
	answers.Wait()
	harness.Eventually(t, "the second question", func() bool { return harness.Field[int](s.MustCall("browser_list_dialogs", nil), "count") == 1 })
	s.MustCall("browser_handle_dialog", harness.Args{"action": "dismiss"})
	site.Expect("erased", "false")
}

func TestAPromptAcceptedWithoutTextGivesItsDefault(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<button onclick="report('name', prompt('Name?', 'Untitled'))">Rename</button>`))
	s.Click(page.Find("Rename", "button"))
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	site.Expect("name", "Untitled")
}
