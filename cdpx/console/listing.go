package console

import (
	"cmp"
	"slices"
)

// List is Messages for the caller's eyes: TakeUnlisted does not return these again.
func (l *Log) List() (messages []Message, dropped int) {
	messages, dropped = l.Messages()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(messages) > 0 {
		l.listed = max(l.listed, messages[len(messages)-1].order+1)
	}
	return messages, dropped
}

// TakeUnlisted returns the oldest messages that came after the last listing. It also
// counts those beyond limit, and those that were dropped before any listing.
func (l *Log) TakeUnlisted(limit int) (messages []Message, more, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.lines.Since(0)
	for _, t := range l.errors.Since(0) {
		held = append(held, *t.Message)
	}
	held = slices.DeleteFunc(held, func(m Message) bool { return m.order < l.listed })
	slices.SortFunc(held, func(a, b Message) int { return cmp.Compare(a.order, b.order) })
	end := l.lines.Total() + l.errors.Total()
	if more = max(0, len(held)-limit); more > 0 {
		held, end = held[:limit], held[limit].order
	}
	dropped, l.listed = end-l.listed-len(held), end
	revoked := func(m Message) bool { return m.Type == TypeException && m.Text == "" }
	return append([]Message{}, l.dated(slices.DeleteFunc(held, revoked))...), more, dropped
}
