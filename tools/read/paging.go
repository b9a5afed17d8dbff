package read

// readAhead is how many items of a list one reading describes, for its later pages.
// Describing them all would make the first page of a huge list take seconds.
const readAhead = 2000

// A stretch is a reading of some neighbouring items of a list.
type stretch[T any] struct {
	found      T
	start, end int // offsets in the whole list
}

func stretchOf[T any](found T, start, items int) stretch[T] {
	return stretch[T]{found, start, start + items}
}

// Reaches reports whether the item at offset was read.
func (s stretch[T]) Reaches(offset int) bool { return offset < s.end }

// bounds returns where a page lies among the items that were read.
func (s stretch[T]) bounds(offset, limit int) (from, to int) {
	return offset - s.start, min(offset+limit, s.end) - s.start
}

// offsetAfter returns where a list of total items goes on, or 0 if it ends here.
func offsetAfter(offset, returned, total int) int {
	if offset+returned < total {
		return offset + returned
	}
	return 0
}
