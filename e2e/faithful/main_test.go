// Package faithful checks that what skiff reads from a page means what the page means, in every tool that reads.
package faithful

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// ballast makes a page large, and shows nothing.
var ballast = "<div>" + strings.Repeat("<i></i>", 6000) + "</div>"

// prose is enough text for a page not to be taken for one that is still loading.
var prose = strings.Repeat("<p>The crew checks the lines, the pump and the lamps, and tells the harbour before it leaves.</p>", 6)

var (
	linkTarget = regexp.MustCompile(`\]\((ax-\d+|http[^)]*)\)`)
	escaped    = regexp.MustCompile(`\\(.)`)
)

func unescape(text string) string {
	return escaped.ReplaceAllStringFunc(linkTarget.ReplaceAllString(text, "]"), func(pair string) string {
		if pair == `\n` {
			return "\n"
		}
		return pair[1:]
	})
}

func fetch(s *harness.Skiff, url string) *harness.Reply {
	return s.MustCall("web_fetch", harness.Args{"url": url})
}

// readings returns the text of the page's main element by each tool that reads what is on show.
func readings(s *harness.Skiff, url string) map[string]string {
	s.Goto(url)
	records := harness.Field[[]struct{ Text string }](s.MustCall("browser_extract", harness.Args{"selector": "main", "fields": "text=main"}), "records")
	return map[string]string{
		"web_fetch":        linkTarget.ReplaceAllString(fetch(s, url).Text, "]"),
		"outline":          unescape(s.Snapshot().Text),
		"browser_extract":  records[0].Text,
		"browser_snapshot": harness.Field[string](s.MustCall("browser_snapshot", harness.Args{"maxChars": 20000}), "text"),
	}
}

// expect fails for each of has that text lacks, and each of lacks that it has.
func expect(t *testing.T, reader, text string, has, lacks []string) {
	t.Helper()
	var faults []string
	for _, want := range has {
		if !strings.Contains(text, want) {
			faults = append(faults, fmt.Sprintf("lacks %q", want))
		}
	}
	for _, unwanted := range lacks {
		if strings.Contains(text, unwanted) {
			faults = append(faults, fmt.Sprintf("has %q", unwanted))
		}
	}
	if faults != nil {
		t.Errorf("%s %s:\n%.3000s", reader, strings.Join(faults, ", "), text)
	}
}
