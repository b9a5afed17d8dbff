package input

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestASliderThatCommitsOnRelease(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<input type="range" aria-label="Heat" step="5" onkeyup="report('heat', value)" onpointerup="report('heat', value)">
		<input type="range" aria-label="Fine" step="any" onchange="report('fine', value)">`))
	for _, value := range []string{"35", "0", "100"} {
		s.Fill(page.Find("Heat", "slider"), value).Omits("altered")
		site.Expect("heat", value)
	}
	s.Fill(page.Find("Fine", "slider"), "12.34")
	site.Expect("fine", "12.34")
}

func TestSegmentsThatCommitWhenLeft(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div role="group" aria-label="Day" data-most="31 12 9999"></div><div role="group" aria-label="Opens" data-most="23 59"></div>
		<div role="group" aria-label="Closes" data-most="12 59 AM"></div><script>
		for (const group of $$('[role=group]')) {
			group.innerHTML = group.dataset.most.split(' ').map((most) =>
				'<span role="spinbutton" tabindex="0" aria-label="part of ' + group.ariaLabel + '" aria-valuemax="' + most + '">' + most + '</span>').join(' ');
			let typed;
			group.addEventListener('focusin', () => typed = '');
			group.onkeydown = ({ key, target }) => target.textContent = /\d/.test(key) ? typed += key : key + 'M';
			group.addEventListener('focusout', ({ relatedTarget }) => group.contains(relatedTarget) || report(group.ariaLabel, group.textContent));
		}
		</script>`))
	s.Fill(page.Find("Day", "group"), "2032-12-25").Omits("altered")
	site.Expect("Day", "25 12 2032")
	s.MustCall("browser_fill_form", byLabels("Opens", "7:05", "Closes", "17:30")).Says(`"payloadOk":2`).Omits("altered")
	site.Expect("Opens", "07 05")
	site.Expect("Closes", "05 30 PM")
}

func TestAnOptionThatIsSelectedAndTickedIsChosen(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<style>[aria-selected=false] span { visibility: hidden }</style>
		<button aria-haspopup="listbox" onclick="list.hidden = !list.hidden">Tags</button>
		<ul id="list" role="listbox" hidden><li role="option" aria-label="red" aria-selected="true"><span>✓</span> red
		<li role="option" aria-label="blue" aria-selected="false"><span>✓</span> blue</ul><script>
		list.onclick = ({ target }) => {
			target.ariaSelected = target.ariaSelected === 'false';
			report('tags', [...$$('[aria-selected=true]')].map((el) => el.ariaLabel));
		};
		</script>`))
	s.MustCall("browser_select_option", args{"uid": page.Find("Tags", "button").UID, "values": []string{"red", "blue"}})
	site.Expect("tags", "red,blue")
}
