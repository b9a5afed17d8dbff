package identity

import (
	"regexp"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// stock makes all its rows anew at each click, when a minute has also passed.
const stock = `<h1>Timber</h1><button id=rename>Sync</button> <button>Redraw</button><table><tbody></tbody></table><script>
	const items = ['Alder', 'Birch', 'Cedar', 'Elm', 'Fir'].map((name) => ({ name, boards: 4 }));
	let age = 1;
	const draw = () => { $('tbody').innerHTML = items.map(({ name, boards }) =>
		'<tr><td>' + name + '<td>' + boards + '<td>' + age + ' minutes ago'
		+ '<td><button>Add one</button> <button>Delete</button>').join(''); };
	onclick = (event) => {
		const [label, at] = [event.target.textContent, event.target.closest('tr')?.sectionRowIndex];
		if (items[at]) clicked(label + ' ' + items[at].name, event);
		if (label === 'Add one') items[at].boards++;
		if (label === 'Delete') items.splice(at, 1);
		if (label === 'Sync') items.push({ ...items.splice(1, 1)[0], name: 'Red Cedar' });
		if (label !== 'Redraw') age++;
		draw();
	};
	draw();</script>`

var uidIn = regexp.MustCompile(`ax-\d+`)

// offered returns the uids in a failure, in its order.
func offered(reply *harness.Reply) []string { return uidIn.FindAllString(reply.JSON, -1) }

func TestUIDsFollowTheirRecordsThroughRedraws(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(stock))
	add, remove := page.Outline().All("Add one", "button"), page.Outline().All("Delete", "button")
	s.Click(page.Find("Redraw", "button")).Says("No change")
	s.Click(add[4]).Says("| Fir | 5 |", "Only the time changed in 4", `"rebound":true`).Omits("Alder", "ax-")
	s.Click(add[4])
	s.Click(remove[1])
	s.MustFail(fault.StaleRef, "browser_click", remove[1].Args())
	s.Click(page.Find("Sync", "button"))
	refusal := s.MustFail(fault.StaleRef, "browser_click", remove[2].Args()).Says("Red Cedar")
	s.Click(harness.Element{UID: offered(refusal)[1]})
	s.Click(remove[4])
	site.Expect("clicked", "Add one Fir,Add one Fir,Delete Birch,Delete Red Cedar,Delete Fir")
}

func TestARefilledCardOrLastRowIsAnotherRecord(t *testing.T) {
	for name, html := range map[string]string{
		"card": `<h1>Inbox</h1><div><div>Note from Ann</div><div>Pages: <b>4</b></div><button>Delete</button></div>`,
		"row":  `<table><tr><td>Alder<td>3<td><button>Delete</button><tr><td>Birch<td><b>4</b><td><button>Delete</button></table>`,
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			page := s.Goto(site.Page(html + `<script>onclick = (event) => clicked($('b').textContent++, event)</script>`))
			buttons := page.Outline().All("Delete", "button")
			last := buttons[len(buttons)-1]
			next := s.Click(last).Outline().All("Delete", "button")
			s.MustFail(fault.StaleRef, "browser_click", last.Args())
			s.Click(next[len(next)-1])
			site.Expect("clicked", "4,5")
		})
	}
}

func TestAFieldKeepsItsUIDThroughANewRole(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<label>Town <input onfocus="this.role = 'combobox'" onblur="this.role = null"
		oninput="report('town', value)"></label>
		<label>Street <input></label>`))
	s.Fill(page.Find("Town", "textbox"), "Ashby")
	s.Fill(page.Find("Street", "textbox"), "Mill Lane")
	s.Fill(page.Find("Town", "textbox"), "Brayford")
	site.Expect("town", "Brayford")
}

func TestPlainTextIsOfferedWithItsRowAndHeldToIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<table><tr><td>Alder<td>Pending<tr><td>Birch<td>Pending</table>
		<script>onclick = (event) => { const name = event.target.closest('tr').cells[0];
			clicked(name.textContent, event); name.textContent = 'Teak'; }</script>`))
	uids := offered(s.MustFail(fault.Ambiguous, "browser_click", harness.Args{"text": "Pending"}).Says("Alder Pending", "Birch Pending"))
	s.Click(harness.Element{UID: uids[1]})
	s.MustFail(fault.StaleRef, "browser_click", harness.Args{"uid": uids[1]})
	s.Click(harness.Element{UID: uids[0]})
	site.Expect("clicked", "Birch,Alder")
}

func TestCellsKeepTheirUIDsThroughAnEdit(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<table role=grid></table><script>
		const rows = [['Alder', 'Yard'], ['Birch', 'Shed'], ['Cedar', 'Loft']];
		const draw = () => { $('table').innerHTML = rows.map((row) => '<tr><td tabindex=-1>' + row.join('<td tabindex=-1>')).join(''); };
		$('table').onclick = (event) => {
			const [row, column] = [rows[event.target.parentNode.rowIndex], event.target.cellIndex];
			clicked(row[column], event);
			const editor = document.body.appendChild(Object.assign(document.createElement('input'), { ariaLabel: 'Editor' }));
			editor.onchange = () => { row[column] = editor.value; editor.hidden = true; draw(); };
		};
		draw();</script>`))
	for _, edit := range [][2]string{{"Birch", "Beech"}, {"Shed", "Barn"}, {"Cedar", "Teak"}, {"Birch", "Box"}, {"Loft", "Attic"}} {
		editor := s.Click(page.Find(edit[0], "")).Find("Editor", "textbox")
		reply := s.MustCall("browser_fill", editor.Args(harness.Args{"text": edit[1], "submit": true}))
		reply.Says("[" + edit[1] + "](" + page.Find(edit[0], "").UID)
	}
	site.Expect("clicked", "Birch,Shed,Cedar,Beech,Loft")
}
