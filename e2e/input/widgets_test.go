package input

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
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

func TestAGridThatAllowsSeveralCellsSaysNothingOfAListInIt(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div role="grid" aria-multiselectable="true"><button onclick="l.hidden = false">Kind</button>
		<div id="l" role="listbox" hidden onclick="report('set', 'Fig'); hidden = true"><p role="option" aria-selected="true">Fig</p></div></div>`))
	s.MustCall("browser_select_option", args{"selector": "button", "value": "Fig"})
	site.Expect("set", "Fig")
}

func TestAListIsShutByWhatTheBoxAroundItsFieldSays(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div id="box" role="combobox" aria-expanded="false" onkeydown="if (event.key === 'Escape') ariaExpanded = !(l.hidden = true)">
		<input onclick="box.ariaExpanded = !(l.hidden = false)"><p id="chips"></p></div>
		<div id="l" role="listbox" hidden onmousedown="return false" onclick="chips.append('Fig'); innerHTML = 'No more'"><p role="option">Fig</p></div>`))
	s.MustCall("browser_select_option", args{"selector": "input", "value": "Fig"})
	s.Snapshot().Says("Fig", "collapsed").Omits("No more")
}

func TestATimeWhosePeriodIsStillAPlaceholder(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div role="group" aria-label="Time" onkeydown="const part = event.target;
		part.textContent = /[AP]/.test(event.key) ? event.key + 'M' : (part.textContent + event.key).slice(-2); report('time', textContent)"
		><b role="spinbutton" tabindex="0" aria-valuemax="12">hh</b>:<b role="spinbutton" tabindex="0" aria-valuemax="59">mm</b
		><b role="spinbutton" tabindex="0" aria-valuemax="1">aa</b></div>`))
	s.MustCall("browser_fill_form", byLabels("Time", "14:30")).Omits("altered")
	site.Expect("time", "02:30PM")
}

func TestAListButtonThatIsRedrawnWithItsValueInADisabledField(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<dialog><label for="unit">Unit</label><p id="place"></p><ul id="list" role="listbox" hidden>
		<li role="option">min<li role="option">sec</ul></dialog><script>
		const draw = (value) => place.innerHTML = '<button aria-haspopup="true" aria-controls="list" aria-expanded="false">' +
			'<input id="unit" disabled style="pointer-events:none" value="' + value + '"></button>';
		place.onclick = () => $('button').ariaExpanded = !(list.hidden = !list.hidden);
		list.onclick = ({ target }) => { list.hidden = true; draw(target.textContent); };
		draw('min');
		$('dialog').showModal();
		</script>`))
	s.MustCall("browser_select_option", args{"selector": "button", "value": "sec"}).Omits("still open")
	s.MustCall("browser_take_snapshot", nil).Says("dialog", `value="sec"`)
	s.MustCall("browser_fill_form", args{"fields": []args{{"label": "Unit", "value": "min"}}, "timeoutMs": 1000}).Says(`"payloadOk":1`)
	s.MustCall("browser_take_snapshot", nil).Says("dialog", `value="min"`)
}

func TestAClickPrefersAButtonToItsTitle(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<h1><span>Sign in</span></h1><button onclick="report('signed', 'in')">Sign in</button>
		<h2 onclick="">Erase</h2><button>Erase</button><h2 style="cursor:pointer">Move</h2><button>Move</button>`))
	s.Click(words("Sign in")).Says(`button \"Sign in\"`)
	site.Expect("signed", "in")
	s.MustFail(fault.Ambiguous, "browser_click", args{"text": "Erase"})
	s.MustFail(fault.Ambiguous, "browser_click", args{"text": "Move"})
}

func TestAListThatWantsItsChoiceConfirmed(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	open := func(kind, confirm string) args {
		page := s.Goto(site.Page(`<div id="host" onclick="d.showModal()"><template shadowrootmode="open">Fruit <slot></slot>
			<button aria-haspopup="dialog" aria-label="Fruit" style="position:absolute;clip:rect(0 0 0 0);opacity:0;width:90px;height:20px"></button>
			</template></div><dialog id="d"><form method="dialog"><label><input type="` + kind + `" name="f" value="Fig">Fig</label>
			<label><input type="` + kind + `" name="f" value="Done">Done</label><button>Cancel</button>
			<button onclick="report('kept', host.textContent = $(':checked').value)">` + confirm + `</button></form></dialog>`))
		return args{"uid": page.Find("Fruit", "button").UID, "timeoutMs": 1000}
	}
	for kind, value := range map[string]string{"radio": "Fig", "checkbox": "Done"} {
		call := open(kind, "OK")
		call["value"] = value
		s.MustCall("browser_select_option", call).Omits("dialog")
		site.Expect("kept", value)
	}
	call := open("radio", "Weiter")
	call["value"] = "Fig"
	s.MustCall("browser_select_option", call).Says("left open", `button "Weiter"`, `radio "Fig" checked`)
}

func TestABranchOfAListIsNoChoice(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<input aria-label="Place" readonly onclick="m.hidden ^= 1" onkeydown="m.hidden = leaf.hidden = true">
		<div id="m" role="menu" hidden><p role="menuitem" onclick="leaf.hidden = false">Europe</p>
		<p id="leaf" role="menuitem" hidden onclick="$('input').value = 'Europe / France'; m.hidden = true">France</p></div>`))
	place := page.Find("Place", "textbox").UID
	s.MustCall("browser_select_option", args{"uid": place, "value": "Europe"}).Says(`"altered":true`)
	s.MustCall("browser_select_option", args{"uid": place, "values": []string{"Europe", "France"}}).Omits("altered")
	s.MustCall("browser_take_snapshot", nil).Says(`value="Europe / France"`)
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

func TestALinkToAnotherPageIsAnotherLink(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<p><a href="/general">Help</a></p><p hidden><a href="/network">Help</a></p>
		<button onclick="for (const tab of $$('p')) tab.hidden = !tab.hidden">Network</button>`))
	s.Click(page.Find("Network", "button"))
	s.Snapshot().Omits(page.Find("Help", "link").UID + " ")
}
