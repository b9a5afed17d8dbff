package e2e

import (
	"fmt"
	"html"
	"net/http"
	"strconv"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// The pages here imitate the sites. None was taken from them, and no test reaches them.

func TestGoogleFormIsAuditedAndAnswered(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Origin + "/sites/form.html")
	s.MustCall("forms_google_audit", nil).Says(`"count":11`, `"unansweredCount":4`, `"missing":["Name","Port","Can you swim?","Rate"]`,
		`"type":"linear_scale"`, `"type":"time"`, `"type":"checkbox_grid"`, `"type":"date"`).Omits("About you")

	for question, value := range map[string]string{"name": "Ada", "Story": "Born at sea, and never once ashore.", "date": "2031-05-04", "time": "09:30"} {
		s.MustCall("forms_google_set_text", harness.Args{"question": question, "value": value}).Says(`"status":"filled"`, fmt.Sprintf(`"actualLength":%d`, len(value)))
	}
	s.MustCall("forms_google_set_dropdown", harness.Args{"question": "Port", "option": "Cork"}).Says(`"status":"selected"`, `"chosen":"Cork"`, `"selectedLabels":["Cork"]`)
	s.MustCall("forms_google_set_checkbox", harness.Args{"question": "Skills", "option": "Knots"}).Says(`"status":"set"`, `"before":"false","after":"true"`)
	s.MustCall("forms_google_set_checkbox", harness.Args{"question": "Skills", "option": "Charts", "checked": false}).Says(`"before":"false","after":"false"`)
	for range 2 {
		s.MustCall("forms_google_set_radio", harness.Args{"question": "swim", "option": "Yes"}).Says(`"status":"selected"`, `"ariaChecked":"true"`)
	}
	s.MustCall("forms_google_set_grid", harness.Args{"question": "Rate", "row": "Food", "column": "Good"}).Says(`"cellLabel":"Good, response for Food"`)
	s.MustCall("forms_google_audit", harness.Args{"maxQuestions": 1}).Says(`"count":1`, `"missing":["Rate"]`)
	s.MustCall("forms_google_set_grid", harness.Args{"question": "Rate", "row": "Bunks", "column": "Poor"})
	s.MustCall("forms_google_set_grid", harness.Args{"question": "Watches", "row": "Monday", "column": "Night"})

	s.MustCall("forms_google_audit", harness.Args{"maxAnswerChars": 20}).
		Says(`"missing":[]`, `{"Bunks":"Poor","Food":"Good"}`, `{"Monday":["Night"]}`, `["Knots"]`, `"answer":"09:30"`, `"Born at sea, and`).Omits("ashore")
	for key, want := range map[string]string{"name": "Ada", "minute": "30", "date": "2031-05-04", "port": "Cork", "Knots": "true", "Yes": "true"} {
		site.Expect(key, want)
	}
	site.ExpectNo(s, "boat", "Charts")
}

func TestGoogleFormSettersSayWhatWentWrong(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Origin + "/sites/form.html")
	s.MustFail(fault.Ambiguous, "forms_google_set_text", harness.Args{"question": "Start", "value": "x"}).Says("Start date", "Start time")
	s.MustFail(fault.NotFound, "forms_google_set_text", harness.Args{"question": "boat", "match": "exact", "value": "x", "timeoutMs": 100}).Says("Name of your boat")
	s.MustFail(fault.InvalidArgument, "forms_google_set_text", harness.Args{"question": "Port", "value": "Cork"}).Says("forms_google_set_dropdown")
	s.MustFail(fault.InvalidArgument, "forms_google_set_text", harness.Args{"question": "time", "value": "noon"})
	s.MustFail(fault.NotFound, "forms_google_set_radio", harness.Args{"question": "swim", "option": "Maybe"}).Says("Yes")
	s.MustFail(fault.NotFound, "forms_google_set_dropdown", harness.Args{"question": "Port", "option": "Oslo"}).Says("Bergen")
	s.Snapshot().Omits("Bergen")
	s.MustCall("forms_google_set_checkbox", harness.Args{"question": "Skills", "option": "Flying"}).Says(`"status":"failed"`)
	s.MustCall("forms_google_set_text", harness.Args{"question": "Name", "value": "Ada Lovelace"}).Says(`"status":"failed"`, `"actualValue":"Ada Love"`)
}

// serveJobs serves two pages of jobs, and the second again for any later one.
func serveJobs(site *harness.Site, withLinks bool) string {
	return site.Handle("/jobs", func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.Atoi(r.FormValue("start"))
		start = min(start, 10)
		w.Header().Set("Content-Type", "text/html")
		for _, n := range []int{start, start, start + 1, start + 2} {
			fmt.Fprintf(w, `<div class="job_seen_beacon"><h2><a data-jk="k%[1]d" href="/viewjob?jk=k%[1]d"><span>Cook / Mate</span></a></h2>
				<span data-testid="company-name">Boat %[1]d</span><div class="job-snippet"><ul><li>Knows Cloudflare</li><li>Swims</li></ul></div></div>`, n)
		}
		if withLinks && start == 0 {
			fmt.Fprint(w, `<nav aria-label="pagination"><a aria-label="Next Page" href="/jobs?start=10">&gt;</a></nav>`)
		} else if withLinks {
			fmt.Fprint(w, `<nav aria-label="pagination"><a href="/jobs">1</a></nav>`)
		}
	})
}

func TestIndeedJobsAreReadSavedAndPaged(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	jobs := serveJobs(site, true)
	s.Goto(jobs + "?q=cook")
	args := harness.Args{"limit": 2, "saveDir": "output/jobs"}
	s.MustCall("jobs_extract_indeed", args).Says(`"count":2`, `"total":3`, `"jobKey":"k1"`, "Cook _ Mate-2.txt").Omits("blocked")
	s.MustCall("jobs_indeed_next_page", nil).Says(`"clicked":false`, `"navigated":true`, `"start":10`, "q=cook").Omits(`"end"`)
	s.MustCall("jobs_extract_indeed", args).Says("Boat 10", "Cook _ Mate (2).txt")
	want := "Title: Cook / Mate\nCompany: Boat 0\nLocation: \nSalary: \nURL: " + site.Origin + "/viewjob?jk=k0\nSummary:\nKnows Cloudflare Swims\n"
	if got := string(s.ReadFile("output/jobs/Cook _ Mate.txt")); got != want {
		t.Errorf("the first file holds %q, want %q", got, want)
	}
	s.MustCall("jobs_indeed_next_page", harness.Args{"mode": "auto"}).Says(`"navigated":false`, `"end":true`)
	s.MustFail(fault.Permission, "jobs_extract_indeed", harness.Args{"saveDir": "elsewhere"})

	s.Goto(jobs)
	s.MustCall("jobs_indeed_next_page", harness.Args{"mode": "click"}).Says(`"clicked":true`, "start=10")
	s.Goto(serveJobs(harness.NewSite(t), false) + "?start=10")
	s.MustCall("jobs_indeed_next_page", nil).Says(`"start":20`, `"end":true`)
	s.Goto(site.Page(`<h1>Request Blocked</h1>`))
	s.MustCall("jobs_extract_indeed", nil).Says(`"blocked":true`, `"authRequired":false`).Omits(`"jobs"`)
}

func TestIndeedAutoPagingClicksWhenTheAddressFails(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/second", `<div class="job_seen_beacon"><h2>Bosun</h2></div>`)
	s.Goto(site.Handle("/first", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("start") != "" {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `<div class="job_seen_beacon"><h2>Cook</h2></div><a href="/second">Next</a>`)
	}))
	s.MustCall("jobs_indeed_next_page", harness.Args{"mode": "auto"}).Says(`"clicked":true`)
	s.MustCall("jobs_extract_indeed", nil).Says("Bosun")
}

func TestGoogleSearchPassesConsentAndReadsResults(t *testing.T) {
	site := harness.NewSite(t)
	search := site.Handle("/search", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if _, err := r.Cookie("consent"); err != nil {
			fmt.Fprint(w, `<button>Disagree</button><button onclick="document.cookie = 'consent=1'; location.reload()">Accept all</button>`)
			return
		}
		fmt.Fprintf(w, `<div id="search"><div class="MjjYud"><div class="g"><a href="/url?q=https://example.org/a%%3Fb&sa=U"><h3>About %s</h3></a><div class="VwiC3b">I am not a robot</div></div></div>
			<div class="g" hidden><a href="https://example.org/hidden"><h3>Hidden</h3></a></div>
			<div class="g"><a href="https://example.org/two"><h3>Second</h3></a></div></div>`, html.EscapeString(r.FormValue("q")))
	})
	s := harness.Start(t, harness.Options{Env: []string{"SKIFF_SEARCH_URL=" + search}})
	s.MustCall("search_google", harness.Args{"query": "c# 1+1"}).Says(`"count":2`, `{"title":"About c# 1+1","url":"https://example.org/a?b","snippet":"I am not a robot"}`).Omits("Hidden")
	s.MustCall("search_extract_google", harness.Args{"limit": 1, "saveDir": "output"}).Says(`"count":1`)
	if got, want := string(s.ReadFile("output/About c# 1+1.txt")), "Title: About c# 1+1\nURL: https://example.org/a?b\nSnippet:\nI am not a robot\n"; got != want {
		t.Errorf("the file holds %q, want %q", got, want)
	}
	s.MustFail(fault.InvalidArgument, "search_google", harness.Args{"query": " "})
	s.Goto(site.Page(`<p>Our systems have detected unusual traffic.</p>`))
	s.MustCall("search_extract_google", nil).Says(`"blocked":true`).Omits(`"results"`)
}

func TestSiteToolsSayWhenALayoutIsUnknown(t *testing.T) {
	for _, tool := range []string{"forms_google_audit", "jobs_extract_indeed", "search_extract_google"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			s := harness.Shared(t)
			s.Goto(harness.NewSite(t).Page(`<h1>Something else</h1>`))
			s.MustFail(fault.NotFound, tool, nil).Says("not recognised")
		})
	}
}
