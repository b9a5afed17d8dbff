// Package view tests the live view. A second skiff plays the person who opens the link.
package view

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

var linkPattern = regexp.MustCompile(`http://127\.0\.0\.1:\d+/#[0-9a-f]{32}`)

// skiff runs a command that must end with status, and returns its stdout and stderr.
func skiff(tb testing.TB, options harness.Options, status int, arguments ...string) (stdout, stderr string) {
	tb.Helper()
	options.Args = arguments
	cmd := harness.Command(tb, options)
	var out, said bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &said
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		tb.Fatalf("skiff %q ended with %v, want status %d\n%s%s", arguments, err, status, &out, &said)
	}
	return strings.TrimSpace(out.String()), said.String()
}

func says(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// person is someone at a browser of their own.
type person struct {
	*harness.Skiff

	tb testing.TB
}

func newPerson(tb testing.TB) person {
	tb.Helper()
	return person{harness.Start(tb, harness.Options{Args: []string{"--allow-evaluate", "--allow-cdp", "--tools=all"}}), tb}
}

func look[T any](p person, expression string) T {
	p.tb.Helper()
	return harness.Field[T](p.MustCall("browser_evaluate", args{"expression": expression}), "result")
}

func (p person) reads(text string) {
	p.tb.Helper()
	harness.Eventually(p.tb, "the view to say "+text, func() bool { return strings.Contains(look[string](p, "document.body.innerText"), text) })
}

// sees waits for a picture whose corner is mostly red (0), green (1) or blue (2).
func (p person) sees(channel int) {
	p.tb.Helper()
	harness.Eventually(p.tb, "a picture of the tab", func() bool {
		colour := look[[]int](p, `() => { const c = document.querySelector('canvas'); return c.hidden ? [0, 0, 0] : [...c.getContext('2d').getImageData(4, 4, 1, 1).data] }`)
		return colour[channel] > 200 && colour[(channel+1)%3] < 60 && colour[(channel+2)%3] < 60
	})
}

// at returns the point that lies those shares across and down the picture.
func (p person) at(x, y float64) args {
	p.tb.Helper()
	picture := p.boxOf("canvas")
	return args{"x": picture.X + x*picture.Width, "y": picture.Y + y*picture.Height}
}

type box struct{ X, Y, Width, Height float64 }

func (p person) boxOf(selector string) box {
	p.tb.Helper()
	return look[box](p, `document.querySelector('`+selector+`').getBoundingClientRect().toJSON()`)
}

// input sends a command of CDP's Input domain.
func (p person) input(command string, params args) {
	p.tb.Helper()
	p.MustCall("browser_cdp", args{"method": "Input." + command, "params": params})
}

func (p person) turnWheel(by int) {
	p.tb.Helper()
	wheel := p.at(0.5, 0.5)
	wheel["type"], wheel["deltaX"], wheel["deltaY"] = "mouseWheel", 0, by
	p.input("dispatchMouseEvent", wheel)
}

func (p person) clickAt(x, y float64) {
	p.tb.Helper()
	p.MustCall("browser_click_at", p.at(x, y))
}
