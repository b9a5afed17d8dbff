// Package hard tests skiff on pages where browser tools tend to miss, hang or
// report a false success. Each case is a task for a person with a mouse and a
// keyboard. The pages, in testdata/hard, report every click in order and mark
// scripted ones, so a stray, doubled or untrusted click fails.
package hard

import (
	"context"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A visit is one test's server and site.
type visit struct {
	*harness.Skiff
	*harness.Site

	t *testing.T
}

// begin sets a test up without opening a page.
func begin(t *testing.T) visit {
	t.Helper()
	t.Parallel()
	if viaExtension(t) {
		return visit{extension.Skiff(t), harness.NewSite(t), t}
	}
	return visit{harness.Shared(t), harness.NewSite(t), t}
}

func open(t *testing.T, page string) visit {
	t.Helper()
	v := begin(t)
	v.Goto(v.url(page))
	return v
}

// inBothBrowsers runs a case in the headless shell and in a full browser,
// which treat frames and background tabs differently.
func inBothBrowsers(t *testing.T, page string, run func(visit)) {
	t.Helper()
	if viaExtension(t) {
		run(open(t, page))
		return
	}
	t.Parallel()
	t.Run("shell", func(t *testing.T) { run(open(t, page)) })
	t.Run("full", func(t *testing.T) {
		t.Parallel()
		v := visit{harness.Start(t, harness.Options{Browser: harness.Full}), harness.NewSite(t), t}
		v.Goto(v.url(page))
		run(v)
	})
}

func (v visit) url(page string) string { return v.Origin + "/hard/" + page }

func (v visit) named(name string) harness.Element {
	v.t.Helper()
	return v.Find(name, "")
}

func (v visit) click(names ...string) {
	v.t.Helper()
	for _, name := range names {
		v.Click(v.named(name))
	}
}

// showing finds the element with this name, or else one whose name contains it.
func (v visit) showing(text string) harness.Element {
	v.t.Helper()
	outline := v.Snapshot().Outline()
	found := append(outline.All(text, ""), outline.Containing(text)...)
	if len(found) == 0 {
		v.t.Fatalf("nothing in the outline shows %q", text)
	}
	return found[0]
}

// attempt makes a call that may succeed or fail, but has to answer without waiting out a long timeout.
func (v visit) attempt(tool string, args harness.Args) *harness.Reply {
	v.t.Helper()
	ctx, cancel := context.WithTimeout(v.t.Context(), 20*time.Second)
	defer cancel()
	reply, err := v.Try(ctx, tool, args)
	if err != nil {
		v.t.Fatalf("%s: %v", tool, err)
	}
	if !reply.OK && reply.Error.Code == fault.Internal {
		v.t.Fatalf("%s: %s", tool, reply)
	}
	return reply
}

// succeed is attempt for a call that has to succeed.
func (v visit) succeed(tool string, args harness.Args) {
	v.t.Helper()
	if reply := v.attempt(tool, args); !reply.OK {
		v.t.Fatalf("%s: %s", tool, reply)
	}
}

// refuseClick requires a click to fail and to hit nothing.
func (v visit) refuseClick(e harness.Element) {
	v.t.Helper()
	reply := v.attempt("browser_click", e.Args())
	v.ExpectNo(v.Skiff, "clicked")
	if reply.OK {
		v.t.Fatal("the click reported success but hit nothing")
	}
}

// clickOrRefuse clicks an element that may be out of date. Success has to mean
// that something of its name was hit, and failure that nothing was.
func (v visit) clickOrRefuse(e harness.Element) {
	v.t.Helper()
	if v.attempt("browser_click", e.Args()).OK {
		v.Expect("clicked", e.Name)
	} else {
		v.ExpectNo(v.Skiff, "clicked")
	}
}
