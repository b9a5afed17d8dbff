package whole

import (
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// previewed is how the map of a first reply begins if the rest of the page was still being read.
const previewed = "> Many more lines."

var mapTitle = regexp.MustCompile(`> \w+ more lines\.`)

// longBody has too many elements to be read whole for the first reply.
func longBody(rows int) string {
	const row = `<p>Vessel-%d is <b>due</b> at the <i>outer</i> quay, says the <a href="/master">harbour master</a> today</p>`
	return strings.Join(numbered(row, rows), "")
}

func TestTheFirstReplyOnALargePageIsTheStartOfTheWhole(t *testing.T) {
	menu := "<nav>" + strings.Join(numbered(`<a href="/">Menu entry %d</a> `, 60), "") + "</nav>"
	body, end := longBody(700), `<section><h2>Tides</h2><p>High at noon</section><footer><div><a href="/">Legal</a></div></footer>`
	table := "<table>" + strings.Join(numbered(`<tr><td><a href="/">Order of vessel %d</a><td>Paid in full at the quay<td>Shipped`, 700), "") + "</table>"
	veil := `<div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;inset:30%;background:#fff"><button>Agree</button></div>`
	closed := `<div><template shadowrootmode="closed"><button>Sealed</button></template></div>`
	for name, c := range map[string]struct {
		html  string
		early bool
	}{
		"article":      {menu + "<main><h1>Port</h1>" + body + end + "</main>", true},
		"table":        {"<h1>Orders</h1>" + table + end, true},
		"closed root":  {"<h1>Port</h1>" + closed + body + end, true},
		"late frame":   {"<h1>Port</h1>" + body + `<iframe title="Chart" srcdoc="Depths"></iframe>` + end, true},
		"early frame":  {`<h1>Port</h1><iframe srcdoc="Depths"></iframe>` + body + end, false},
		"late main":    {body + "<main>" + end + "</main>", false},
		"late dialog":  {body + end + `<dialog><button>Agree</button></dialog><script>$('dialog').showModal()</script>`, false},
		"late overlay": {body + end + veil, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := harness.Shared(t)
			first := s.Goto(harness.NewSite(t).Page(c.html))
			if strings.Contains(first.Text, previewed) != c.early {
				t.Errorf("the reply did not wait for the whole reading: %t, want %t", !c.early, c.early)
			}
			rest := ""
			if first.NextOffset > 0 {
				rest = s.MustCall("browser_take_snapshot", args{"offset": first.NextOffset, "maxChars": 200_000}).Omits("warnings").Text
			}
			again := s.MustCall("browser_take_snapshot", args{"maxChars": 6000})
			expectEqual(t, linesOf(first.Text), linesOf(again.Text))
			if again.NextOffset > 0 {
				expectEqual(t, linesOf(rest), linesOf(s.MustCall("browser_take_snapshot", args{"offset": again.NextOffset, "maxChars": 200_000}).Text))
			}
		})
	}
}

func linesOf(text string) []string { return strings.Split(mapTitle.ReplaceAllString(text, ""), "\n") }

func TestAnEarlyFirstReplyIsContinuedAndReportedFrom(t *testing.T) {
	const rows = 700
	s, site := harness.Shared(t), harness.NewSite(t)
	first := s.Goto(site.Page(`<main><button onclick="$$('p').slice(0, 2).forEach((p) => p.remove())">Clear</button>` +
		longBody(rows) + `<h2>Tides</h2>High at noon</main>`)).Says(previewed)

	s.Click(first.Find("Clear", "button")).Says("Vessel-1 is", "Vessel-2 is").Omits("Vessel-3 ", "+ ")
	rest := s.MustCall("browser_take_snapshot", args{"offset": first.NextOffset, "maxChars": 200_000})
	expectEqual(t, vesselName.FindAllString(first.Text+rest.Text, -1), numbered("Vessel-%d", rows))
	tides := regexp.MustCompile(`> (ax-\w+) heading "Tides"`).FindStringSubmatch(first.Text)
	s.MustCall("browser_take_snapshot", args{"uid": tides[1]}).Says("High at noon")
}
