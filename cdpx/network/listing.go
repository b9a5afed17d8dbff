package network

import "slices"

// Details is Requests with all that is known of each.
func (l *Log) Details(urlPart string) (details []Detail, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.matching(Filter{URLPart: urlPart}) {
		details = append(details, r.Detail)
	}
	return details, l.records.Dropped()
}

// List is Requests for the caller's eyes: TakeUnlisted does not return these again.
func (l *Log) List(filter Filter) (requests []Request, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.matching(filter) {
		requests, r.listed = append(requests, r.summary()), true
	}
	l.missed = 0
	return requests, l.records.Dropped()
}

// TakeUnlisted returns the oldest matching requests that began, were answered or ended since they were last
// listed. It also counts those beyond limit, and the requests that were dropped before any listing.
func (l *Log) TakeUnlisted(filter Filter, limit int) (requests []Request, more, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	requests = []Request{}
	for _, r := range l.matching(filter) {
		switch {
		case r.listed:
		case len(requests) < limit:
			requests, r.listed = append(requests, r.summary()), true
		default:
			more++
		}
	}
	dropped, l.missed = l.missed, 0
	return requests, more, dropped
}

// matching returns the held requests that filter picks. The caller holds the lock.
func (l *Log) matching(filter Filter) (records []*record) {
	for _, r := range l.held() {
		if filter.picks(r) {
			records = append(records, r)
		}
	}
	return records
}

// held returns the latest requests, after any older streams that are still kept for their messages. The caller holds the lock.
func (l *Log) held() []*record {
	older := slices.DeleteFunc(slices.Clone(l.streams), func(r *record) bool { return r.earlier >= l.records.Dropped() })
	slices.SortFunc(older, func(a, b *record) int { return a.earlier - b.earlier })
	return append(older, l.records.Since(0)...)
}
