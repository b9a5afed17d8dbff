package call

import (
	"encoding/json"
	"time"
)

// Record is a finished call, with its secrets masked.
type Record struct {
	Tool   string          // the plain name, or the name given if no tool has it
	Args   json.RawMessage // as given; empty if that was not JSON
	Reply  Reply
	Nested bool // another tool made the call
	Env    *Env // through which an observer reaches the client's browser, and what is kept for it
	Began  time.Time
	Took   time.Duration
}

// An Observer sees each finished call of a client before its caller does, so it
// must be quick. Calls on different tabs reach it concurrently.
type Observer func(Record)

func (c *Client) observe(request Request, spec *Spec, record Record) {
	if len(c.config.Observers) == 0 || spec.inner() {
		return
	}
	mask := c.mask()
	record.Tool, record.Took = mask.Text(request.Tool), time.Since(record.Began)
	if spec != nil {
		record.Tool = spec.PlainName()
	}
	if json.Valid(request.Args) {
		record.Args = mask.JSON(request.Args)
	}
	for _, see := range c.config.Observers {
		see(record)
	}
}
