package network

import "slices"

// Event is a request as it starts or, with a Status, as its response arrives.
type Event struct {
	RequestID, URL, Method, Type string
	Status                       *int
}

// Observe calls see for each request and each response, redirects included,
// until stop is called. see runs under the log's lock, so it must not wait.
func (l *Log) Observe(see func(Event)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.observers = append(l.observers, &see)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.observers = slices.DeleteFunc(l.observers, func(other *func(Event)) bool { return other == &see })
	}
}

// show tells the observers of r, if it is a request in the sense of HTTP. The caller holds the lock.
func (l *Log) show(r *record) {
	if r.Type == WebSocket {
		return
	}
	for _, see := range l.observers {
		(*see)(Event{RequestID: r.ID, URL: r.URL, Method: r.Method, Type: r.Type, Status: r.summary().Status})
	}
}

// Status returns the last status of the request that the browser knows by this id, or nil.
func (l *Log) Status(browserID string) *int {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range slices.Backward(l.records.Since(0)) {
		if r.browserID == browserID {
			return r.summary().Status
		}
	}
	return nil
}
