package spill

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
)

const (
	keySize     = 8
	bucketSlots = 32
)

// Map takes values of a fixed size, with exported fields. The zero value is empty. It is safe for concurrent use.
//
// Its file is a hash table of buckets, which doubles when one is full.
type Map[K ~uint64, V comparable] struct {
	mu     sync.Mutex
	recent map[K]V // these overrule the file

	scratch
	seed    maphash.Seed
	buckets int
	bucket  bucket // the one at hand
}

// A bucket is the number of its slots that are used, in a byte, and then the slots: each a key and a value.
type bucket []byte

func (b bucket) slot(n int) []byte {
	size := len(b) / bucketSlots
	return b[1+n*size:][:size]
}

// find returns the number of the key's slot, or else of the first that is free.
func (b bucket) find(key uint64) (n int, found bool) {
	for n = range int(b[0]) {
		if binary.NativeEndian.Uint64(b.slot(n)) == key {
			return n, true
		}
	}
	return int(b[0]), false
}

// Get returns the zero value for a key that has none.
func (m *Map[K, V]) Get(key K) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, found := m.recent[key]
	if found || m.buckets == 0 {
		return value
	}
	m.load(uint64(key))
	if n, found := m.bucket.find(uint64(key)); found {
		_, err := binary.Decode(m.bucket.slot(n)[keySize:], binary.NativeEndian, &value)
		m.fail(err)
	}
	m.remember(key, value) // a menu's links are asked for on every page
	return value
}

// Put sets the value of a key.
func (m *Map[K, V]) Put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.remember(key, value)
}

// Err returns the file's first error.
func (m *Map[K, V]) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

func (m *Map[K, V]) remember(key K, value V) {
	if m.recent == nil {
		m.recent = map[K]V{}
	}
	if m.recent[key] = value; len(m.recent) < inMemory {
		return
	}
	if m.buckets == 0 {
		m.seed, m.buckets, m.bucket = maphash.MakeSeed(), 1, make(bucket, 1+bucketSlots*(keySize+binary.Size(value)))
		m.write(m.bucket, 0)
	}
	for key, value := range m.recent {
		m.store(uint64(key), value)
	}
	clear(m.recent)
}

func (m *Map[K, V]) numberOf(key uint64) int {
	return int(maphash.Comparable(m.seed, key) & uint64(m.buckets-1))
}

// load reads the bucket of a key, and returns where it is.
func (m *Map[K, V]) load(key uint64) (at int) {
	at = m.numberOf(key) * len(m.bucket)
	m.read(m.bucket, at)
	return at
}

func (m *Map[K, V]) store(key uint64, value V) {
	at := m.load(key)
	n, found := m.bucket.find(key)
	switch {
	case !found && value == *new(V):
		return
	case n == bucketSlots:
		m.double()
		m.store(key, value)
		return
	case !found:
		m.bucket[0]++
	}
	binary.NativeEndian.PutUint64(m.bucket.slot(n), key)
	_, err := binary.Encode(m.bucket.slot(n)[keySize:], binary.NativeEndian, value)
	m.fail(err)
	m.write(m.bucket, at)
}

// double parts each bucket between its own place and a new one.
func (m *Map[K, V]) double() {
	size, half := len(m.bucket), m.buckets
	m.buckets *= 2
	parts := [2]bucket{make(bucket, size), make(bucket, size)}
	for number := range half {
		m.read(m.bucket, number*size)
		parts[0][0], parts[1][0] = 0, 0
		for n := range int(m.bucket[0]) {
			slot := m.bucket.slot(n)
			part := parts[m.numberOf(binary.NativeEndian.Uint64(slot))/half]
			copy(part.slot(int(part[0])), slot)
			part[0]++
		}
		m.write(parts[0], number*size)
		m.write(parts[1], (number+half)*size)
	}
}
