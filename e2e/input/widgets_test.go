package input

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAHighlightedOptionIsNotYetChosen(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div role="combobox" aria-label="Toppings" aria-expanded="false" tabindex="0"><p id="chips">Any</p>
		<div role="listbox" aria-multiselectable="true" hidden><p role="option" class="is-highlighted" aria-selected="true">Fig</p>
		<p role="option">Ham</p></div></div><script>
		const [box, list] = $$('div');
		box.onclick = ({ target }) => {
			box.ariaExpanded = !(list.hidden = !list.hidden);
			if (target.role !== 'option') return;
			chips.insertAdjacentHTML('beforeend', ' <span>' + target.textContent + '<button>Remove</button></span>');
			if (target.textContent === 'Ham') target.remove();
		};
		</script>`))
	for _, value := range []string{"Fig", "Fig", "Ham", "Ham"} {
		s.MustCall("browser_select_option", args{"uid": page.Find("Toppings", "combobox").UID, "value": value})
	}
	s.MustCall("browser_query_dom", args{"selector": "#chips span"}).Says(`"totalMatches":2`)
}

func TestAnIconInALabelTakesItsOwnClick(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label><span onclick="">Code <input></span><i onclick="report('icon', 'pressed')">reveal</i></label>`))
	s.Click(words("reveal"))
	site.Expect("icon", "pressed")
	s.Click(words("Code")).Says("textbox")
}

func TestAWidgetThatIsWorkedByItsHandle(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div role="slider" aria-label="Heat" aria-valuenow="2.0"><b tabindex="0"
		onkeydown="parentNode.ariaValueNow = (+parentNode.ariaValueNow + 1).toFixed(1); report('heat', parentNode.ariaValueNow)">O</b></div>
		<div role="switch" aria-checked="false">Express <b tabindex="0" onclick="parentNode.ariaChecked = true">O</b></div>`))
	s.MustCall("browser_fill_form", byLabels("Heat", "3", "Express", "true")).Says(`"payloadOk":2`).Omits("altered")
	site.Expect("heat", "3.0")
}

func TestARoleIsFoundByItsNameWithoutTheIcon(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<style>i::before { content: "\f013" }</style><button onclick="report('opened', 'yes')"><i></i>&nbsp;Settings</button>`))
	s.MustCall("browser_click", args{"selector": `role=button[name="Settings"]`, "timeoutMs": 1000})
	site.Expect("opened", "yes")
}
