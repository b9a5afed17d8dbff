// Package bounded keeps lists and texts from growing without limit.
package bounded

import (
	"fmt"
	"unicode/utf8"
)

// Append adds item, in place of the oldest if there are limit already. It overwrites
// nothing, so a slice that was handed out earlier stays as it was.
func Append[T any](items []T, item T, limit int) []T {
	return append(items[max(len(items)+1-limit, 0):], item)
}

// Ring holds the newest items of a sequence. It is not safe for concurrent use.
type Ring[T any] struct {
	limit int
	total int
	items []T
}

// NewRing returns a ring of at most limit items. It allocates as it fills.
func NewRing[T any](limit int) *Ring[T] { return &Ring[T]{limit: limit} }

// Push adds item and returns the one that it displaced, if any.
func (r *Ring[T]) Push(item T) (oldest T, displaced bool) {
	slot := r.total % r.limit
	r.total++
	if slot == len(r.items) {
		r.items = append(r.items, item)
		return oldest, false
	}
	oldest, r.items[slot] = r.items[slot], item
	return oldest, true
}

// Total counts every item ever pushed.
func (r *Ring[T]) Total() int { return r.total }

// Dropped counts the items that are no longer held.
func (r *Ring[T]) Dropped() int { return r.total - len(r.items) }

// Since returns, oldest first, the held items that were pushed after Total was n.
func (r *Ring[T]) Since(n int) []T {
	var items []T
	for i := max(n, r.Dropped()); i < r.total; i++ {
		items = append(items, r.items[i%r.limit])
	}
	return items
}

// Names returns the first limit names and then, if there are others, their count in the format rest, such as "%d more".
func Names(names []string, limit int, rest string) []string {
	if len(names) <= limit {
		return names
	}
	return append(names[:limit:limit], fmt.Sprintf(rest, len(names)-limit))
}

const ellipsis = "..."

// Text cuts s to limit characters, the last three being an ellipsis. A cut
// result is a copy, so it does not keep a huge original alive.
func Text(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	end := 0
	for range limit - len(ellipsis) {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return s[:end] + ellipsis
}
