package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tiktoken-go/tokenizer/codec"
)

// A trial is one server's turn at all the work.
type trial struct {
	*session

	site    string
	results *results
}

func measure(ctx context.Context, server server, site, scratch string, results *results) error {
	spawned := time.Now()
	s, err := start(ctx, server, scratch)
	if err != nil {
		return err
	}
	defer s.stop()
	t := trial{s, site, results}
	t.startUp(spawned)
	t.signUp()
	t.clicks("Click, small page", t.open(s, site+"/form"), formToggle)
	article := t.page("article", "Article")
	t.clicks("Click, article", article, articleLink)
	t.clicks("Click that adds an element, article", article, articleNote)
	t.memory("Memory after that")
	t.page("table-2000", "2,000 rows")
	t.page("table-20000", "20,000 rows")
	return s.err
}

func (t trial) record(what, unit string, value float64) {
	if t.err == nil {
		t.results.add(what+", "+unit, t.name, value)
	}
}

func (t trial) since(what string, began time.Time) {
	t.record(what, "ms", float64(time.Since(began).Microseconds())/1000)
}

var tokenizer = codec.NewO200kBase()

func (t trial) tokens(what string, texts ...string) {
	count, err := tokenizer.Count(strings.Join(texts, "\n"))
	t.err = errors.Join(t.err, err)
	t.record(what, "tokens", float64(count))
}

func (t trial) memory(what string) {
	if megabytes, known := t.megabytes(); known {
		t.record(what, "MB", megabytes)
	}
}

func (t trial) startUp(spawned time.Time) {
	listed, err := t.client.ListTools(t.ctx, mcp.ListToolsRequest{})
	if t.err = errors.Join(t.err, err); t.err != nil {
		return
	}
	listing := time.Since(spawned)
	t.since("Spawn to tools/list", spawned)
	t.memory("Memory when idle")
	opening := time.Now()
	t.open(t.session, t.site+"/form")
	t.since("Spawn to first page", opening.Add(-listing))

	var described []string
	for _, tool := range listed.Tools {
		schema, _ := json.Marshal(arguments{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema}) // it has just been decoded
		described = append(described, string(schema))
	}
	t.record("tools/list", "tools", float64(len(described)))
	t.tokens("tools/list", described...)
}

func (t trial) signUp() {
	t.replies = nil
	began := time.Now()
	seen := t.open(t.session, t.site+"/form")
	t.fill(t.session, seen)
	reply := t.click(t.session, t.refOf(seen, formButton))
	for tries := 0; t.err == nil && !strings.Contains(reply, formWelcome); tries++ {
		if reply = t.outline(t.session); tries == 5 {
			t.err = errors.New("the form's confirmation never showed")
		}
	}
	t.since("Sign-up task", began)
	t.record("Sign-up task", "calls", float64(len(t.replies)))
	t.tokens("Sign-up task", t.replies...)
}

// page measures reading one page, and returns its whole outline.
func (t trial) page(path, title string) string {
	t.replies = nil
	began := time.Now()
	t.open(t.session, t.site+"/"+path)
	t.since(title+": go and see", began)
	first := t.replies

	began = time.Now()
	whole := t.outline(t.session)
	t.since(title+": whole outline", began)
	t.tokens(title+": first reply", first...)
	t.tokens(title+": whole outline", whole)
	return whole
}

func (t trial) clicks(what, seen, name string) {
	ref := t.refOf(seen, name)
	for range 3 {
		began := time.Now()
		t.click(t.session, ref)
		t.since(what, began)
	}
}
