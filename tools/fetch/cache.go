package fetch

import (
	"slices"
	"sync"
)

const (
	cachedDocuments = 16
	cachedBytes     = 16 << 20
)

// Cache keeps the documents that were read last, so that an offset counts in the
// same text as the page before it. The zero value is empty, and safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	entries []cached // oldest first
}

// Key is all that decides a document's text.
type Key struct {
	URL, Session string
	Query        string
	Format       Format
	FullPage     bool // keep what is beside an article
}

type cached struct {
	key      Key
	document *Document
}

// Get returns the document under key, or nil.
func (c *Cache) Get(key Key) *Document {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		if entry.key == key {
			return entry.document
		}
	}
	return nil
}

// Put keeps document, however large, at the cost of the oldest.
func (c *Cache) Put(key Key, document *Document) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(slices.DeleteFunc(c.entries, func(e cached) bool { return e.key == key }), cached{key, document})
	size := 0
	for _, entry := range c.entries {
		size += len(entry.document.Text)
	}
	for len(c.entries) > cachedDocuments || size > cachedBytes && len(c.entries) > 1 {
		size -= len(c.entries[0].document.Text)
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

// Forget drops what is under key.
func (c *Cache) Forget(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e cached) bool { return e.key == key })
}
