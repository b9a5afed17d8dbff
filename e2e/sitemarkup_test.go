package e2e

import (
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestGoogleIsAskedWhereItsEncryptedLinksLead(t *testing.T) {
	s, google, shop := harness.Shared(t), harness.NewSite(t), harness.NewSite(t)
	redirect := func(w http.ResponseWriter, r *http.Request) {
		if token := r.FormValue("url"); token != "CAESspent" {
			http.Redirect(w, r, shop.Origin+"/report?visited="+token, http.StatusFound)
		}
	}
	google.Handle("/goto", redirect)
	google.Handle("/url", redirect)
	result := func(href string) string { return `<div class="MjjYud"><a href="` + href + `"><h3>Ropes</h3></a></div>` }
	s.Goto(google.Page(result("/goto?url=CAESone") + result("/url?sa=t&q=&url=CAEStwo") + result("/goto?url=CAESspent") +
		result(google.Origin+"/goto?url=https%3A%2F%2Fexample.org%2Fplain")))
	s.MustCall("search_extract_google", nil).Says(`"count":4`, "where 1 of its links",
		`"url":"`+shop.Origin+`/report?visited=CAESone"`, `"url":"`+shop.Origin+`/report?visited=CAEStwo"`,
		`"url":"`+google.Origin+`/goto?url=CAESspent"`, `"url":"https://example.org/plain"`)
	google.ExpectNo(s, "visited") // a later report of the same page
	shop.ExpectNoneSoFar("visited")
}

func TestIndeedsPayIsNoOtherAttribute(t *testing.T) {
	card := func(key, attributes string) string {
		return `<div class="cardOutline"><div class="job_seen_beacon"><h3><span>new</span>
			<a class="jcs-JobTitle" data-jk="` + key + `" href="/rc/clk?jk=` + key + `"><span title="Cook">Cook</span></a></h3>
			<ul><li data-testid="attribute_snippet_testid">8 hour shift</li>` + attributes + `</ul></div>
			<div data-testid="belowJobSnippet">Feeds crew ` + key + `</div></div>`
	}
	s := harness.Shared(t)
	s.Goto(harness.NewSite(t).Page(card("a", "") +
		card("b", `<li data-testid="attribute_snippet_testid salary-snippet-container">$19 an hour</li>`) +
		card("c", `<li data-testid="attribute_snippet_testid">£30,000 a year</li>`)))
	s.MustCall("jobs_extract_indeed", nil).Omits("shift", "new").Says(`"salary":"","summary":"Feeds crew a"`,
		`"salary":"$19 an hour","summary":"Feeds crew b"`, `"salary":"£30,000 a year"`)
}

func TestAFormsDatesAndTimesAreSpreadOverTheirFields(t *testing.T) {
	question := func(title, controls string, labels ...string) string {
		for _, label := range labels {
			controls += `<input type="text" aria-label="` + label + `" oninput="report('` + title + ` ` + label + `', value)">`
		}
		return `<div class="Qr7Oae"><div role="heading">` + title + ` *</div>` + controls + `</div>`
	}
	const halves = `<div role="listbox" aria-expanded="true" onclick="for (const o of children) o.ariaSelected = o === event.target">
		<div role="option" data-value="AM" aria-selected="true">AM</div><div role="option" data-value="PM" aria-selected="false">PM</div></div>`
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<form>` + question("Birthday", "", "Day of the month", "Month") +
		question("Sailing", `<input type="date">`+halves, "Hour", "Minute") + question("Passage", "", "Hours", "Minutes", "Seconds") + `</form>`))
	answer := func(question, value string) harness.Args { return harness.Args{"question": question, "value": value} }

	s.MustFail(fault.InvalidArgument, "forms_google_set_text", answer("Sailing", "14:30")).Says("YYYY-MM-DD")
	s.MustFail(fault.InvalidArgument, "forms_google_set_text", answer("Birthday", "03/09/1990")).Says("ambiguous")
	s.MustCall("browser_fill", harness.Args{"selector": "[aria-label=Hour]", "text": "2"})
	s.MustCall("browser_fill", harness.Args{"selector": "[aria-label=Minute]", "text": "15"})
	s.MustCall("forms_google_audit", nil).Says(`"missing":["Birthday","Sailing","Passage"]`)

	for title, value := range map[string]string{"Birthday": "1990-03-09", "Sailing": "2031-03-09 14:30", "Passage": "36:05:20"} {
		s.MustCall("forms_google_set_text", answer(title, value)).Says(`"status":"filled"`)
	}
	for field, want := range map[string]string{"Birthday Day of the month": "09", "Sailing Hour": "02", "Passage Seconds": "20"} {
		site.Expect(field, want)
	}
	s.MustCall("forms_google_audit", nil).Says(`"missing":[]`, `"answer":"03-09"`, `"answer":"2031-03-09 02:30 PM"`, `"answer":"36:05:20"`)
}
