// Package doctor checks that skiff can work on this machine as it is set up, and says how to mend what cannot.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
)

// checkLimit ends a check that hangs.
const checkLimit = time.Minute

// Setup is what is examined.
type Setup struct {
	Config   *config.Config // as far as it could be read
	Mistakes []error        // in it
	Browser  browser.Config
	Relay    relay.Config
}

type verdict string

const (
	passed verdict = "ok"
	noted  verdict = "note" // worth knowing, and in the way of nothing that is configured
	failed verdict = "FAIL"
)

type finding struct {
	verdict verdict
	text    string
	fix     string
}

func found(v verdict, format string, args ...any) finding {
	return finding{verdict: v, text: fmt.Sprintf(format, args...)}
}

func (f finding) then(format string, args ...any) finding {
	f.fix = fmt.Sprintf(format, args...)
	return f
}

// fromError words for a person an error that may have been worded for a model.
func fromError(v verdict, err error) finding {
	f := finding{v, err.Error(), strings.TrimSuffix(fault.From(err).Next, " Then repeat the call.")}
	if rest, ok := strings.CutPrefix(f.fix, "Ask the user to "); ok {
		f.fix = "You need to " + rest
	}
	return f
}

// failedIf is the verdict on something broken: it fails only if the setup relies on it.
func failedIf(needed bool) verdict {
	if needed {
		return failed
	}
	return noted
}

// An exam is a setup, with what earlier checks have learnt for later ones.
type exam struct {
	Setup
	executable    string // empty if no browser was found
	launchErr     error
	launched      bool
	windowRefused bool // it launched only without a window
}

// Run prints each finding as it is made, and returns how many are failures.
func Run(ctx context.Context, setup Setup, out io.Writer) (failures int, err error) {
	e := &exam{Setup: setup}
	for _, check := range []struct {
		name string
		run  func(context.Context) []finding
	}{
		{"configuration", e.configuration},
		{"browser", e.browsers},
		{"launch", e.launch},
		{"sandbox", e.sandbox},
		{"display", e.display},
		{"endpoint", e.endpoints},
		{"profile", e.profiles},
		{"extension", e.extension},
		{"ffmpeg", e.ffmpeg},
	} {
		limited, cancel := context.WithTimeoutCause(ctx, checkLimit, fault.New(fault.Timeout, "there was no answer in %v", checkLimit).
			Then("Run skiff doctor again."))
		findings := check.run(limited)
		cancel()
		if ctx.Err() != nil {
			return failures, context.Cause(ctx)
		}
		for _, f := range findings {
			fmt.Fprintf(out, "%-4s  %-13s  %s\n", f.verdict, check.name, f.text)
			if f.fix != "" {
				fmt.Fprintf(out, "%21s%s\n", "", f.fix)
			}
			if f.verdict == failed {
				failures++
			}
		}
	}
	_, err = fmt.Fprintf(out, "\n%s\n", summary(failures))
	return failures, err
}

func summary(failures int) string {
	switch failures {
	case 0:
		return "No problem found."
	case 1:
		return "1 problem found."
	}
	return fmt.Sprint(failures, " problems found.")
}
