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
)

const (
	healthy       = "ok"
	barWidth      = 24
	failuresShown = 5
	warningsShown = 5
	clearLine     = "\r\x1b[K"
)

// report writes a run's records, and keeps count of them for the progress bar and the summary.
type report struct {
	write             func(record.Record) error
	path              string // of the file, if the records go to one
	options           record.Options
	env               Env
	terminal          bool
	began             time.Time
	total, duplicates int
	listed            map[string]int // how many pages have each name

	mu                  sync.Mutex
	missing             map[string]int // the same, of those without a record
	ok, failed, earlier int
	warnings            map[string]int // pages, by what they warn of
	unhealthy           map[string]int // pages that were fetched, by their health
	failures            []string       // the first few
	broken              error          // a failed write, after which a line may be torn
}

func newReport(pages []page, duplicates int, options record.Options, env Env) *report {
	r := &report{
		options: options, env: env, began: time.Now(), total: len(pages), duplicates: duplicates,
		listed: make(map[string]int, len(pages)), warnings: map[string]int{}, unhealthy: map[string]int{},
	}
	r.write = r.print
	for _, p := range pages {
		r.listed[p.name]++
	}
	r.missing = maps.Clone(r.listed)
	if file, ok := env.Stderr.(*os.File); ok {
		r.terminal = term.IsTerminal(int(file.Fd()))
	}
	return r
}

func (r *report) print(found record.Record) error {
	line, err := found.Encode()
	if err == nil {
		_, err = r.env.Stdout.Write(line)
	}
	return err
}

// lacks and addEarlier are for use before the fetching starts.
func (r *report) lacks(name string) bool { return r.missing[name] > 0 }

// addEarlier implements record.Keep. A record that does not stay is made again.
func (r *report) addEarlier(found record.Record) (stays bool, err error) {
	if r.listed[found.URL] == 0 {
		found.URL = r.env.shown(found.URL) // it may be from before a secret was bound
	}
	made := r.options.Made(found)
	switch {
	case r.listed[found.URL] == 0:
		return true, nil
	case found.OK && !made:
		return true, usage("%s already has %.100s, fetched with %s", r.path, found.URL, cmp.Or(found.Options.String(), "other options")).
			Then("The file is unchanged. Choose another --out, or delete the file to fetch everything anew.")
	case !found.Settled() || !made && found.Options != (record.Options{}):
		return false, nil
	case r.listed[found.URL] > 1:
		return false, nil // URLs that differ only in their logins: it could be the record of any
	case r.lacks(found.URL):
		r.count(found)
		r.earlier++
	}
	return true, nil
}

func (r *report) add(found record.Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken != nil {
		return r.broken
	}
	r.clearBar()
	found.Options = r.options
	if err := r.write(found); err != nil {
		r.broken = fmt.Errorf("the records cannot be written: %w", err)
		return r.broken
	}
	r.count(found)
	if done := r.ok + r.failed; r.terminal {
		fmt.Fprintf(r.env.Stderr, "[%-*s] %d/%d, %d failed", barWidth, strings.Repeat("=", barWidth*done/r.total), done, r.total, r.failed)
	}
	return nil
}

func (r *report) clearBar() {
	if r.terminal {
		fmt.Fprint(r.env.Stderr, clearLine)
	}
}

func (r *report) count(found record.Record) {
	r.missing[found.URL]--
	for _, warning := range found.Warnings {
		r.warnings[warning]++
	}
	if found.OK {
		if r.ok++; found.Health != healthy && found.Health != "" {
			r.unhealthy[found.Health]++
		}
		return
	}
	if r.failed++; r.failed <= failuresShown && found.Error != nil {
		where := fmt.Sprintf("%.100s", found.URL)
		if found.Line > 0 {
			where = fmt.Sprint("line ", found.Line)
		}
		r.failures = append(r.failures, shell.Harmless(fmt.Sprintf("  %s: %.200s\n", where, found.Error.Message)))
	}
}

// finish prints the summary, and returns the command's error. err is what stopped the run, if anything did.
func (r *report) finish(ctx context.Context, err error) error {
	r.clearBar()
	if err == nil || r.ok+r.failed > 0 {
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
	fmt.Fprintf(&text, "%d of %d fetched", r.ok, r.total)
	var kinds []string
	for _, health := range slices.Sorted(maps.Keys(r.unhealthy)) {
		kinds = append(kinds, fmt.Sprint(r.unhealthy[health], " ", health))
	}
	if len(kinds) > 0 {
		fmt.Fprintf(&text, " (%s)", strings.Join(kinds, ", "))
	}
	fmt.Fprintf(&text, ", %d failed", r.failed)
	if left := r.total - r.ok - r.failed; left > 0 {
		fmt.Fprintf(&text, ", %d left", left)
	}
	fmt.Fprintf(&text, ", in %.1f s.", time.Since(r.began).Seconds())
	if r.earlier > 0 {
		fmt.Fprintf(&text, " Already in %s: %d.", r.path, r.earlier)
	}
	if r.duplicates > 0 {
		fmt.Fprintf(&text, " Duplicates skipped: %d.", r.duplicates)
	}
	text.WriteString("\n" + strings.Join(r.failures, ""))
	if more := r.failed - len(r.failures); more > 0 {
		fmt.Fprintf(&text, "  and %d more, whose records say why\n", more)
	}
	return text.String() + r.commonWarnings()
}

// commonWarnings lists the commonest first, as that of a mistyped field is.
func (r *report) commonWarnings() string {
	warnings := slices.SortedFunc(maps.Keys(r.warnings), func(a, b string) int {
		return cmp.Or(r.warnings[b]-r.warnings[a], strings.Compare(a, b))
	})
	var text strings.Builder
	for _, warning := range warnings[:min(len(warnings), warningsShown)] {
		fmt.Fprintf(&text, "  warning on %d of %d: %s\n", r.warnings[warning], r.total, shell.Harmless(warning))
	}
	return text.String()
}
