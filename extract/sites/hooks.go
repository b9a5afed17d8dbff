package sites

// Every selector and phrase that belongs to one site is in this file. Where a
// field has several hooks, the first that matches counts.

// GoogleSearchURL is where a search goes unless the owner says otherwise.
const GoogleSearchURL = "https://www.google.com/search"

var indeed = struct {
	cards, title, company, location, salary, summary, next hooks
	box, attribute, link, jobLink, roleCard, pagination    string
	blocked, signIn, empty                                 phrases
	key, offset                                            string
	pageSize                                               int
}{
	cards: hooks{`[data-testid="job-card"]`, `.job_seen_beacon`, `.jobsearch-SerpJobCard`, `a.tapItem`},
	title: hooks{
		`.jcs-JobTitle span[title]`, `.jcs-JobTitle`, `h2 a span`, `h2 span`, `[data-testid="job-title"]`,
		`h2`, `a[aria-label]`, `h3, [role=heading]`, `a`,
	},
	company:    hooks{`[data-testid="company-name"]`, `.companyName`},
	location:   hooks{`[data-testid="text-location"]`, `.companyLocation`},
	salary:     hooks{`.salary-snippet-container`, `.salary-snippet`, `[data-testid~="salary-snippet-container"]`},
	summary:    hooks{`.job-snippet`, `[data-testid="job-snippet"]`, `[data-testid="belowJobSnippet"]`},
	box:        `.cardOutline, [data-testid="slider_item"]`,
	attribute:  `[data-testid="attribute_snippet_testid"]`,
	next:       hooks{`a[aria-label="Next Page"]`, `a[aria-label="Next"]`, `a[data-testid="pagination-page-next"]`, `a[rel~=next]`},
	jobLink:    `a[href*="viewjob"], a[href*="jk="], a[data-jk]`,
	link:       `a[href^="/"]`,
	roleCard:   `li, article, [role=listitem], [role=article]`,
	pagination: `nav[aria-label*="pagination" i], [data-testid^="pagination-page"]`,
	blocked:    phrases{"request blocked", "cloudflare", "additional verification required"},
	signIn:     phrases{"to see more than one page of jobs, create an account or sign in"},
	empty:      phrases{"did not match any jobs"},
	key:        "data-jk",
	offset:     "start",
	pageSize:   10,
}

var googleSearch = struct {
	snippet, consent             hooks
	result, title, area, heading string
	blocked, empty, consentNames phrases
}{
	result:       `div.MjjYud, div.g`,
	title:        `h3`,
	snippet:      hooks{`.VwiC3b`, `.IsZvec`, `.aCOpRe`},
	area:         `#search`,
	heading:      `h3, [role=heading][aria-level="3"]`,
	consent:      hooks{`button#L2AGLb`, `button#W0wltc`},
	consentNames: phrases{"i agree", "accept all", "accept all cookies", "agree"},
	blocked:      phrases{"unusual traffic", "not a robot", "verifying your request"},
	empty:        phrases{"did not match any documents", "no results found for"},
}

var googleForms = struct {
	questions                                hooks
	title, required, paragraph, list, option string
	checkbox, radio, input, anything         string
	parts                                    map[Part]string
	cellInfix                                string
	prompts                                  phrases
}{
	questions: hooks{`div.Qr7Oae`, `form [role=listitem]:has([role=heading])`},
	title:     `[role=heading]`,
	required:  `[aria-required=true], [required], [aria-label="Required question"]`,
	paragraph: `textarea`,
	list:      `[role=listbox], [role=combobox]:not(input)`,
	option:    `[role=option]`,
	checkbox:  `[role=checkbox]`,
	radio:     `[role=radio]`,
	input: `input:not([type]), input[type=text], input[type=email], input[type=url], input[type=tel], ` +
		`input[type=number], input[type=date], input[type=time]`,
	parts: map[Part]string{
		WholeDate: `input[type=date]`,
		Year:      `input[aria-label="Year"]`,
		Month:     `input[aria-label="Month"]`,
		Day:       `input[aria-label="Day of the month"]`,
		Hour:      `input[aria-label="Hour"], input[aria-label="Hours"]`,
		Minute:    `input[aria-label="Minute"], input[aria-label="Minutes"]`,
		Seconds:   `input[aria-label="Seconds"]`,
	},
	anything:  `input:not([type=hidden]), select, [role=button], button`,
	cellInfix: ", response for ",
	prompts:   phrases{"choose", "select", "choose an option", "select an option"},
}
