package vitals

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/profiler"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// SamplingLimit is how long a tab is sampled if no call comes for the samples.
const SamplingLimit = 2 * time.Minute

// Sampler notes which function a tab's script is in, every millisecond. The browser's own record names only
// where a script began, which in an application is its framework. The zero value is idle.
type Sampler struct {
	mu     sync.Mutex
	expiry *time.Timer                      // nil unless it is sampling
	ended  *wire.Reply[profiler.StopResult] // the samples that no call has taken
}

// Start begins to sample, unless that is going on.
func (s *Sampler) Start(ctx context.Context, page *cdpx.Page) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiry != nil {
		return nil
	}
	s.expiry, s.ended = time.AfterFunc(SamplingLimit, func() { s.stop(page.Session()) }), nil
	wire.Post(page.Session(), profiler.Enable, cdp.Empty{})
	// The profiler overlooks a loop that was optimized before it started, and blames the caller. Asking for coverage drops that code.
	wire.Post(page.Session(), profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{})
	wire.Post(page.Session(), profiler.StopPreciseCoverage, cdp.Empty{})
	return cdpx.Command(ctx, page, profiler.Start, cdp.Empty{})
}

func (s *Sampler) stop(session *wire.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiry == nil {
		return
	}
	s.expiry.Stop()
	s.expiry, s.ended = nil, new(wire.Send(session, profiler.Stop, cdp.Empty{}))
	wire.Post(session, profiler.Disable, cdp.Empty{})
}

// Take ends the sampling, and returns its samples, or nil if there are none.
func (s *Sampler) Take(ctx context.Context, page *cdpx.Page) (*Profile, error) {
	session := page.Session()
	s.stop(session)
	s.mu.Lock()
	ended := s.ended
	s.ended = nil
	s.mu.Unlock()
	if ended == nil {
		return nil, nil
	}
	stopped, err := cdpx.Answer(ctx, *ended)
	if wire.Refused(err) { // the samples went with the process that the tab has left
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	counted, err := cdpx.Ask(ctx, session, performance.GetMetrics, cdp.Empty{})
	at := slices.IndexFunc(counted.Metrics, func(m *performance.Metric) bool { return m.Name == "NavigationStart" })
	if err != nil || at < 0 {
		return nil, err
	}
	return newProfile(session, stopped.Profile, counted.Metrics[at].Value), nil
}

// Profile is what a Sampler noted.
type Profile struct {
	session *wire.Session
	samples []sample
	nodes   map[int64]*profiler.ProfileNode
	callers map[int64]int64
}

type sample struct {
	at   float64 // in milliseconds from the start of the document's load
	node int64
}

// newProfile takes the start of the document's load in seconds, on the clock that the samples count in microseconds.
func newProfile(session *wire.Session, raw *profiler.Profile, loadStart float64) *Profile {
	p := &Profile{session: session, nodes: map[int64]*profiler.ProfileNode{}, callers: map[int64]int64{}}
	for _, node := range raw.Nodes {
		p.nodes[node.ID] = node
		for _, child := range node.Children {
			p.callers[child] = node.ID
		}
	}
	at := raw.StartTime/1e3 - loadStart*1e3
	for i, node := range raw.Samples {
		at += float64(raw.TimeDeltas[i]) / 1e3
		p.samples = append(p.samples, sample{at, node})
	}
	return p
}

// share is 1 for a stretch that began while the samples were taken, and 0 for any other.
func (p *Profile) share(s span) int {
	if p == nil || len(p.samples) == 0 || s.Start < p.samples[0].at || s.Start > p.samples[len(p.samples)-1].at {
		return 0
	}
	return 1
}

// hottest returns the function of the page's own in which most of a stretch was spent.
func (p *Profile) hottest(ctx context.Context, mapper *sourcemap.Mapper, during span) (sourcemap.Position, bool) {
	if p == nil {
		return sourcemap.Position{}, false
	}
	byNode := map[int64]int{}
	for _, s := range p.samples {
		if s.at >= during.Start && s.at <= during.Start+during.Ms {
			byNode[s.node]++
		}
	}
	byPlace := map[sourcemap.Position]int{}
	for node, count := range byNode {
		if place, found := p.ownFunction(ctx, mapper, node); found {
			byPlace[place] += count
		}
	}
	if len(byPlace) == 0 {
		return sourcemap.Position{}, false
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(byPlace)), func(a, b sourcemap.Position) int {
		return cmp.Or(cmp.Compare(byPlace[a], byPlace[b]), cmp.Compare(a.String(), b.String()))
	}), true
}

// ownFunction returns the innermost function on a stack that is not a library's, or else the innermost with a source.
func (p *Profile) ownFunction(ctx context.Context, mapper *sourcemap.Mapper, id int64) (innermost sourcemap.Position, found bool) {
	for node := p.nodes[id]; node != nil; node = p.nodes[p.callers[node.ID]] {
		frame := node.CallFrame
		if frame.URL == "" {
			continue
		}
		line, column := max(int(frame.LineNumber), 0), max(int(frame.ColumnNumber), 0)
		site := sourcemap.Site{Script: frame.ScriptID, URL: frame.URL, Line: line + 1, Column: column + 1}
		place := mapper.Function(ctx, p.session, site)
		if !place.IsInstalled() {
			return place, true
		}
		if !found {
			innermost, found = place, true
		}
	}
	return innermost, found
}
