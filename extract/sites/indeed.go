package sites

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Job is one job of a list. What the page does not give is empty.
type Job struct {
	Title    string `json:"title"`
	Company  string `json:"company"`
	Location string `json:"location"`
	Salary   string `json:"salary"`
	Summary  string `json:"summary"`
	URL      string `json:"url"`
	Key      string `json:"jobKey"`
}

// File returns the stem of the name to save the job under, and the text.
func (j Job) File() (stem, text string) {
	return cmp.Or(j.Title, "job"), fmt.Sprintf("Title: %s\nCompany: %s\nLocation: %s\nSalary: %s\nURL: %s\nSummary:\n%s",
		j.Title, j.Company, j.Location, j.Salary, j.URL, j.Summary)
}

// JobList is one page of Indeed's results.
type JobList struct {
	State   State
	Jobs    []Job
	NextUID string // of the link to the next page
	Last    bool   // the page shows that none follows
}

// Jobs reads a page of Indeed. The site's notices count only where there are
// no jobs, since a job may quote any of them.
func (p Page) Jobs() JobList {
	list := JobList{State: Listed, Jobs: p.jobsOn(indeed.cards.find(p.root))}
	if len(list.Jobs) == 0 {
		for _, posting := range p.things("JobPosting") {
			list.Jobs = append(list.Jobs, p.postedJob(posting))
		}
	}
	if len(list.Jobs) == 0 {
		list.Jobs = p.jobsOn(p.root.Find(indeed.jobLink).Closest(indeed.roleCard))
	}
	list.Jobs = distinct(list.Jobs, func(j Job) [4]string { return [4]string{j.Title, j.Company, j.Location, j.URL} })
	next := p.nextLink()
	list.NextUID = attribute(next, uidAttribute)
	list.Last = len(list.Jobs) == 0 || next.Length() == 0 && p.root.Find(indeed.pagination).Length() > 0
	if len(list.Jobs) > 0 {
		return list
	}
	switch text := textOf(p.root); {
	case indeed.empty.occurIn(text):
	case indeed.signIn.occurIn(text):
		list.State = SignIn
	case indeed.blocked.occurIn(text), p.isChallenge():
		list.State = Blocked
	default:
		list.State = Unrecognised
	}
	return list
}

func (p Page) jobsOn(cards *goquery.Selection) []Job {
	var jobs []Job
	for _, card := range cards.EachIter() {
		job := Job{
			Title: indeed.title.text(card), Company: indeed.company.text(card), Location: indeed.location.text(card),
			Salary: salaryOn(card), Summary: cmp.Or(indeed.summary.text(card), indeed.summary.text(card.Closest(indeed.box))),
			URL: p.absolute(cmp.Or(attribute(within(card, indeed.jobLink), "href"), attribute(within(card, indeed.link), "href"))),
		}
		keyed := "[" + indeed.key + "]"
		job.Key = cmp.Or(attribute(within(card, keyed), indeed.key), attribute(card.Closest(keyed), indeed.key))
		if link, err := url.Parse(job.URL); err == nil {
			job.Key = cmp.Or(job.Key, link.Query().Get("jk"))
		}
		if job.Title != "" || job.Company != "" || job.URL != "" {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// salaryOn falls back on the card's other attributes, most of which are no pay: "Full-time", "8 hour shift", "401(k)".
func salaryOn(card *goquery.Selection) string {
	amounts := card.Find(indeed.attribute).FilterFunction(func(_ int, item *goquery.Selection) bool {
		return regexp.MustCompile(`\p{Sc}|\b[A-Z]{3} ?\d|\d (an?|per) (hour|day|week|month|year)`).MatchString(textOf(item))
	})
	return cmp.Or(indeed.salary.text(card), textOf(amounts.First()))
}

func (p Page) nextLink() *goquery.Selection {
	next := indeed.next.find(p.root)
	if next.Length() == 0 {
		// The whole name must fit, or a job for a Next.js developer would.
		next = p.root.Find("a").FilterFunction(func(_ int, link *goquery.Selection) bool {
			return phrases{"next", "next page"}.include(strings.Trim(nameOf(link), " >»›→"))
		})
	}
	return next.Not("[aria-disabled=true]").First()
}

// Repeats reports whether l has no job that earlier lacks, as Indeed answers past the last page.
func (l JobList) Repeats(earlier JobList) bool {
	return !slices.ContainsFunc(l.Jobs, func(job Job) bool {
		return !slices.ContainsFunc(earlier.Jobs, func(old Job) bool { return old == job || job.Key != "" && old.Key == job.Key })
	})
}

// NextJobsURL returns the address of the page after the one at address, and the offset that it starts at.
func NextJobsURL(address string) (next string, start int, err error) {
	page, err := url.Parse(address)
	if err != nil {
		return "", 0, err
	}
	// The other parameters stay as written, even those that Go could not parse.
	var kept []string
	for pair := range strings.SplitSeq(page.RawQuery, "&") {
		if value, isOffset := strings.CutPrefix(pair, indeed.offset+"="); isOffset {
			start, _ = strconv.Atoi(value) // anything else means the first page
		} else {
			kept = append(kept, pair)
		}
	}
	start = max(start, 0) + indeed.pageSize
	page.RawQuery, page.Fragment = joinSome("&", append(kept, indeed.offset+"="+strconv.Itoa(start))...), ""
	return page.String(), start, nil
}
