package identity

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAChangeInOnePaneLeavesTheOthersAlone(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	letter := func(name string) string {
		return site.Page(`<main><h2>` + name + `</h2><p>From ` + name + `<p>Dear ` + name + `<p>Yours, ` + name + `</main>`)
	}
	page := s.Goto(site.Page(`<nav><p id=who>Ann is away</p><ul role=tree><li role=treeitem><a href=/a>Inbox</a>
			<li role=treeitem><a href=/b>Drafts</a><li role=treeitem><a href=/c>Junk</a></ul><a href=/d>Trash</a></nav>
		<div><p>Harbour dues<div><button>Print</button><button>Delete</button></div></div>
		<button onclick="$('#who').textContent = 'Bob has come'; $('iframe').src = '` + letter("Bob") + `'">Next</button>
		<iframe src="` + letter("Ann") + `"></iframe>`))
	s.Await("Ann", "heading")
	s.Click(page.Find("Next", "button")).Says("Dear Bob", "Bob has come").Omits("treeitem", "Trash", "Print", "Delete")
}

func TestADeleteBesideTheNavigationStillBelongsToItsRecord(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<nav><a href="#" onclick="$('p').textContent = 'Call the ferry'">Skip</a></nav>
		<p>Note from Ann</p><div>Actions: <button>Delete</button></div>`))
	s.Click(page.Find("Skip", "link"))
	s.MustFail(fault.StaleRef, "browser_click", page.Find("Delete", "button").Args())
}

func TestOnlyTheButtonsBesideADeleteShareItsRecord(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div><p>Note from Ann</p><button>Share</button><button>Delete</button><p>Tools</p><button>Compute</button></div>
		<a href="#" onclick="$('p').textContent = 'Call the ferry'">Skip</a>`))
	s.Click(page.Find("Skip", "link")).Says("Share", "Delete").Omits("Compute")
}

func TestAControlKeepsItsUIDWhenItsNameFollowsItsState(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	rows := `<table><tr><td>Name<td><input type=checkbox aria-label=Null><td><input name=a1><tr><td>Price<td><input type=checkbox aria-label=Null><td><input name=a2></table>
		<table><tr><td>Name<td><input type=checkbox aria-label=Null><td><input name=b1><tr><td>Price<td><input type=checkbox aria-label=Null><td><input name=b2></table>`
	page := s.Goto(site.Page(rows + `<button id=style aria-expanded=false onclick="this.ariaExpanded = true; $('#list').hidden = false">Paragraph</button>
		<div id=list hidden><button onclick="$('#style').textContent = 'Heading'; $('#style').ariaExpanded = false; $('#list').hidden = true;
			$('#size').title = 'In points'">Heading Ctrl+2</button></div><input id=size>`))
	fields := page.Outline().All("", "textbox")
	s.Fill(fields[0], "Mast").Says("Nothing else changed")
	style := page.Find("Paragraph", "button")
	s.Click(s.Click(style).Find("Heading Ctrl+2", "button")).Says("~ "+style.UID+` button "Heading"`, "~ "+fields[4].UID+` textbox "In points"`)
}

func TestTheTwoFieldsOfARangeOutlastAChangeAboveThem(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div><p id="fruit">Apple</p><button onclick="fruit.textContent = 'Pear'">Swap</button>
		<div><input aria-label="Stay"> to <input aria-label="Stay"></div></div>`))
	s.Click(page.Find("Swap", "button")).Says("Pear").Omits("Stay")
	s.Fill(page.Find("Stay", "textbox"), "May")
}

func TestTheEditorOfTheNextRowIsAnotherField(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<table><tr><th>Id<th>Tree<tr><td>T-1<td id="a"><input aria-label="Tree" value="Oak"><tr><td>T-2<td id="b">Ash</table>
		<button onclick="b.innerHTML = '<input aria-label=Tree value=Ash>'; a.textContent = 'Oak'">Down</button>`))
	s.Click(page.Find("Down", "button"))
	s.MustFail(fault.StaleRef, "browser_fill", page.Find("Tree", "textbox").Args(harness.Args{"text": "Elm"}))
}
