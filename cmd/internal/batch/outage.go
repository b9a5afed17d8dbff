package batch

import (
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
)

// failuresInARow is when a crawl asks whether the whole site is down.
const failuresInARow = 8

// outage tells a site that is down from one with a broken section, so that a crawl does not wait on each page in turn.
type outage struct {
	mu       sync.Mutex
	failures int
	lastGood string
	down     *fault.Error
}

// failure returns what becomes of every further page, or nil while the site is up.
func (o *outage) failure() *fault.Error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.down
}

// note takes in a visit. After too many failures, it has probe ask again for a page that came.
func (o *outage) note(r record.Record, probe func(lastGood string) (record.Record, error)) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case r.OK && r.Error == nil:
		o.failures, o.lastGood = 0, r.URL
	case r.Error != nil && !r.Gone() && (r.Error.Code == fault.Navigation || r.Error.Code == fault.Timeout):
		o.failures++
	}
	if o.failures < failuresInARow || o.down != nil {
		return nil
	}
	o.failures = 0
	again, err := probe(o.lastGood)
	if err == nil && !again.Settled() {
		o.down = fault.New(fault.Navigation, "the site has stopped answering, so the page was not asked for").
			Then("Run the same command once the site is up.")
	}
	return err
}
