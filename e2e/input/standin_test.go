package input

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// The list writes to its select, and never reads it again.
const standIn = `<select id=port name=port style="display: none"><option>Oslo<option>Lima</select><div style="display: inline-block">
	<span style="cursor: pointer" onclick="$('#ports').style.clip = 'auto'">Oslo</span>
	<div id=ports style="position: absolute; clip: rect(0, 0, 0, 0); background: white"><ul style="cursor: pointer">
		<li class=choice onclick="pick(this)">Oslo<li class=choice onclick="pick(this)">Lima</ul></div></div>
	<script>function pick({ innerText }) {
		$('#port').value = $('#port + div span').textContent = innerText;
		$('#ports').style.clip = 'rect(0, 0, 0, 0)';
		report('port', innerText);
	}</script>`

func TestASelectIsSetThroughTheListThatReplacesIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label for=port>Port</label> ` + standIn + `<div style="margin-top: 6em"><label for=cargo>Cargo</label>
		<select id=cargo multiple style="position: absolute; width: 1px; height: 1px; clip: rect(0, 0, 0, 0)"
			onchange="report('cargo', this.selectedOptions.length)"><option>Tea<option>Salt<option>Wool</select></div>`)).Omits("choice")
	fields := []args{{"label": "Port", "value": "Lima"}, {"label": "Cargo", "values": []string{"Tea", "Wool"}}}
	s.MustCall("browser_fill_form", args{"fields": fields, "timeoutMs": 1000}).Says(`"failed":0`, `clickable "Lima"`)
	site.Expect("port", "Lima")
	site.Expect("cargo", "2")
}

func TestALabelLeadsToTheEditorThatReplacesItsField(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<label for=to>To</label><div><textarea id=to name=to hidden></textarea><ul><li><input oninput="report('to', value)"></ul></div>
		<label for=body>Body</label><textarea id=body name=body hidden></textarea><div><div contenteditable oninput="report('body', innerText)"></div></div>
		<label for=fax>Fax</label><input id=fax hidden><div><label>Phone <input oninput="report('phone', value)"></label></div>`))
	s.MustCall("browser_fill_form", byLabels("To", "Cy", "Body", "Ahoy", "Fax", "123")).Says(`"failed":1`)
	site.Expect("to", "Cy")
	site.Expect("body", "Ahoy")
	site.ExpectNo(s, "phone")
}

func TestALabelLeadsToARichEditorWithANameOrAFrameOfItsOwn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	frame := site.Page(`<body contenteditable oninput="report('letter', innerText)">Old`)
	s.Goto(site.Page(`<label for=a>Note</label><textarea id=a hidden></textarea><div><select><option>Serif</select><input name=url hidden>
		<div contenteditable aria-label="Editing area" oninput="report('note', innerText)"></div></div>
		<label for=b>Letter</label><textarea id=b hidden></textarea><div><button>Bold</button><iframe src="` + frame + `"></iframe></div>`))
	s.MustCall("browser_fill_form", byLabels("Note", "Ahoy", "Letter", "Dear Cy")).Says(`"payloadOk":2`)
	site.Expect("note", "Ahoy")
	site.Expect("letter", "Dear Cy")
	s.MustCall("browser_fill", args{"selector": "iframe", "text": "Dear Al"})
	site.Expect("letter", "Dear Al")
}

func TestAFieldsetAsksForTheWidgetsDeepInIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	deep := `<div><div><div><div><div><div><div><div>`
	s.Goto(site.Page(`<fieldset><legend>Reason</legend>` + deep + `<input onchange="report('reason', value)"></fieldset>
		<fieldset><legend>Block type</legend>` + deep + `<div role=radiogroup><label><input type=radio name=k>Whole</label>
		<label><input type=radio name=k onchange="report('type', 'partial')">Partial</label></fieldset>`))
	s.MustCall("browser_fill_form", byLabels("Reason", "Spam", "Block type", "Partial")).Says(`"failed":0`)
	site.Expect("reason", "Spam")
	site.Expect("type", "partial")
}
