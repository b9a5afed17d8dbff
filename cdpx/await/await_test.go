package await

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"
)

func TestEveryWaiterSeesItsChange(t *testing.T) {
	const steps = 200
	var m Monitor
	var waiters sync.WaitGroup
	reached := 0
	for step := range steps {
		waiters.Go(func() {
			if err := m.Await(t.Context(), func() bool { return reached == step }); err != nil {
				t.Error(err)
			}
			m.Change(func() { reached++ })
		})
	}
	if waiters.Wait(); reached != steps {
		t.Errorf("%d of %d steps were reached", reached, steps)
	}
}

func TestAWaitEndsWithTheCause(t *testing.T) {
	cause := errors.New("the tab closed")
	ended, end := context.WithCancelCause(t.Context())
	end(cause)
	never := func() bool { return false }
	for name, err := range map[string]error{
		"the caller's context": new(Monitor).Await(ended, never),
		"the monitor's life":   (&Monitor{Life: ended}).Await(t.Context(), never),
		"a sleep":              Sleep(ended, time.Hour),
	} {
		if !errors.Is(err, cause) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := (&Monitor{Life: ended}).Await(ended, func() bool { return true }); err != nil {
		t.Errorf("what already holds needs no wait, but got %v", err)
	}
}
