package baddays

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// mostReplyBytes is the default profile's outline with room for an envelope.
const mostReplyBytes = 20_000

func TestHugePagesGiveBoundedUsableReplies(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, query string }{
		"20,000 rows":  {`<table id="t"></table><script>t.innerHTML = Array.from({length: 20000}, (_, n) => '<tr><td>Row ' + n + '<td>' + n * 7).join('')</script>`, "Row 19999"},
		"5 MB of text": {`<pre id="p"></pre><script>p.textContent = ('plain words '.repeat(10) + '\n').repeat(42000) + 'needle'</script>`, "needle"},
		"3,000 levels": {`<script>let at = document.body;
			for (let n = 0; n < 3000; n++) at = at.appendChild(document.createElement('span'));
			at.textContent = 'needle'</script>`, "needle"},
		"title, address and attributes": {`<a id="a">needle</a><input id="i"><script>const long = 'x'.repeat(1e6);
			document.title = a.href = a.title = i.ariaLabel = i.placeholder = long; history.replaceState(0, '', '#' + long)</script>`, "needle"},
		"3,000 options": {`<select id="s" aria-label="Part"></select><select id="l" size="5"></select>
			<script>s.innerHTML = l.innerHTML = Array.from({length: 3000}, (_, n) => '<option>Part ' + n).join('')</script>`, "Part 2999"},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			bounded := func(reply *harness.Reply) *harness.Reply {
				t.Helper()
				if len(reply.String()) > mostReplyBytes {
					t.Errorf("a reply of %d bytes: %.300s", len(reply.String()), reply)
				}
				return reply
			}
			page := bounded(s.Goto(site.Page(`<button onclick="textContent = 'Paid'">Pay</button>` + c.html)))
			bounded(s.Click(page.Find("Pay", "button"))).Says("Paid")
			if found := bounded(s.MustCall("browser_take_snapshot", harness.Args{"query": c.query, "urls": true})); !strings.Contains(found.Text, c.query) {
				t.Errorf("the query did not reach %q", c.query)
			}
			bounded(s.MustCall("browser_list_pages", nil)).Says(site.Origin)
		})
	}
}

func TestAPagePastTheLimitsIsRefused(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	// The words lie far below the view, where a busy machine need not lay them out.
	wordy := site.Page(`<div style="height:50000px"></div><script>for (let n = 0; n < 40; n++)
		document.write('<p style="content-visibility:auto;height:5000px">' + 'words '.repeat(150000))</script>`)
	s.MustFail(fault.Unsupported, "browser_goto", harness.Args{"url": wordy}).Says("32 MiB")
	crowded := site.Page(`<div id="d" hidden></div><script>d.innerHTML = '<i></i>'.repeat(310000)</script>`)
	s.MustFail(fault.Unsupported, "browser_goto", harness.Args{"url": crowded}).Says("too large")
	s.MustFail(fault.Unsupported, "browser_take_snapshot", nil).Says("300000 elements")
	s.Goto(site.Page(`<h1>Around</h1><iframe title="Archive" src="` + crowded + `"></iframe>`)).Says("Around")
	harness.Eventually(t, "the frame's line to say why", func() bool { return strings.Contains(s.Snapshot().Text, `unread="too large"`) })
}
