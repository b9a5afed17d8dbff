// Package bounded keeps the latest items of a list.
package bounded

import "slices"

// Append adds item, in place of the oldest if there are limit already.
func Append[T any](items []T, item T, limit int) []T {
	if len(items) == limit {
		items = slices.Delete(items, 0, 1)
	}
	return append(items, item)
}
