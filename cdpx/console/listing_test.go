package console

import (
	"math/rand/v2"
	"testing"
)

func TestEachMessageIsListedOnceOrCountedAsDropped(t *testing.T) {
	random, log := rand.New(rand.NewPCG(1, 2)), NewLog(nil)
	var written, accounted, last int64
	take := func() (more int) {
		messages, more, dropped := log.TakeUnlisted(1 + random.IntN(kept))
		for _, m := range messages {
			if m.Time <= last {
				t.Fatalf("message %d came after %d", m.Time, last)
			}
			last = m.Time
		}
		accounted += int64(len(messages) + dropped)
		return more
	}
	for range 200 {
		for range random.IntN(2 * kept) {
			if written++; random.IntN(10) == 0 {
				log.addError(thrown{Message: &Message{Time: written, Type: TypeException, Text: "Uncaught"}})
			} else {
				log.addLine(Message{Time: written})
			}
		}
		take()
	}
	for more := 1; more > 0; {
		more = take()
	}
	if accounted != written {
		t.Errorf("%d of %d messages are accounted for", accounted, written)
	}
}
