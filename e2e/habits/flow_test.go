package habits

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestASavedFlowIsOneCall(t *testing.T) {
	s, site := start(t)
	home := site.Page(`<form action="/rooms"><label>City <input name="city"></label><button>Search</button></form>`)
	site.Handle("/rooms", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if city := html.EscapeString(r.FormValue("city")); city == "Atlantis" {
			fmt.Fprint(w, `<h1>Rooms in Atlantis</h1><button>Join the waiting list</button>`)
		} else {
			fmt.Fprintf(w, `<h1>Rooms in %s</h1><a href="/book?city=%s" target="_blank">Book %[1]s</a>`, city, url.QueryEscape(r.FormValue("city")))
		}
	})
	site.PageAt("/book", `<button onclick="report('booked', new URLSearchParams(location.search).get('city')); lost()">Confirm</button>`)

	s.Goto(home).Omits("hint")
	s.MustCall("browser_fill", s.Find("City", "textbox").Args(args{"text": "La Paz", "submit": true}))
	s.MustCall("browser_assert", args{"url": "/rooms?city=La+Paz"})
	s.Click(s.Find("Book La Paz", "link"))
	s.MustCall("browser_wait_for_popup", args{"select": true})
	s.Click(s.Find("Confirm", "button"))
	s.MustFail(fault.InvalidArgument, "flow_save", args{"name": "book", "params": args{"city": "Lima"}}).Says("still noted")
	s.MustCall("flow_save", args{"name": "book", "params": args{"city": "La Paz"}}).Says(`"city":[2,3,4]`)
	s.MustCall("flow_list", nil).Says(`"name":"book"`, `"params":{"city":"La Paz"}`)

	s.Goto("about:blank").Omits("hint")
	s.Goto(home).Says("flow_run can repeat here: book {city}")
	s.Goto(home).Omits("hint")

	// Two tabs are open already, and the flow's second is neither.
	const odd = `"São" & *Tomé*/{{city}}?#`
	s.MustCall("flow_run", args{"name": "book", "params": args{"city": odd}}).Says(`"steps":6`, `"pageId":3`, "Confirm", "lost is not defined")
	site.Expect("booked", odd)

	s.MustFail(fault.InvalidArgument, "flow_run", args{"name": "book", "params": args{"cty": "Lima"}}).Says("The nearest is city")
	s.MustFail(fault.NotFound, "flow_run", args{"name": "../book"}).Says("The nearest is book")
	s.MustFail(fault.NotFound, "flow_run", args{"name": "book", "params": args{"city": "Atlantis"}}).
		Says("step 4 of 6", "from:5", `button "Join the waiting list"`)
	s.MustCall("browser_new_page", nil)
	s.Goto(site.PageAt("/by-hand", `<button onclick="report('booked', 'by hand')">Confirm</button>`))
	s.MustCall("flow_run", args{"name": "book", "from": 5}).Says(`"steps":2`)
	site.Expect("booked", "by hand")
}

func TestAFlowKeepsItsPeopleApart(t *testing.T) {
	s, site := start(t)
	page := site.Page(`<input aria-label="Name" onchange="document.cookie += value"><button onclick="report('is', document.cookie)">Who</button>`)
	for _, name := range []string{"host", "guest"} {
		s.MustCall("browser_tabs", args{"action": "new", "url": page, "isolatedContext": name})
		s.MustCall("browser_type", args{"target": "input", "text": "one-" + name, "submit": true})
	}
	s.MustCall("browser_tabs", args{"action": "select", "index": 1}) // a browser starts with a blank tab
	s.MustCall("browser_click", args{"target": "button"})
	site.Expect("is", "one-host")
	s.MustCall("flow_save", args{"name": "both", "params": args{"host": "one-host"}}).Omits("notNoted")
	s.MustCall("browser_close", nil)
	s.MustCall("flow_run", args{"name": "both", "params": args{"host": "another"}})
	site.Expect("is", "another")
	s.MustCall("browser_tabs", args{"action": "list"}).Says(`"context":"host"`, `"context":"guest"`)
}

func TestAValueStaysTextInASelector(t *testing.T) {
	s, site := start(t)
	const odd = `a"], [x='b' >> (c)/`
	page := site.Page(fmt.Sprintf(`<p title="a">a</p><p id="at-%s" title="%[1]s">%[1]s</p>`, html.EscapeString(odd)))
	var flow strings.Builder
	fmt.Fprintf(&flow, "version: 2\nparams: {v: a}\nsteps:\n- goto: %s\n", page)
	for _, selector := range []string{`p[title="{{v}}"]`, `#at-{{v}}`, `body >> text={{v}}`, `//p[.='{{v}}']`, `p:text-is('{{v}}')`} {
		fmt.Fprintf(&flow, "- {assert: {selector: %q}, text: (c), count: 1}\n", selector)
	}
	s.WriteFile("flows/nested/odd.yml", flow.String())
	s.WriteFile("flows/broken.yaml", "steps: [")
	first, err := os.ReadFile("../../tools/flow/flowfile/testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s.WriteFile("flows/first.yaml", string(first))
	s.MustCall("flow_run", args{"name": "nested/odd", "params": args{"v": odd}})
	listed := harness.Field[[]struct{ Name, Error string }](s.MustCall("flow_list", nil), "flows")
	if len(listed) != 3 || listed[0].Error == "" || listed[1].Error != "" {
		t.Errorf("only the broken file should have an error: %v", listed)
	}
}
