// Package vitals measures how fast a page loads and answers, and names what is to blame.
package vitals

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/sourcemap"
)

const (
	// mostTasks bounds the long tasks that a report names.
	mostTasks = 3
	// rendering is the cause of a long task that is no script's.
	rendering = "style and layout"
)

// Report holds the figures of the main document since it began to load. One is nil if there is nothing to measure yet.
type Report struct {
	LCP       *Paint           `json:"lcp"`
	CLS       Shift            `json:"cls"`
	INP       *Interaction     `json:"inp"`
	TTFB      *Delay           `json:"ttfb"`
	LongTasks []Task           `json:"longTasks"` // the sampled ones first, and then the longest
	MoreTasks int              `json:"moreLongTasks,omitempty"`
	Omitted   []fault.Omission `json:"omitted,omitempty"`

	overflowed []string // the kinds of entry of which some were lost
}

// Delay is a time, with the phase that took most of it.
type Delay struct {
	Ms     int    `json:"ms"`
	Mostly string `json:"mostly,omitempty"`
}

// Paint is the largest contentful paint.
type Paint struct {
	Delay
	read.Mention
	URL string `json:"url,omitempty"` // of the image, or of the file that held it up
}

// Shift is the cumulative layout shift, with the largest shift in it.
type Shift struct {
	Score  float64      `json:"score"`
	AtMs   int          `json:"atMs,omitempty"`
	Moved  read.Mention `json:"moved,omitzero"`
	Pusher read.Mention `json:"likelyPushedBy,omitzero"`
}

// Interaction is the interaction to next paint.
type Interaction struct {
	Delay
	UnderMs int    `json:"couldBeUpToMs,omitempty"` // set if the browser kept no record of some quick interactions
	Input   string `json:"input"`
	read.Mention
	Source string `json:"source,omitempty"`
}

// Task is a stretch in which the page could not answer.
type Task struct {
	Ms      int    `json:"ms"`
	AtMs    int    `json:"atMs"`
	Cause   string `json:"cause,omitempty"`
	Source  string `json:"source,omitempty"`
	Sampled bool   `json:"sampled,omitempty"` // Source is where the time went, rather than where the script began
}

// timings mirrors the result of measureVitals in vitals/measure.js.
type timings struct {
	TTFB       *timing     `json:"ttfb"`
	LCP        *timing     `json:"lcp"`
	INP        *timing     `json:"inp"`
	CLS        shiftTiming `json:"cls"`
	Frames     []longFrame `json:"frames"`
	Overflowed []string    `json:"overflowed"`
}

// A span is a stretch of time, in milliseconds from the start of the document's load.
type span struct {
	Start float64 `json:"start"`
	Ms    float64 `json:"ms"`
}

func (s span) overlap(other span) float64 {
	return min(s.Start+s.Ms, other.Start+other.Ms) - max(s.Start, other.Start)
}

type timing struct {
	span
	Phase   string  `json:"phase"`
	PhaseMs float64 `json:"phaseMs"`
	ID      int     `json:"id"`
	URL     string  `json:"url"`
	Input   string  `json:"input"`
	Under   int     `json:"under"`
}

func (t *timing) delay() Delay {
	return Delay{Ms: whole(t.Ms), Mostly: fmt.Sprintf("%s, %d ms", t.Phase, whole(t.PhaseMs))}
}

type shiftTiming struct {
	Score  float64 `json:"score"`
	At     float64 `json:"at"`
	Moved  int     `json:"moved"`
	Pusher int     `json:"pusher"`
}

type longFrame struct {
	span
	Rendering bool   `json:"rendering"` // took most of it
	Invoker   string `json:"invoker"`
	URL       string `json:"url"`
	Offset    int    `json:"offset"`
}

func whole(ms float64) int { return int(math.Round(ms)) }

// Measure reads the page's figures. profile, which may be nil, says where the long tasks spent their time. It takes the page's turn.
func Measure(ctx context.Context, r *read.Reader, mapper *sourcemap.Mapper, profile *Profile) (report Report, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		main, err := r.Main(ctx)
		if err != nil {
			return err
		}
		if err := main.Load(ctx, "vitals"); err != nil {
			return err
		}
		measured, err := cdpx.RunMasked[timings](ctx, main, "measureVitals")
		if err != nil {
			return err
		}
		// The reading comes second, or it could pass for one of the page's long tasks.
		if _, err := r.Refresh(ctx); err != nil {
			return err
		}
		report, err = blamer{main, mapper, profile}.report(ctx, measured)
		return err
	})
	return report, err
}

// A blamer turns the ids and addresses behind figures into elements and places in the source.
type blamer struct {
	doc     *read.Document
	mapper  *sourcemap.Mapper
	profile *Profile
}

func (b blamer) report(ctx context.Context, t timings) (Report, error) {
	const scorePlaces = 1e4
	report := Report{CLS: Shift{Score: math.Round(t.CLS.Score*scorePlaces) / scorePlaces, AtMs: whole(t.CLS.At)}, LongTasks: []Task{}}
	elements := map[*read.Mention]int{&report.CLS.Moved: t.CLS.Moved, &report.CLS.Pusher: t.CLS.Pusher}
	if t.TTFB != nil {
		report.TTFB = new(t.TTFB.delay())
	}
	if t.LCP != nil {
		report.LCP = &Paint{Delay: t.LCP.delay(), URL: cdpx.ShortAddress(t.LCP.URL)}
		elements[&report.LCP.Mention] = t.LCP.ID
	}
	if t.INP != nil {
		report.INP = &Interaction{Delay: t.INP.delay(), UnderMs: t.INP.Under, Input: t.INP.Input}
		report.INP.Source = b.sourceDuring(ctx, t.INP.span, t.Frames)
		elements[&report.INP.Mention] = t.INP.ID
	}
	// A step that was repeated to be sampled must not be crowded out by its earlier runs.
	slices.SortStableFunc(t.Frames, func(x, y longFrame) int {
		return cmp.Or(cmp.Compare(b.profile.share(y.span), b.profile.share(x.span)), cmp.Compare(y.Ms, x.Ms))
	})
	for _, frame := range t.Frames[:min(len(t.Frames), mostTasks)] {
		report.LongTasks = append(report.LongTasks, b.task(ctx, frame))
	}
	report.MoreTasks = len(t.Frames) - len(report.LongTasks)
	if report.overflowed = t.Overflowed; len(t.Overflowed) > 0 {
		report.Omitted = []fault.Omission{{
			What: "later entries that the browser did not keep: " + strings.Join(t.Overflowed, ", "), Next: "Call again with reload.",
		}}
	}
	for mention, id := range elements {
		var err error
		if *mention, err = b.doc.Mention(ctx, id); err != nil {
			return report, err
		}
	}
	return report, nil
}

// sourceDuring returns the source of the long frame that took most of s.
func (b blamer) sourceDuring(ctx context.Context, s span, frames []longFrame) string {
	if len(frames) == 0 {
		return ""
	}
	frame := slices.MaxFunc(frames, func(a, b longFrame) int { return cmp.Compare(s.overlap(a.span), s.overlap(b.span)) })
	if s.overlap(frame.span) <= 0 {
		return ""
	}
	return b.task(ctx, frame).Source
}

func (b blamer) task(ctx context.Context, frame longFrame) Task {
	task := Task{Ms: whole(frame.Ms), AtMs: whole(frame.Start), Cause: cdpx.ShortAddress(frame.Invoker)}
	if frame.Rendering {
		task.Cause = rendering
		return task
	}
	if frame.Invoker == frame.URL && frame.URL != "" {
		task.Cause = "a script's first run"
	}
	if hottest, found := b.profile.hottest(ctx, b.mapper, frame.span); found {
		task.Source, task.Sampled = hottest.String(), true
	} else if frame.URL != "" && frame.Offset >= 0 {
		task.Source = b.mapper.Offset(ctx, b.doc.Session, frame.URL, frame.Offset).String()
	}
	return task
}

// Unsampled reports whether scripts ran long, and each is known only by where it began.
func (r Report) Unsampled() bool {
	return slices.ContainsFunc(r.LongTasks, func(t Task) bool { return t.Cause != "" && t.Cause != rendering }) &&
		!slices.ContainsFunc(r.LongTasks, func(t Task) bool { return t.Sampled })
}
