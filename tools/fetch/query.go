package fetch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/rank"
)

// longestPassage is the size, in bytes, at which a section is parted at its next blank line.
const longestPassage = 3000

var (
	heading     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(#{1,6}) +(\S.*)`) })
	destination = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\((<[^>]*>|[^\s)]*)\)`) })
)

// A passage is the text under a heading, or a part of it.
type passage struct {
	headings []string // from the outermost to its own, as Markdown
	text     string
}

// narrow leaves of a document's Markdown the sections that match query, best first.
func (d *Document) narrow(query string) {
	passages := passagesOf(d.Text)
	items := make([]rank.Item, len(passages))
	for i, p := range passages {
		items[i].Text = destination().ReplaceAllString(p.text, "]")
		if len(p.headings) > 0 {
			items[i].Title = destination().ReplaceAllString(p.headings[len(p.headings)-1], "]")
		}
	}
	best := rank.Best(query, items)
	var chosen []string
	for _, i := range best {
		chosen = append(chosen, passages[i].String())
	}
	d.Text = strings.Join(chosen, "\n\n")
	if len(best) == 0 {
		d.Text = "No section matches the query."
	}
	if left := len(passages) - len(best); left > 0 {
		what := fmt.Sprintf("%d of %d sections, which do not match the query", left, len(passages))
		d.Omitted = append(d.Omitted, fault.Omission{What: what, Next: "Call web_fetch with other words, or without query."})
	}
}

// String puts the text under its heading, and that under those between it and the page's own.
func (p passage) String() string {
	headings := p.headings
	if len(headings) > 1 && levelOf(headings[0]) == 1 {
		headings = headings[1:]
	}
	return strings.TrimSpace(strings.Join(append(slices.Clip(headings), p.text), "\n\n"))
}

func levelOf(heading string) int { return strings.IndexByte(heading, ' ') }

func passagesOf(markdown string) (passages []passage) {
	var headings []string
	var text strings.Builder
	end := func() {
		if body := strings.Trim(text.String(), "\n"); strings.TrimSpace(body) != "" {
			passages = append(passages, passage{headings, body})
		}
		text.Reset()
	}
	fence := ""
	for line := range strings.Lines(markdown) {
		bare := strings.TrimSpace(strings.TrimLeft(line, " >-"))
		ticks := bare[:len(bare)-len(strings.TrimLeft(bare, "`"))]
		switch {
		case fence != "":
			if bare == fence {
				fence = ""
			}
		case len(ticks) >= len("```") && !strings.Contains(bare[len(ticks):], "`"):
			fence = ticks
		case line[0] == '#' && heading().MatchString(line):
			end()
			headings = slices.DeleteFunc(slices.Clone(headings), func(h string) bool { return levelOf(h) >= levelOf(line) })
			headings = append(headings, strings.TrimSpace(line))
			continue
		case bare == "" && text.Len() > longestPassage, text.Len() > 4*longestPassage:
			end()
		}
		text.WriteString(line)
	}
	end()
	return passages
}
