package spill

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

type value struct {
	Number int32
	Odd    bool
}

func TestAMapAndAQueueActAsThoseInMemory(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	var (
		m      Map[uint64, value]
		q      Queue[value]
		values = map[uint64]value{}
		queued []value
	)
	random := rand.New(rand.NewPCG(1, 2))
	const steps = 16 * inMemory
	for step := range steps {
		key, v := random.Uint64N(5*inMemory), value{random.Int32N(9), step%2 == 1}
		if got := m.Get(key); got != values[key] || len(m.recent) > inMemory {
			t.Fatalf("at step %d, key %d has %v, want %v", step, key, got, values[key])
		}
		m.Put(key, v)
		values[key] = v
		if pushes := random.IntN(steps) > step; pushes {
			q.Push(v)
			queued = append(queued, v)
		} else if first, found := q.First(); found != (len(queued) > 0) || found && first != queued[0] || q.Len() != len(queued) {
			t.Fatalf("at step %d, the first of %d is %v", step, q.Len(), first)
		} else if found {
			q.Drop()
			queued = queued[1:]
		}
	}
	m.Close()
	q.Close()
	if left, _ := os.ReadDir(dir); m.Err() != nil || q.Err() != nil || m.file == nil || q.file == nil || len(left) > 0 {
		t.Errorf("the errors are %v and %v, and the folder has %v", m.Err(), q.Err(), left)
	}
}

func TestAFileThatFailsIsReported(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "missing"))
	}
	var m Map[uint64, bool]
	var q Queue[int]
	for n := range inMemory {
		m.Put(uint64(n), true)
		q.Push(n)
	}
	if _, found := q.First(); found || m.Get(1) || m.Err() == nil || q.Err() == nil {
		t.Errorf("the errors are %v and %v", m.Err(), q.Err())
	}
}
