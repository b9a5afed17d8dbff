package call

import (
	"reflect"
	"slices"
	"sync"
)

// keeper holds what tools keep for one client between calls, one value of each type.
type keeper struct {
	mu     sync.Mutex
	values []any // in the order of first use
}

// Kept returns the client's one value of type T, which create makes on first
// use. If it has a method Close(), that runs when the client closes. create must be quick.
func Kept[T any](env *Env, create func() T) T {
	k := &env.client.kept
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, value := range k.values {
		if reflect.TypeOf(value) == reflect.TypeFor[T]() {
			return as[T](value)
		}
	}
	value := create()
	k.values = append(k.values, value)
	return value
}

// Close ends the client's view, then what tools have kept for it, newest first, and then its browsers.
func (c *Client) Close() {
	if c.config.View != nil {
		c.config.View.Close()
	}
	c.kept.mu.Lock()
	values := c.kept.values
	c.kept.values = nil
	c.kept.mu.Unlock()
	for _, value := range slices.Backward(values) {
		if closer, ok := value.(interface{ Close() }); ok {
			closer.Close()
		}
	}
	c.config.Browser.Close()
	c.config.Pool.Close()
}

// Busy reports whether work goes on that a finished call started, such as a recording, or someone is watching.
// A kept value says so through a method Busy() bool. An idle client may be closed.
func (c *Client) Busy() bool {
	c.kept.mu.Lock()
	values := slices.Clone(c.kept.values)
	c.kept.mu.Unlock()
	return c.watched() || slices.ContainsFunc(values, func(value any) bool {
		worker, ok := value.(interface{ Busy() bool })
		return ok && worker.Busy()
	})
}
