package faithful

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAChoiceMarkedByAClassIsCurrent(t *testing.T) {
	for _, size := range []string{"", ballast} {
		s, site := harness.Shared(t), harness.NewSite(t)
		page := s.Goto(site.Page(size + `<ul onclick="for (const item of this.children) item.className = item.contains(event.target) ? 'active' : ''">
				<li class=active><a href=#all>All</a><li><a href=#staff>Staff</a><li><a href=#guests>Guests</a></ul>
			<div><a href=#r class="tool active">Reply</a> <a href=#f class="tool active">Forward</a> <a href=#p class=tool>Print</a></div>
			<div><a href=#s>Send</a> <a href=#m class=active aria-expanded=false>More</a></div>
			<div><button class=not-selected>Day</button><button class=is-selected>Week</button></div>`))
		page.Says(`link "All" current`, `button "Week" current`)
		if count := strings.Count(page.Text, " current"); count != 2 {
			t.Errorf("%d are current in %s", count, page)
		}
		s.Click(page.Find("Guests", "link")).Says(`link "Guests" current`).Omits(`"All" current`)
	}
}

func TestALinkThatAClassGreysOutIsDisabled(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<ul><li class=disabled><a href=#p style="pointer-events: none">Previous</a><li><a href=#n>Next</a></ul>
		<a href=#s class=sound-disabled>Sound</a>`)).Says(`"Previous" disabled`).Omits(`"Next" disabled`, `"Sound" disabled`)
}

func TestANamelessControlGoesByWhatAPersonWouldCallIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<style>.bin::before { content: "\f1f8" } .dot::before { content: "\f111"; float: left }</style>
		<a href=#del class=bin title="Remove boat"></a><p><span class=dot title=Unread></span>Ferry fares</p>
		<table><tr><th>Column<th>Index<th>Null<tr><td>id<td><select><option>None<option title="Primary key">P</select><td><input type=checkbox></table>
		<p>DHCP <input type=radio name=d>On <input type=radio name=d>Off</p>
		<p>Red <input type=radio name=c> Green <input type=radio name=c></p>
		<ul role=menu><li role=menuitem><button onclick="clicked('print', event)">Print</button></ul>`))
	page.Says(`link "Remove boat"`, `"Unread"`, `combobox "Index"`, `checkbox "Null"`, `radio "On"`, `radio "Off"`).Omits("Primary", `radio "Green"`)
	s.Click(harness.Element{Name: "Print"})
	site.Expect("clicked", "print")
}

func TestACellThatLabelsItsRowsCheckboxKeepsItsText(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<table><tr><th><th>Name<th>Type<tr><td><input type=checkbox id=c><td><label for=c>price</label><td>decimal</table>`)).
		Says("| price | decimal |", `checkbox "price"`)
}

func TestASeparatorDrawnByCSSKeepsWordsApart(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(`<style>span + span::before { content: " | " }</style><main><p><span>diff</span><span>history</span></p>` + prose + `</main>`)
	for tool, text := range readings(s, url) {
		if !strings.Contains(text, "diff history") {
			t.Errorf("%s reads %s", tool, text)
		}
	}
}
