package e2e

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// recycledList keeps its rows' nodes by position, and shows the first two woods.
const recycledList = `<ul><li><span></span> <button>Follow</button> <button>Delete</button><li><span></span> <button>Follow</button> <button>Delete</button></ul>
	<script>
		const woods = ['Alder', 'Birch', 'Cedar', 'Elm'], followed = new Set(), deleted = [];
		const rows = [...document.querySelectorAll('li')];
		const paint = () => rows.forEach((row, i) => {
			if (!woods[i]) return row.remove();
			row.children[0].textContent = woods[i];
			row.children[1].textContent = followed.has(woods[i]) ? 'Unfollow' : 'Follow';
		});
		rows.forEach((row, i) => {
			row.children[1].onclick = () => { followed.delete(woods[i]) || followed.add(woods[i]); paint(); };
			row.children[2].onclick = () => { deleted.push(...woods.splice(i, 1)); report('deleted', deleted.join()); paint(); };
		});
		paint();
	</script>`

func TestAUIDDoesNotPassToTheNextRecord(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	follow := s.Goto(site.Page(recycledList)).Find("Follow", "button")
	s.Click(follow).Says("Unfollow")
	s.Click(follow).Says(`"Follow"`)
	for _, row := range []int{1, 0, 0} { // the last of a window, one with a neighbour, and the last but one of all
		remove := s.Snapshot().Outline().All("Delete", "button")[row]
		s.Click(remove)
		s.MustFail(fault.StaleRef, "browser_click", remove.Args())
	}
	site.Expect("deleted", "Birch,Alder,Cedar")
}

func TestAUIDIsNotReboundToTheNextCard(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	remove := s.Goto(site.Page(`<article></article><script>
		let number = 17;
		const draw = () => { document.querySelector('article').innerHTML = '<h2>Invoice ' + number + '</h2><button>Delete</button>'; };
		document.onclick = () => { report('deleted', number++); draw(); };
		draw();</script>`)).Find("Delete", "button")
	s.Click(remove)
	s.MustFail(fault.StaleRef, "browser_click", remove.Args())
	site.Expect("deleted", "17")
}
