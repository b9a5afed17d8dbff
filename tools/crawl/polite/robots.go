package polite

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
)

// Agent is the name that skiff answers to in a robots.txt.
const Agent = "skiff"

const (
	robotsPath     = "/robots.txt"
	maxRobotsBytes = 500 << 10 // RFC 9309
	maxCrawlDelay  = time.Minute
	maxOrigins     = 1024 // whose rules are kept
	robotsTries    = 3
	robotsPatience = 15 * time.Second
	keepRules      = time.Hour
	keepFailure    = time.Minute
)

// Robots reads each origin's robots.txt once, and answers from it.
type Robots struct {
	Get Get

	loading singleflight.Group
	mu      sync.Mutex
	known   map[string]rules
}

type rules struct {
	group   group
	err     error
	expires time.Time
}

// Check returns the pause that origin asks for between requests, or an error if
// path is not to be fetched. As RFC 9309 has it, a missing file allows
// everything and one that cannot be reached allows nothing.
func (r *Robots) Check(ctx context.Context, origin, path string) (time.Duration, error) {
	found := r.rulesOf(ctx, origin)
	switch {
	case found.err != nil:
		return 0, found.err
	case !found.group.allows(path):
		return 0, fault.New(fault.Permission, "%s/robots.txt disallows this page", origin).
			Then("If the site is yours, or its owner agrees, pass --ignore-robots.")
	}
	return found.group.crawlDelay, nil
}

// Sitemaps returns the addresses of the sitemaps that origin's file names.
func (r *Robots) Sitemaps(ctx context.Context, origin string) []string {
	return slices.Clone(r.rulesOf(ctx, origin).group.sitemaps)
}

func (r *Robots) rulesOf(ctx context.Context, origin string) rules {
	shared, _, _ := r.loading.Do(origin, func() (any, error) {
		r.mu.Lock()
		found := r.known[origin]
		r.mu.Unlock()
		if time.Now().Before(found.expires) {
			return found, nil
		}
		found = r.load(ctx, origin+robotsPath)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.known == nil || len(r.known) >= maxOrigins {
			r.known = map[string]rules{}
		}
		r.known[origin] = found
		return found, nil
	})
	found, _ := shared.(rules)
	return found
}

func (r *Robots) load(ctx context.Context, url string) rules {
	for try := 1; ; try++ {
		found, err := r.read(ctx, url)
		next := "Check the address, and that the site is up. If the site is yours, --ignore-robots skips the file."
		switch {
		case err == nil:
			return rules{group: found, expires: time.Now().Add(keepRules)}
		case fault.Is(err, fault.Permission):
		case fault.IsOfCertificate(err):
			next = fault.From(err).Next
		case try < robotsTries && await.Sleep(ctx, time.Duration(try)*time.Second) == nil:
			continue
		}
		err = fault.New(fault.Navigation, "%s cannot be read, so no page of the site is fetched: %v", url, err).Then("%s", next).Because(err)
		return rules{expires: time.Now().Add(keepFailure), err: err}
	}
}

func (r *Robots) read(ctx context.Context, url string) (group, error) {
	ctx, cancel := context.WithTimeout(ctx, robotsPatience)
	defer cancel()
	status, body, err := r.Get(ctx, url, maxRobotsBytes)
	switch {
	case err != nil:
		return group{}, err
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return group{}, fmt.Errorf("HTTP %d", status)
	case status >= http.StatusMultipleChoices:
		return group{}, nil
	case len(body) == maxRobotsBytes:
		body = body[:1+bytes.LastIndexAny(body, "\r\n")] // the start of a rule is a wider rule
	}
	return parseRobots(body), nil
}
