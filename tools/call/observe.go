package call

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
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
	observers := withDebugLog(c.config)
	if len(observers) == 0 || spec.inner() {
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
	for _, see := range observers {
		see(record)
	}
}

// withDebugLog adds an observer that logs each call, if the log wants that much.
// Arguments are left out, since one may be a password.
func withDebugLog(c Config) []Observer {
	if !c.Log.Enabled(context.Background(), slog.LevelDebug) {
		return c.Observers
	}
	return append(slices.Clip(c.Observers), func(r Record) {
		attrs := []any{"tool", r.Tool, "took", r.Took.Round(time.Millisecond), "replyBytes", len(r.Reply.JSON) + len(r.Reply.Text)}
		if r.Nested {
			attrs = append(attrs, "nested", true)
		}
		if failure := r.Reply.Err; failure != nil {
			attrs = append(attrs, "code", failure.Code, "error", failure.Message)
		}
		c.Log.Debug("call", attrs...)
	})
}
