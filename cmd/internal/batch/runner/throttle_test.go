package runner

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// seconds returns when pages were asked for, in order.
func (w *web) seconds() (all []float64) {
	for _, seconds := range w.asked {
		all = append(all, seconds...)
	}
	slices.Sort(all)
	return all
}

func TestThePaceFollowsAHostThatSlowsDown(t *testing.T) {
	var mu sync.Mutex
	served := 0
	w := web{converting: 10 * time.Millisecond, answer: func(string, int) (Page, error) {
		mu.Lock()
		served++
		delay := 10 * time.Millisecond
		if served > 4 {
			delay = time.Second
		}
		mu.Unlock()
		time.Sleep(delay)
		return status(200, "")
	}}
	_ = w.run(t, Job{Throttle: true}, pages("http://a", 10)...)
	w.expect(t, "http://a", 0, 0, 0.01, 0.01, 0.02, 0.02, 1.02, 1.02, 2.02, 2.02)
}

func TestABusyHostIsLeftAloneAndThenEasedBack(t *testing.T) {
	for _, code := range []int{429, 503} {
		w := web{answer: func(url string, try int) (Page, error) {
			if time.Sleep(time.Millisecond); try == 1 && strings.HasSuffix(url, "/0") {
				return status(code, "")
			}
			time.Sleep(time.Millisecond)
			return status(200, "")
		}}
		_ = w.run(t, Job{Throttle: true, Retries: 2}, pages("http://a", 200)...)
		at := w.seconds()
		after := slices.IndexFunc(at, func(second float64) bool { return second >= 1 })
		if after < 0 || after > 4 || at[after+1]-at[after] < 0.05 || at[200]-at[190] > 0.02 || !w.records["http://a/0"].OK {
			t.Errorf("after a %d, pages were asked for at %v", code, at)
		}
	}
}
