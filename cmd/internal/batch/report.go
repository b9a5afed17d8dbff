package batch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/tools/fetch"
)

const (
	healthy                 = "ok"
	narrowestBar, widestBar = 5, 24
	usualColumns            = 80
	failuresShown           = 5
	warningsShown           = 5
	// warningsKept bounds the memory of warnings that each name their page.
	warningsKept = 1000
	clearLine    = "\r\x1b[K"
	// Progress is redrawn on a terminal, and is a line now and then in a log.
	redrawEvery = 200 * time.Millisecond
	logEvery    = 10 * time.Second
)

// report keeps count of a run's records, for its progress and its summary.
type report struct {
	env      Env
	path     string // of the output, if the records go to one
	terminal bool
	columns  int // of the terminal

	mu                 sync.Mutex
	began              time.Time
	progress           *time.Timer // nil unless the run is under way
	total, earlier     int
	ok, failed, byHTTP int
	changes            map[record.Change]int
	warnings           map[string]int // pages, by what they warn of
	unhealthy          map[string]int // pages that were fetched, by their health
	failures           []string       // the first few
	remarks            []string
}

func newReport(env Env, path string) *report {
	r := &report{
		env: env, path: path, began: time.Now(), changes: map[record.Change]int{}, warnings: map[string]int{}, unhealthy: map[string]int{},
	}
	if file, ok := env.Stderr.(*os.File); ok {
		r.terminal = term.IsTerminal(int(file.Fd()))
		r.columns, _, _ = term.GetSize(int(file.Fd())) // 0 if it does not say
	}
	return r
}

// start begins to show progress. What has been counted so far is from earlier runs.
func (r *report) start(total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total, r.earlier = total, r.done()
	every := logEvery
	if r.terminal {
		every = redrawEvery
	}
	r.progress = time.AfterFunc(every, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.progress != nil {
			r.showProgress()
			r.progress.Reset(every)
		}
	})
}

// expect says how many pages have been found, done or not. With 0, there are only those that are done.
func (r *report) expect(total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total = total
}

// say adds a line to the summary.
func (r *report) say(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remarks = append(r.remarks, shell.Harmless(fmt.Sprintf(format, args...))+"\n")
}

func (r *report) done() int { return r.ok + r.failed + r.changes[record.Removed] }

func (r *report) found() int { return max(r.total, r.done()) }

func (r *report) showProgress() {
	line := fmt.Sprintf("%d done of %d found, %d failed, %s", r.done(), r.found(), r.failed, r.speed())
	if !r.terminal {
		fmt.Fprintln(r.env.Stderr, line)
		return
	}
	fmt.Fprint(r.env.Stderr, clearLine+withBar(line, r.done(), r.found(), cmp.Or(r.columns, usualColumns)))
}

// withBar stays short of the last column, since a line that has wrapped cannot be drawn over.
func withBar(line string, done, found, columns int) string {
	room := columns - 1
	if width := min(room-len(line)-len("[] "), widestBar); width >= narrowestBar {
		return fmt.Sprintf("[%-*s] %s", width, strings.Repeat("=", width*done/max(found, 1)), line)
	}
	return line[:min(len(line), room)]
}

func (r *report) speed() string {
	rate := float64(max(r.done()-r.earlier, 0)) / time.Since(r.began).Seconds()
	return fmt.Sprintf("%.1f a second, %d%% by HTTP", rate, 100*r.byHTTP/max(r.ok, 1))
}

func (r *report) clearBar() {
	if r.terminal {
		fmt.Fprint(r.env.Stderr, clearLine)
	}
}

// emit writes a record to stdout.
func (r *report) emit(found record.Record) error {
	found.Trace = record.Trace{}
	line, err := found.Encode()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clearBar(); err == nil {
		_, err = r.env.Stdout.Write(line)
	}
	if err != nil {
		return fmt.Errorf("the records cannot be written: %w", err)
	}
	return nil
}

// count takes a record in (1) or out (-1).
func (r *report) count(found record.Record, change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, warning := range found.Warnings {
		if r.warnings[warning] > 0 || len(r.warnings) < warningsKept {
			addTo(r.warnings, warning, change)
		}
	}
	if found.Failed() {
		r.countFailure(found, change)
		return
	}
	if addTo(r.changes, found.Change, change); !found.OK {
		return
	}
	r.ok += change
	if found.Via == fetch.ViaHTTP {
		r.byHTTP += change
	}
	if found.Health != healthy && found.Health != "" {
		addTo(r.unhealthy, found.Health, change)
	}
}

func addTo[K comparable](counts map[K]int, key K, change int) {
	if counts[key] += change; counts[key] <= 0 {
		delete(counts, key)
	}
}

func (r *report) countFailure(found record.Record, change int) {
	if r.failed += change; found.Error == nil {
		return
	}
	if fault.IsOfCertificate(found.Error) {
		addTo(r.warnings, found.Error.Next, change) // once for all the pages of a site
	}
	where := found.URL
	if found.Line > 0 {
		where = fmt.Sprint("line ", found.Line)
	}
	line := "  " + shell.Harmless(failureLine(where, found.Error)) + "\n"
	if change < 0 {
		r.failures = slices.DeleteFunc(r.failures, func(shown string) bool { return shown == line })
	} else if len(r.failures) < failuresShown {
		r.failures = append(r.failures, line)
	}
}

// failureLine names where something failed, unless the failure starts with that.
func failureLine(where string, failure *fault.Error) string {
	if strings.HasPrefix(failure.Message, where+" ") {
		return fmt.Sprintf("%.300s", failure.Message)
	}
	return fmt.Sprintf("%.100s: %.200s", where, failure.Message)
}

// finish prints the summary, and returns the command's error. err is what stopped the run, if anything did.
func (r *report) finish(ctx context.Context, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress = nil
	r.clearBar()
	if err == nil || r.done() > 0 {
		fmt.Fprint(r.env.Stderr, r.summary())
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return fault.New(fault.Timeout, "interrupted").Then("With --out %s, the same command continues where it stopped.", cmp.Or(r.path, "FILE"))
	case err == nil && r.failed > 0:
		return ErrSomeFailed
	}
	return err
}

func (r *report) summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d fetched", r.ok, r.found()-r.changes[record.Removed])
	var kinds []string
	for _, health := range slices.Sorted(maps.Keys(r.unhealthy)) {
		kinds = append(kinds, fmt.Sprint(r.unhealthy[health], " ", health))
	}
	if len(kinds) > 0 {
		fmt.Fprintf(&text, " (%s)", strings.Join(kinds, ", "))
	}
	fmt.Fprintf(&text, ", %d failed", r.failed)
	if left := r.found() - r.done(); left > 0 {
		fmt.Fprintf(&text, ", %d left", left)
	}
	fmt.Fprintf(&text, ", in %.1f s: %s.", time.Since(r.began).Seconds(), r.speed())
	if r.earlier > 0 {
		fmt.Fprintf(&text, " Already in %s: %d.", r.path, r.earlier)
	}
	text.WriteString("\n" + strings.Join(r.failures, ""))
	if more := r.failed - len(r.failures); more > 0 {
		fmt.Fprintf(&text, "  and %d more, whose records say why\n", more)
	}
	text.WriteString(r.commonWarnings())
	if n := r.changes; n[""] < r.ok+n[record.Removed] && r.done() > r.earlier {
		fmt.Fprintf(&text, "%d added, %d changed, %d removed, %d the same.\n",
			n[record.Added], n[record.Changed], n[record.Removed], n[record.Same])
	}
	return text.String() + strings.Join(r.remarks, "")
}

// commonWarnings lists the commonest first, as that of a mistyped field is.
func (r *report) commonWarnings() string {
	warnings := slices.SortedFunc(maps.Keys(r.warnings), func(a, b string) int {
		return cmp.Or(r.warnings[b]-r.warnings[a], strings.Compare(a, b))
	})
	var text strings.Builder
	for _, warning := range warnings[:min(len(warnings), warningsShown)] {
		fmt.Fprintf(&text, "  warning on %d of %d: %s\n", r.warnings[warning], r.done(), shell.Harmless(warning))
	}
	return text.String()
}
