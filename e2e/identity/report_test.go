package identity

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAReportTellsWhatAPersonWouldNotice(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<button onclick="$('dialog').showModal()">Rename</button>
		<button onclick="$('textarea').value = $('textarea').value.replace('70: beans', '70: leeks')">Replant</button>
		<button onclick="show('Orchard'); $('footer').innerHTML = '<p role=alert>Rent is due'">Next field</button>
		<textarea aria-label=Plan></textarea><main></main><footer></footer>
		<dialog aria-label=Name><button onclick="$('h1').textContent = 'High Field'; $('dialog').close()">Apply</button></dialog>
		<script>
			const lines = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');
			const show = (name) => { $('main').innerHTML = '<h1>' + name + '</h1><p>Water: mains'
				+ lines(300, (i) => '<p>' + name + ' plot ' + i + ' is let'); };
			$('textarea').value = lines(80, (i) => 'Row ' + i + ': beans\n');
			show('Low Field');
		</script>`))
	s.Click(page.Find("Replant", "button")).Says("Row 70: leeks").Omits("Row 10:")
	apply := s.Click(page.Find("Rename", "button")).Find("Apply", "button")
	s.Snapshot()
	s.Click(apply).Says(`dialog "Name"`, "High Field").Omits("plot", "Replant")
	s.Click(page.Find("Next field", "button")).Says(`heading "Orchard"`, "Water: mains", "Rent is due", `"nextOffset"`).Omits("Low Field")
}
