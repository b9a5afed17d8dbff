package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// sendForm reports the first form's entries as "sent".
const sendForm = `<button type="button" onclick="report('sent', [...new FormData(document.forms[0])].map((e) => e.join('=')).join('|'))">Send</button>`

// byLabels returns fill_form's arguments for pairs of label and value.
func byLabels(pairs ...any) harness.Args {
	var fields []harness.Args
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, harness.Args{"label": pair[0], "value": pair[1]})
	}
	return harness.Args{"fields": fields}
}

func TestFillFormSetsEveryKindOfField(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<form>
		<label>Company name <input name="company"></label> <label>Name * <input name="name"></label>
		<div><span>Town</span><input name="town"></div> <label>Age <input name="age" type="number"></label>
		<label>Born <input name="born" type="date"></label> <label>About <textarea name="about">old</textarea></label>
		<label>Country <select name="country"><option>Peru<option value="uk">United Kingdom</select></label>
		<label>Tongues <select name="tongue" multiple><option selected>Greek<option>Latin<option>Welsh</select></label>
		<fieldset><legend>Do you drive?</legend><label><input type="radio" name="drive" value="y">Yes</label><label><input type="radio" name="drive" value="n">No</label></fieldset>
		<div><p>Do you sail?</p><input type="radio" name="sail" value="y"> Yes <input type="radio" name="sail" value="n"> No</div>
		<fieldset><legend>Toppings</legend><label><input type="checkbox" name="top" value="ham" checked>Ham</label>
			<label><input type="checkbox" name="top" value="egg">Egg</label><label><input type="checkbox" name="top" value="fig">Fig</label></fieldset>
		<label><input type="checkbox" name="news" checked>News</label> <label><input type="checkbox" name="terms" checked>I accept the terms</label>
		<input id="code" name="code" aria-label="Code"> <input name="pin" aria-label="PIN">` + sendForm))

	args := byLabels("name", "Ada", "Town", "Bath", "Age", 36, "Born", "1815-12-10", "About", "one\ntwo", "Country", "United Kingdom",
		"Tongues", []string{"Latin", "Welsh"}, "Do you drive", true, "sail", "No", "Toppings", []string{"Egg", "Fig"}, "News", false, "terms", true)
	named, _ := args["fields"].([]harness.Args)
	args["fields"] = append(named, harness.Args{"selector": "#code", "value": "X1"}, page.Find("PIN", "textbox").Args(harness.Args{"value": "42"}))
	s.MustCall("browser_fill_form", args).Says(`"count":14`, `"payloadOk":14`, `"failed":0`).Omits("results", "Ada")
	s.Click(page.Find("Send", "button"))
	site.Expect("sent", "company=|name=Ada|town=Bath|age=36|born=1815-12-10|about=one\ntwo|country=uk|tongue=Latin|tongue=Welsh|drive=y|sail=n|top=egg|top=fig|terms=on|code=X1|pin=42")
}

func TestFillFormReachesFramesShadowRootsAndWidgets(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/card", `<label>Card <input required oninput="report('card', value)"></label>`)
	s.Goto(site.Page(fmt.Sprintf(`<iframe src="%s/card"></iframe><div id="host"></div>
		<div role="radiogroup" aria-label="Size" aria-required="true">
			<div role="radio" aria-checked="false">Small</div><div role="radio" aria-checked="false">Large</div></div>
		<div role="combobox" aria-label="Colour" aria-required="true" aria-controls="list" id="colour" onclick="list.hidden = false">Select...</div>
		<div role="listbox" id="list" hidden onclick="colour.textContent = event.target.textContent; hidden = true; report('colour', colour.textContent)">
			<div role="option">Red</div><div role="option">Teal</div></div>
		<div contenteditable aria-label="Notes" aria-required="true" oninput="report('notes', innerText)"></div>
		<script>
			host.attachShadow({mode: 'closed'}).innerHTML = '<label>Coupon <input required oninput="report(\'coupon\', value)"></label>';
			for (const r of $$('[role=radio]')) r.onclick = () => { r.ariaChecked = 'true'; report('size', r.textContent); };
		</script>`, site.OtherOrigin)))
	s.Await("Card", "textbox")

	s.MustCall("browser_form_audit", nil).Says(`"missingCount":5`, `"kind":"radio","label":"Size"`, `"kind":"select","label":"Colour"`, `"kind":"contenteditable"`, `"frameId":"f1"`)
	s.MustCall("browser_fill_form", byLabels("Card", "4242", "Coupon", "TEN", "Size", "Large", "Colour", "Teal", "Notes", "hello")).Says(`"failed":0`).Omits("results")
	for key, want := range map[string]string{"card": "4242", "coupon": "TEN", "size": "Large", "colour": "Teal", "notes": "hello"} {
		site.Expect(key, want)
	}
	s.MustCall("browser_form_audit", nil).Says(`"missingCount":0`, `"missing":[]`)
}

func TestFillFormFollowsAPageThatReacts(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<form>
		<label>Email address <input name="email"></label>
		<label>Country <select name="country" onchange="fetch('/delay?ms=150').then(() => { region.innerHTML = '<option>Lima<option>Cusco' })"><option>Chile<option>Peru</select></label>
		<label>Region <select name="region" id="region"><option>Cusco<option>Maule</select></label>
		<label><input type="checkbox" onchange="setTimeout(() => { more.hidden = false }, 300)">Ship it</label>
		<p id="more" hidden><label>Address <input name="address"></label></p>
		<label>Street <input name="street" oninput="hints.hidden = false" onblur="hints.hidden = true"></label>
		<div style="position:relative"><div id="hints" hidden style="position:absolute;inset:-4px;background:#fff">Hints</div><label>Floor <input name="floor"></label></div>` + sendForm))
	s.MustCall("browser_fill_form", byLabels("Country", "Peru", "Region", "Cusco", "Ship it", true, "Address", "1 Quay", "Street", "Quay", "Floor", "2")).Says(`"failed":0`).Omits("results")
	s.Click(page.Find("Send", "button"))
	site.Expect("sent", "email=|country=Peru|region=Cusco|address=1 Quay|street=Quay|floor=2")
}

func TestFillFormSaysWhatWentWrong(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<form><label>Home phone <input name="home"></label><label>Work phone <input name="work"></label>
		<label>Message <input name="message"></label><label>Code <input name="code" onblur="value = value.toUpperCase()"></label>
		<label>Password <input type="password" maxlength="4"></label><label>Plan <select><option>Free</select></label>
		<label><input type="checkbox" onclick="return false">Stuck</label><label>Last <input name="last"></label>` + sendForm))
	args := byLabels("phone", "1", "age", "3", "Code", "ab", "Password", "hunter2", "Plan", "Gold", "Stuck", true, "Last", "z")
	args["timeoutMs"] = 1000
	s.MustCall("browser_fill_form", args).
		Says(`"failed":4`, `"AMBIGUOUS"`, page.Find("Work phone", "textbox").UID, `no field has the label \"age\"`, `"actualValue":"AB"`, `it has \"Free\"`, `"actualValue":"false"`).
		Omits("hunt", `"label":"Last"`)
	s.Click(page.Find("Send", "button"))
	site.Expect("sent", "home=|work=|message=|code=AB|last=z")

	s.MustFail(fault.InvalidArgument, "browser_fill_form", byLabels("Last", harness.Args{"a": 1}))
	s.MustFail(fault.InvalidArgument, "browser_fill_form", harness.Args{"fields": []string{}})
}

func TestFillFormReadsBackFieldsThatWereRedrawn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<p id="box"><label>Lost <input></label><label>Gone <input></label></p>
		<label><input type="checkbox" onchange="box.innerHTML = '<label>Lost <input></label>'">Redraw</label>`))
	s.MustCall("browser_fill_form", byLabels("Lost", "a", "Gone", "b", "Redraw", true)).
		Says(`"label":"Lost","altered":true,"actualValue":""`, `"label":"Gone","unverified":true`)
}

func TestFillFormStopsAtADialog(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label>First <input></label><label><input type="checkbox" onclick="confirm('Sure?')">Risky</label><label>Last <input></label>`))
	s.MustCall("browser_fill_form", byLabels("First", "a", "Risky", true, "Last", "z")).
		Says(`"message":"Sure?"`, `"label":"Last","code":"DIALOG_OPEN","error":"not reached"`, `"label":"First","unverified":true`)
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	s.Snapshot().Says(`value="a"`).Omits(`value="z"`)
}

func TestFillFormListsEveryFieldUnderCompat(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Args: []string{"--compat"}}), harness.NewSite(t)
	s.Goto(site.Page(`<label>Username <input></label><input id="b"><div>Plan <label><input type="radio" name="p">Free</label><label><input type="radio" name="p">Team</label></div>`))
	s.MustCall("browser.fill_form", harness.Args{"fields": []harness.Args{
		{"label": "name", "value": "a"}, {"selector": "#b", "value": 2}, {"label": "Plan", "kind": "radio", "value": "Team"},
	}}).Says(`"payloadOk":3`, `{"ok":true,"via":"label","label":"name","kind":"text"}`, `"via":"selector"`, `"via":"label+role","label":"Plan","kind":"radio"`)
}

func TestFormAuditNamesWhatBlocksTheForm(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<form>
		<div><input required name="one" placeholder="Nickname"></div><div><input required name="two"></div>
		<fieldset><legend>Plan</legend><label><input type="radio" name="plan" value="f" required>Free</label><label><input type="radio" name="plan" value="t">Team</label></fieldset>
		<label>Hidden <input required hidden></label><input required disabled aria-label="Off"><input aria-label="Optional">
		<input aria-label="Email" type="email" value="nope"><input aria-label="Tax id" value="1" aria-invalid="true" aria-errormessage="why"><p id="why">Nine digits</p>` + sendForm))
	type entry struct{ UID, Label, Selector string }
	audit := s.MustCall("browser_form_audit", nil).
		Says(`"missingCount":3`, `"label":"Nickname"`, `"label":"two"`, `"groupName":"plan"`, `"invalidCount":2`, `"message":"Nine digits"`).Omits("Hidden", "Off", "Optional")
	s.MustCall("browser_form_audit", harness.Args{"maxItems": 1, "includeSelectors": false}).Says(`"missingCount":3`, "Only the first 1").Omits("selector", "Plan")

	missing := harness.Field[[]entry](audit, "missing")
	s.MustCall("browser_fill_form", harness.Args{"fields": []harness.Args{
		{"label": missing[0].Label, "value": "a"}, {"selector": missing[1].Selector, "value": "b"}, {"uid": missing[2].UID, "value": "Team"},
	}}).Says(`"failed":0`)
	s.Click(s.Find("Send", "button"))
	site.Expect("sent", "one=a|two=b|plan=t")
}
