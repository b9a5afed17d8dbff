// Package runner takes a list of URLs through a Fetcher: politely, with bounded
// retries, and without letting one host hold up the rest.
package runner

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/security"
)

// Job is one URL and how to fetch it. It travels to workers as JSON.
type Job struct {
	URL string `json:"url"`

	Format    string `json:"format,omitempty"`
	FullPage  bool   `json:"fullPage,omitempty"`
	Selector  string `json:"selector,omitempty"`
	Fields    string `json:"fields,omitempty"`
	Media     bool   `json:"media,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`
	Render    string `json:"render,omitempty"`
	Links     bool   `json:"links,omitempty"`
	Run       string `json:"run,omitempty"`   // a name that no other run has
	Since     string `json:"since,omitempty"` // the version that the run has

	Rate           float64 `json:"rate"`               // pages a second for each host; 0 is no limit
	Throttle       bool    `json:"throttle,omitempty"` // follow the host's response time
	Retries        int     `json:"retries"`
	IgnoreRobots   bool    `json:"ignoreRobots,omitempty"`
	PoliteLoopback bool    `json:"politeLoopback,omitempty"`
}

// WantsRecords reports whether the job is for records, not text.
func (j Job) WantsRecords() bool { return j.Selector != "" || j.Fields != "" }

// Page is the outcome of one try.
type Page struct {
	record.Record
	RetryAfter string // the header
}

// A Fetcher loads pages. It is safe for concurrent use.
type Fetcher interface {
	// Fetch returns an error only if no page at all can be fetched, as when
	// there is no browser. A page's own failure is in its record.
	// It may call answered once the host has done its part, with the time that it took.
	Fetch(ctx context.Context, job Job, answered func(took time.Duration)) (Page, error)
}

// site is a URL in the parts that politeness needs.
type site struct {
	origin, path string
	host         string // what a rate is counted by
	loopback     bool
}

func siteOf(address string) site {
	origin, rest, _ := security.SplitURL(address) // a list holds only web addresses
	rest, _, _ = strings.Cut(rest, "#")
	s := site{origin: origin.String(), host: origin.Host, path: "/" + strings.TrimPrefix(rest, "/")}
	// Browsers take paths, such as /100%, that net/url refuses.
	if parsed, err := url.Parse(s.origin + s.path); err == nil {
		s.path = parsed.ResolveReference(parsed).RequestURI()
	}
	if s.loopback = security.IsLoopback(s.host); s.loopback {
		s.host = origin.Domain() + ":" + origin.Port // each port is a server of its own
	}
	return s
}

func (j Job) interval() time.Duration {
	if j.Rate <= 0 {
		return 0
	}
	return time.Duration(float64(time.Second) / max(j.Rate, MinRate))
}
