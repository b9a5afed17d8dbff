package spill

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Queue takes values with exported fields. The zero value is empty. It is not safe for concurrent use.
type Queue[T any] struct {
	head, tail []T
	length     int

	// Between those two, there are runs of values in the file.
	scratch
	runs       []int // their sizes
	start, end int
}

// Len returns how many values wait.
func (q *Queue[T]) Len() int { return q.length }

// Err returns the file's first error.
func (q *Queue[T]) Err() error { return q.err }

// Push adds a value at the end.
func (q *Queue[T]) Push(value T) {
	q.length++
	if q.tail = append(q.tail, value); len(q.tail) < inMemory {
		return
	}
	run, err := json.Marshal(q.tail, jsontext.AllowInvalidUTF8(true))
	q.fail(err)
	q.write(run, q.end)
	q.tail, q.runs, q.end = nil, append(q.runs, len(run)), q.end+len(run)
}

// First returns the value that has waited longest, if there is one.
func (q *Queue[T]) First() (value T, found bool) {
	switch {
	case len(q.head) > 0:
	case len(q.runs) > 0:
		run := make([]byte, q.runs[0])
		q.read(run, q.start)
		q.head, q.runs, q.start = nil, q.runs[1:], q.start+len(run)
		q.fail(json.Unmarshal(run, &q.head))
	default:
		q.head, q.tail = q.tail, nil
	}
	if len(q.head) == 0 {
		return value, false
	}
	return q.head[0], true
}

// Drop removes the value that First has found.
func (q *Queue[T]) Drop() { q.head, q.length = q.head[1:], q.length-1 }
