package call

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
)

type none struct{}

// testClient has no browser running; tools with a tab are tested end to end.
func testClient(t *testing.T, selection Selection, tools ...Declaration) *Client {
	t.Helper()
	catalog, err := NewCatalog(tools, selection)
	if err != nil {
		t.Fatal(err)
	}
	return NewClient(Config{Catalog: catalog, Browser: browser.NewClient(browser.Config{}), Pool: pool.New(pool.Config{}), Policy: testPolicy(t)})
}

func doing(name string, run func(context.Context, *Env) error) Tool[none, none] {
	return Tool[none, none]{Name: name, Effect: Reads, Run: func(ctx context.Context, env *Env, _ none) (none, error) {
		return none{}, run(ctx, env)
	}}
}

func TestEnvelope(t *testing.T) {
	type result struct {
		OK       bool     `json:"ok"`
		URL      string   `json:"url"`
		Detail   string   `json:"detail" reply:"echo"`
		Items    []int    `json:"items"`
		Warnings []string `json:"warnings"`
	}
	client := testClient(t, Selection{}, Tool[none, result]{Name: "test.read", Aliases: []string{"test.look"},
		Run: func(_ context.Context, env *Env, _ none) (result, error) {
			env.Text("one")
			env.Text("two")
			env.Warn("late")
			return result{OK: true, URL: "a?b&c", Detail: "low", Warnings: []string{"own"}}, nil
		}})
	got := client.Call(t.Context(), Request{Tool: "test_look"})
	want := `{"ok":true,"requestId":"1","timestamp":"T","pageId":null,"url":null,"title":null,"domVersion":null,"activeFrameId":null,` +
		`"payloadUrl":"a?b&c","items":[],"warnings":["own","late"]}`
	if regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z`).ReplaceAllString(got.JSON, "T") != want || got.Text != "one\ntwo" {
		t.Errorf("got %+v", got)
	}
	client.config.Settings.Compat = true
	if got := client.Call(t.Context(), Request{Tool: "test.read"}); !strings.Contains(got.JSON, `"detail":"low"`) {
		t.Errorf("under compat: %s", got.JSON)
	}
}

func TestFailuresHaveACodeAndANextStep(t *testing.T) {
	succeed := func(context.Context, *Env) error { return nil }
	click, debug := doing("test.click", succeed), doing("test.debug", succeed)
	click.Effect, debug.Toolsets = ChangesPage, []string{"debug"}
	client := testClient(t, Selection{ReadOnly: true}, click, debug,
		doing("test.panic", func(context.Context, *Env) error { panic("oops") }),
		doing("test.nested", func(ctx context.Context, env *Env) error { return env.Call(ctx, Request{Tool: "test.click"}).Err }))
	for tool, want := range map[string]fault.Code{
		"test_panic": fault.Internal, "test_clik": fault.NotFound,
		"test_click": fault.Permission, "test_debug": fault.Permission, "test_nested": fault.Permission,
	} {
		got := client.Call(t.Context(), Request{Tool: tool})
		if got.Err == nil || got.Err.Code != want || got.Err.Next == "" || !strings.HasPrefix(got.JSON, `{"ok":false`) {
			t.Errorf("%s gave %s", tool, got.JSON)
		}
	}
	if listed := client.Config().Catalog.Listed(); len(listed) != 2 {
		t.Errorf("%d tools are listed", len(listed))
	}
}

func TestAStuckToolEndsAtItsDeadlineAndFreesTheQueue(t *testing.T) {
	type args struct {
		TimeoutMs int `json:"timeoutMs"`
		Ms        int `json:"ms"`
	}
	var release chan none
	client := testClient(t, Selection{}, Tool[args, none]{Name: "stuck", Switches: true,
		Run: func(context.Context, *Env, args) (none, error) { return <-release, nil }})
	synctest.Test(t, func(t *testing.T) {
		release = make(chan none)
		defer close(release)
		for given, want := range map[string]time.Duration{
			`{}`: defaultDeadline, `{"timeoutMs":2000}`: 2 * time.Second, `{"ms":90000}`: defaultDeadline + 90*time.Second,
		} {
			began := time.Now()
			got := client.Call(t.Context(), Request{Tool: "stuck", Args: []byte(given)})
			if took := time.Since(began) - deadlineSlack - stopGrace; got.Err == nil || got.Err.Code != fault.Timeout || took != want {
				t.Errorf("%s gave %s after %v", given, got.JSON, took)
			}
		}
	})
}

func TestANestedCallRunsWithinItsCallersTurn(t *testing.T) {
	inner := doing("inner", func(_ context.Context, env *Env) error { env.Text("inside"); return nil })
	outer := doing("outer", func(ctx context.Context, env *Env) error {
		env.Text(env.Call(ctx, Request{Tool: "inner"}).Text)
		return nil
	})
	inner.Switches, outer.Switches, outer.Core = true, true, true
	client := testClient(t, Selection{Toolsets: []string{CoreSet}}, inner, outer)
	if got := client.Call(t.Context(), Request{Tool: "outer"}); got.Text != "inside" {
		t.Errorf("got %+v", got)
	}
}

func TestTheCeilingBoundsEveryReply(t *testing.T) {
	huge := strings.Repeat("語", budget.MinCeiling)
	client := testClient(t, Selection{}, doing("huge", func(_ context.Context, env *Env) error {
		env.SetCapture(Capture{Ceiling: budget.MinCeiling})
		env.Text(huge)
		return fault.New(fault.NotFound, "%s", huge).Then("Try less.")
	}))
	got := client.Call(t.Context(), Request{Tool: "huge"})
	if len(got.JSON)+len(got.Text) > budget.MinCeiling || !strings.Contains(got.JSON, `"next":"Try less."},"truncated":true`) {
		t.Errorf("got %d and %d bytes", len(got.JSON), len(got.Text))
	}
}

type counter struct{ calls, closes int }

func (c *counter) Close() { c.closes++ }

func TestKeptLastsUntilTheClientCloses(t *testing.T) {
	var kept *counter
	client := testClient(t, Selection{}, doing("test.count", func(_ context.Context, env *Env) error {
		kept = Kept(env, func() *counter { return &counter{} })
		kept.calls++
		return nil
	}))
	client.Call(t.Context(), Request{Tool: "test.count"})
	client.Call(t.Context(), Request{Tool: "test.count"})
	client.Close()
	client.Close()
	if *kept != (counter{calls: 2, closes: 1}) {
		t.Errorf("got %+v", *kept)
	}
}

func TestObserversSeeEveryCall(t *testing.T) {
	client := testClient(t, Selection{}, doing("test.outer", func(ctx context.Context, env *Env) error {
		env.Call(ctx, Request{Tool: "test.absent", Args: []byte("[1]")})
		return nil
	}))
	var seen []string
	client.config.Observers = []Observer{func(r Record) {
		seen = append(seen, fmt.Sprint(r.Tool, " ", string(r.Args), " ", r.Nested, r.Reply.Err == nil))
	}}
	client.Call(t.Context(), Request{Tool: "test.outer", Args: []byte(`{}`)})
	if want := []string{"test.absent [1] true false", "test_outer {} false true"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}
