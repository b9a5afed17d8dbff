package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestExtractReadsCards(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<a class=card href="/kettle" data-sku=K1><h2>Kettle <span hidden>old</span></h2><i>red</i> <i>steel</i><input type=password value=hunter2></a>
		<a class=card href="/pan"><h2>Pan</h2></a> <a class=card hidden><h2>Template</h2></a> <a class=card>Advert</a>`))
	want := `"records":[{"name":"Kettle","url":"` + site.Origin + `/kettle","tags":["red","steel"],"sku":"K1"},{"name":"Pan","url":"` + site.Origin + `/pan","tags":[],"sku":null}]`
	for _, fields := range []any{
		"name=h2,url=a@href,tags=i[],sku=@data-sku",
		json.RawMessage(`{"name":"h2","url":"@href","tags":["i"],"sku":"@data-sku"}`),
		[]any{"name=h2", harness.Args{"name": "url", "attribute": "href"}, "tags[]=i", "sku=@data-sku"},
	} {
		s.MustCall("browser_extract", harness.Args{"selector": ".card", "fields": fields}).Says(want, `"total":2`, `"blankSkipped":1`)
	}
	s.MustCall("browser_extract", harness.Args{"selector": ".card", "fields": "name=h2,a=input,b=input@value,price=text=EUR"}).Says(`\"price\" matched nothing`).Omits("hunter2")
	s.MustCall("browser_extract", harness.Args{"selector": ".card", "offset": 1, "limit": 1}).Says(`[{"text":"Pan","url":"`, `"nextOffset":2`)
	s.MustFail(fault.InvalidArgument, "browser_extract", harness.Args{"selector": ".card", "fields": "name=h2["}).Says("h2[")
	s.MustFail(fault.InvalidArgument, "browser_extract", harness.Args{"selector": ".card", "path": "output/cards.xlsx"})
	s.MustFail(fault.Permission, "browser_extract", harness.Args{"selector": ".card", "path": "cards.csv"})
	s.MustFail(fault.Ambiguous, "browser_extract", harness.Args{"selector": ".card", "next": "a"})
	s.MustFail(fault.NotFound, "browser_extract", harness.Args{"selector": ".card", "fields": "name=h3", "timeoutMs": 500}).Says("no field has a value")
}

func TestExtractReadsAndSavesTables(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<table id=spans><tr><th colspan=100>Stock<tr><th rowspan=2>=Item<th colspan=2>Price<tr><th>Net<th>Gross
		<tr><td rowspan=2>=1+1<td>-2.50<td>-2+3<tr><td colspan=2>ask, "us"<tfoot><tr><td>Sum<td>1<td>2</table>
		<table id=bare><tr><td>a<td>b<tr><td>c</table>
		<div role=grid><div role=row><b role=columnheader>N</b><b role=columnheader>N</b></div><div role=row><b role=gridcell>1</b><b role=gridcell>2</b></div></div>`))
	for name, want := range map[string]string{
		"output/spans.csv":   "'=Item,Price / Net,Price / Gross\n'=1+1,-2.50,'-2+3\n'=1+1,\"ask, \"\"us\"\"\",\"ask, \"\"us\"\"\"\n",
		"output/spans.jsonl": `{"=Item":"=1+1","Price / Net":"-2.50","Price / Gross":"-2+3"}` + "\n" + `{"=Item":"=1+1","Price / Net":"ask, \"us\"","Price / Gross":"ask, \"us\""}` + "\n",
	} {
		s.MustCall("browser_extract", harness.Args{"selector": "#spans", "path": name, "limit": 1})
		if got := string(s.ReadFile(name)); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	s.MustCall("browser_extract", harness.Args{"selector": "#bare tr"}).Says(`[{"column 1":"a","column 2":"b"},{"column 1":"c","column 2":null}]`)
	s.MustCall("browser_extract", harness.Args{"selector": "[role=grid]"}).Says(`[{"N":"1","N 2":"2"}]`)
}

func TestExtractFollowsLinks(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	list := site.Handle("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		if page == 11 {
			http.Error(w, "down", http.StatusInternalServerError)
			return
		}
		pager := fmt.Sprintf(`<span class="%s"><a rel=next href="?page=%d">Next</a></span>`, map[int]string{2: "is-disabled"}[page], page+1)
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `%[1]s<p>Pinned</p><p>a%[2]d</p><p>b%[2]d</p>%[1]s`, pager, page)
	})
	args := func(name string, value any) harness.Args {
		return harness.Args{"selector": "p", "fields": "n=", "next": "[rel=next]", name: value}
	}
	s.Goto(list)
	s.MustCall("browser_extract", args("limit", 4)).Says(`"total":9`, `"pages":3`, "is disabled", "2 records equal one", `"nextOffset":4`).Omits("incomplete", "omitted")
	s.MustCall("browser_extract", args("offset", 4)).Says(`[{"n":"a1"},{"n":"b1"},{"n":"Pinned"},{"n":"a2"},{"n":"b2"}]`)
	s.Goto(list)
	s.MustFail(fault.InvalidArgument, "browser_extract", args("offset", 4))
	s.MustCall("browser_extract", args("maxPages", 2)).Says(`"total":6`, "any further rows: maxPages was reached", `"incomplete":true`, "page=1")
	s.Goto(list + "?page=10")
	s.MustCall("browser_extract", args("timeoutMs", 2000)).Says(`"total":3`, "page 2 failed", "HTTP 500", `"incomplete":true`)
}

func TestExtractFollowsScripts(t *testing.T) {
	for name, c := range map[string]struct{ turn, stopped string }{
		"load more":    {`list.insertAdjacentHTML('beforeend', cards()); if (page == 3) more.remove()`, "no next control"},
		"redrawn list": {`all += cards(); list.innerHTML = all; more.hidden = page == 3`, "no next control"},
		"late pages":   {`list.innerHTML = '<li>'; setTimeout(() => { list.innerHTML = cards(); more.disabled = page == 3 }, 300)`, "is disabled"},
		"reused nodes": {`list.querySelectorAll('u').forEach((u) => { u.textContent = page }); more.ariaDisabled = page == 3`, "is disabled"},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			s.Goto(site.Page(`<ul id=list></ul><button id=more>More</button><script>
				let page = 1; const cards = () => ('<li><b>twin</b> <u>' + page + '</u>').repeat(2); let all = list.innerHTML = cards();
				more.onclick = () => { page++; ` + c.turn + ` }</script>`))
			s.MustCall("browser_extract", harness.Args{"selector": "li", "fields": "name=b", "next": "text=More"}).
				Says(`"total":6`, `"pages":3`, c.stopped).Omits("duplicates", "incomplete")
		})
	}
}

func TestExtractStopsAtAControlThatDoesNothing(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<p>one</p><button>Next</button>`))
	s.MustCall("browser_extract", harness.Args{"selector": "p", "next": "button", "timeoutMs": 1500}).Says(`"total":1`, "no new records", `"incomplete":true`)
}
