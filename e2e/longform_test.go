package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// A reading of the page shows in the CDP log, so the work is counted and not timed.
func TestAFormIsNotReadAgainForEachField(t *testing.T) {
	const count = 40
	for name, test := range map[string]struct {
		row, role string
		field     func(i int, uid string) harness.Args
	}{
		"by label": {`<label>Part %02d count <input name="p"></label>`, "textbox", func(i int, _ string) harness.Args {
			return harness.Args{"label": fmt.Sprintf("Part %02d count", i), "value": "on"}
		}},
		"by part of a label": {`<label>Part %02d count <input name="p"></label>`, "textbox", func(i int, _ string) harness.Args {
			return harness.Args{"label": fmt.Sprintf("Part %02d", i), "value": "on"}
		}},
		"by uid among lookalikes": {`Part %d <input name="p" aria-label="Count">`, "textbox", func(_ int, uid string) harness.Args {
			return harness.Args{"uid": uid, "value": "on"}
		}},
		"checkboxes": {`<label><input type="checkbox" name="p"> Part %d</label>`, "checkbox", func(i int, _ string) harness.Args {
			return harness.Args{"label": fmt.Sprintf("Part %d", i), "value": "true"}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Start(t, harness.Options{Args: []string{"--cdp-log"}}), harness.NewSite(t)
			var markup strings.Builder
			markup.WriteString(`<form oninput="event.target.closest('p').lastChild.textContent = 'changed'">`)
			for i := range count {
				fmt.Fprintf(&markup, "<p>"+test.row+"<span></span></p>", i)
			}
			page := s.Goto(site.Page(markup.String() + sendForm))
			var fields []harness.Args
			for _, e := range page.Outline() {
				if e.Role == test.role {
					fields = append(fields, test.field(len(fields), e.UID))
				}
			}
			s.MustCall("browser_fill_form", harness.Args{"fields": fields}).Says(`"failed":0`)
			s.Click(page.Find("Send", "button"))
			site.Expect("sent", strings.TrimSuffix(strings.Repeat("p=on|", count), "|"))
			s.Stop()
			path, err := harness.Command(t, harness.Options{Args: []string{"logfile"}, Home: s.Home}).Output()
			if err != nil {
				t.Fatal(err)
			}
			written, err := os.ReadFile(strings.TrimSpace(string(path)))
			if readings := strings.Count(string(written), "Performance.getMetrics"); err != nil || readings == 0 || readings > count/2 {
				t.Errorf("%d readings for %d fields: %v", readings, count, err)
			}
		})
	}
}

func TestAFormSeesWhatItsEarlierFieldsChanged(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<form><label>Town <input name="town" oninput="note.textContent = 'Thanks'"></label> <p id="note"></p>
		<label>Country <input name="country" oninput="caption.textContent = 'Province'"></label>
		<label><span id="caption">State</span> <input name="region"></label> <label>Province code <input name="code"></label>` + sendForm))
	s.MustCall("browser_fill_form", byLabels("Town", "Banff", "Country", "Canada", "Province", "Alberta")).Says(`"failed":0`)
	s.Click(s.Find("Send", "button"))
	site.Expect("sent", "town=Banff|country=Canada|region=Alberta|code=")

	page := s.Goto(site.Page(`<label>Note <input oninput="log.textContent = 'noted'"></label> <p id="log"></p>
		<label>Filter <input oninput="wood.textContent = 'Cedar'"></label>
		<ul><li><span id="wood">Alder</span> <input aria-label="Count" oninput="report('counted', wood.textContent)"><li>Birch <input aria-label="Count"></ul>`))
	s.MustCall("browser_fill_form", harness.Args{"fields": []harness.Args{
		{"label": "Note", "value": "x"}, {"label": "Filter", "value": "Ce"}, page.Find("Count", "textbox").Args(harness.Args{"value": "4"}),
	}}).Says(`"failed":1`, string(fault.StaleRef))
	site.ExpectNo(s, "counted")
}

func TestFillFormTakesSeveralOptionsAsValues(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<form><label>Tongues <select name="t" multiple><option selected>Greek<option>Latin<option>Welsh</select></label>
		<label>Town <input name="town"></label>` + sendForm))
	fill := func(fields ...harness.Args) harness.Args { return harness.Args{"fields": fields} }
	s.MustFail(fault.InvalidArgument, "browser_fill_form", fill(harness.Args{"label": "Tongues", "value": "Greek", "values": []string{"Latin"}}))
	s.MustCall("browser_fill_form", fill(
		harness.Args{"label": "Tongues", "value": "", "values": []string{"Latin", "Welsh"}},
		harness.Args{"label": "Town", "value": "Bath", "values": []string{}}))
	s.Click(page.Find("Send", "button"))
	site.Expect("sent", "t=Latin|t=Welsh|town=Bath")
}
