package whole

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const vessels = 300

var vesselName = regexp.MustCompile(`Vessel-\d+`)

// arrivals serves a list, and returns a function that has the page drop its first five rows by itself.
func arrivals(t *testing.T) (url string, moveOn func()) {
	site, told := harness.NewSite(t), make(chan struct{})
	site.Handle("/news", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-told:
		case <-r.Context().Done():
		}
	})
	rows := strings.Join(numbered(`<p><button>Vessel-%d is due at the outer quay</button></p>`, vessels), "")
	url = site.Page(`<main><input type=checkbox aria-label=Alerts>` + rows + `</main><script>
		const poll = setInterval(async () => {
			clearInterval(poll);
			await fetch('/news');
			$$('p').slice(0, 5).forEach((p) => p.remove());
			report('moved', 'on');
		}, 1);
		</script>`)
	return url, func() {
		close(told)
		site.Expect("moved", "on")
	}
}

func TestPagesComeFromOneReading(t *testing.T) {
	for name, c := range map[string]struct {
		tool string
		args args
	}{
		"outline": {"browser_take_snapshot", args{"maxChars": 2000}},
		"query":   {"browser_take_snapshot", args{"maxChars": 2000, "query": "outer quay"}},
		"json":    {"browser_take_snapshot", args{"format": "json", "maxNodes": 70}},
		"digest":  {"browser_snapshot", args{"maxChars": 2000}},
		"text":    {"browser_extract_text", args{"selector": "main"}},
		"texts":   {"browser_extract_text", args{"selector": "p", "all": true}},
		"html":    {"browser_extract_html", args{"selector": "main"}},
		"dom":     {"browser_query_dom", args{"selector": "p", "limit": 70}},
		"list":    {"browser_list", args{"viewportOnly": false, "limit": 70}},
		"records": {"browser_extract", args{"selector": "p"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := harness.Shared(t)
			url, moveOn := arrivals(t)
			s.Goto(url)
			reply := s.MustCall(c.tool, c.args)
			moveOn()
			expectEqual(t, vesselsFrom(s, reply, c.tool, c.args), numbered("Vessel-%d", vessels))
			s.MustCall(c.tool, c.args).Says("Vessel-6 ").Omits("Vessel-5 ")
		})
	}
}

// vesselsFrom follows nextOffset from a reply to the end.
func vesselsFrom(s *harness.Skiff, reply *harness.Reply, tool string, asked args) []string {
	var all strings.Builder
	for asked = maps.Clone(asked); ; reply = s.MustCall(tool, asked).Omits("warnings") {
		var cut struct{ Text, HTML string } // these may end within a name
		_ = reply.Decode(&cut)
		if text := cut.Text + cut.HTML; text != "" {
			all.WriteString(text)
		} else {
			all.WriteString(reply.String())
		}
		if asked["offset"] = reply.NextOffset; reply.NextOffset == 0 {
			return vesselName.FindAllString(all.String(), -1)
		}
	}
}

func TestTheOutlineOfANavigationIsContinued(t *testing.T) {
	s := harness.Shared(t)
	url, moveOn := arrivals(t)
	first := s.Goto(url)
	moveOn()
	expectEqual(t, vesselsFrom(s, first, "browser_take_snapshot", args{}), numbered("Vessel-%d", vessels))
	// No page has told of the rows that went, so the next report does.
	s.Click(first.Find("Alerts", "checkbox")).Says("checked", "Vessel-1 is due", "4 more lines")
}

func TestAnOffsetThatContinuesNothingReadsAfresh(t *testing.T) {
	s := harness.Shared(t)
	url, moveOn := arrivals(t)
	first := s.Goto(url)
	moveOn()
	s.MustCall("browser_take_snapshot", args{"offset": 2}).Says("afresh", "Vessel-6 ").Omits("Vessel-5 ")

	next := s.MustCall("browser_take_snapshot", nil).NextOffset
	s.Click(first.Find("Alerts", "checkbox"))
	s.MustCall("browser_take_snapshot", args{"offset": next}).Says("before the latest action")

	next = s.MustCall("browser_extract_text", args{"selector": "main"}).NextOffset
	s.Goto(harness.NewSite(t).Page("<main>" + strings.Repeat("Departures ", 500) + "</main>"))
	s.MustCall("browser_extract_text", args{"selector": "main", "offset": next}).Says("afresh", "Departures").Omits("Vessel")
}

func TestAPageThatTheCeilingCutIsContinued(t *testing.T) {
	s := harness.Start(t, harness.Options{Args: []string{"--max-response-bytes", "32768"}})
	url, moveOn := arrivals(t)
	s.Goto(url)
	asked := args{"viewportOnly": false, "limit": 500}
	reply := s.MustCall("browser_list", asked).Says("response_payload_budget_exceeded")
	moveOn()
	expectEqual(t, vesselsFrom(s, reply, "browser_list", asked), numbered("Vessel-%d", vessels))
}

func TestAListLongerThanOneReadingGoesOn(t *testing.T) {
	const cells = 2100
	s := harness.Shared(t)
	s.Goto(harness.NewSite(t).Page(strings.Join(numbered("<i>Vessel-%d</i> ", cells), "")))
	for tool, asked := range map[string]args{
		"browser_query_dom":    {"selector": "i", "limit": 450},
		"browser_extract_text": {"selector": "i", "limit": 190, "all": true},
	} {
		var all strings.Builder
		for asked["offset"] = 0; all.Len() == 0 || asked["offset"] != 0; {
			reply := s.MustCall(tool, asked)
			fmt.Fprint(&all, reply)
			asked["offset"] = reply.NextOffset
		}
		expectEqual(t, vesselName.FindAllString(all.String(), -1), numbered("Vessel-%d", cells))
	}
}
