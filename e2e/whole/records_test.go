package whole

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// extract returns the text of each card.
func extract(s *harness.Skiff, more args) ([]string, *harness.Reply) {
	asked := args{"selector": ".row", "fields": "text=", "limit": 10_000}
	maps.Copy(asked, more)
	reply := s.MustCall("browser_extract", asked)
	var texts []string
	for _, record := range harness.Field[[]struct{ Text string }](reply, "records") {
		texts = append(texts, record.Text)
	}
	return texts, reply
}

// virtualList draws 120 rows of a box, or of the document, a few at a time. The arguments replace its defaults.
const virtualList = `<div id=port style="height:300px;overflow:auto"><div id=rows style="position:relative"></div></div><script>
	const count = 120;
	let height = () => 30, text = (n) => 'Row ' + n, box = port, later = (draw) => draw(), across = 1;
	let put = (cells) => { rows.innerHTML = cells.map((c) => '<div class=row style="' + c.style + '">' + c.text + '</div>').join(''); };
	%s
	const tops = [0];
	for (let n = 1; n <= count / across; n++) tops.push(tops.at(-1) + height(n));
	rows.style.height = tops.at(-1) + 'px';
	const draw = () => {
		const [from, size] = box === port ? [port.scrollTop, 300] : [scrollY - rows.offsetTop, innerHeight];
		put(Array.from({ length: count }, (_, i) => [i, Math.floor(i / across)]).filter(([, y]) => tops[y + 1] > from && tops[y] < from + size)
			.map(([i, y]) => ({ i, text: text(i + 1), style: 'position:absolute;left:' + i %% across * 99 + 'px;top:' + tops[y] + 'px;height:' + height(y + 1) + 'px' })));
	};
	box.addEventListener('scroll', () => later(draw));
	draw();
	</script>`

var firstRow = regexp.MustCompile(`Row \d+|Fare`)

func TestAVirtualListGivesEachRowOnce(t *testing.T) {
	rows := numbered("Row %d", 120)
	for name, c := range map[string]struct {
		script string
		want   []string
	}{
		"redrawn":       {``, rows},
		"in columns":    {`across = 3`, rows},
		"uneven":        {`height = (n) => 20 + n % 7 * 9 + (n == 50 ? 700 : 0)`, rows},
		"drawn late":    {`height = () => 20; later = (draw) => setTimeout(draw, 60)`, rows},
		"pushed":        {`height = () => 10; let due; later = (draw) => { due ??= Date.now() + 200; }; setInterval(() => due < Date.now() && (due = undefined, draw()), 20)`, rows},
		"equal rows":    {`text = () => 'Fare'`, slices.Repeat([]string{"Fare"}, 120)},
		"in the window": {`box = window; port.style = ''`, rows},
		"scrolled":      {`rows.style.height = '3600px'; port.scrollTop = 1500`, rows},
		"pinned":        {`port.insertAdjacentHTML('afterbegin', '<div class=row style="position:sticky;top:0">Best</div>')`, append([]string{"Best"}, rows...)},
		"fetched":       {`let known = 30; text = (n) => n <= known ? 'Row ' + n : (fetch('/page.js').then(() => { known = Math.max(known, n); draw(); }), 'Loading ' + n)`, rows},
		"recycled nodes": {`put = (cells) => cells.forEach((c) => {
			while (rows.children.length < 11) rows.insertAdjacentHTML('beforeend', '<div class=row></div>');
			Object.assign(rows.children[c.i % 11], { textContent: c.text, style: c.style });
		})`, rows},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			s.Goto(site.Page(fmt.Sprintf(virtualList, c.script+";")))
			before := s.Snapshot().Text
			got, reply := extract(s, nil)
			expectEqual(t, got, c.want)
			reply.Omits("omitted", "incomplete")
			s.Await(firstRow.FindString(before), "") // it is back where it was
		})
	}
}

func TestAFeedIsFollowedUpToMaxPages(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div id=feed></div><p id=end>End</p><script>
		const more = () => { for (let i = 0; i < 10 && feed.children.length < 40; i++)
			feed.insertAdjacentHTML('beforeend', '<p class=row style="height:150px">Post ' + (feed.children.length + 1)); };
		more();
		new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('/page.js').then(more)).observe(end);
		</script>`))
	got, reply := extract(s, args{"maxPages": 2})
	expectEqual(t, got, numbered("Post %d", 20))
	reply.Says(`"incomplete":true`, `"omitted":[{"what":"any further rows: maxPages was reached"`)
	got, reply = extract(s, nil)
	expectEqual(t, got, numbered("Post %d", 40))
	reply.Omits("omitted")
}

func TestWhatAGridDeclaresAndNeverDrawsIsSaid(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<table aria-rowcount=51 aria-colcount=9><tr><th>Boat<th>Berth<tr><td>Tern<td>4<tr><td>Skua<td>5</table>`))
	s.MustCall("browser_extract", args{"selector": "table"}).Says(`"total":2`, "48 of the 50 rows", "7 columns that are not drawn")
}

func TestRowsInPartsAreJoined(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	part := func(column int, role string, texts ...string) string {
		var rows strings.Builder
		fmt.Fprintf(&rows, `<div role=row aria-rowindex=1><b role=columnheader aria-colindex=%d>%s</b></div>`, column, role)
		for i, text := range texts {
			fmt.Fprintf(&rows, `<div role=row aria-rowindex=%d><b role=gridcell aria-colindex=%d>%s</b></div>`, i+2, column, text)
		}
		return "<div>" + rows.String() + "</div>"
	}
	s.Goto(site.Page(`<div role=grid style="display:flex">` + part(2, "Berth", "4", "5") + part(1, "Boat", "Tern", "Skua") + `</div>`))
	s.MustCall("browser_extract", args{"selector": "[role=grid]"}).Says(`[{"Boat":"Tern","Berth":"4"},{"Boat":"Skua","Berth":"5"}]`).Omits("omitted")
}

func TestEqualRowsOnDifferentPagesAreRecords(t *testing.T) {
	const pages = `const pages = [['Rent', 'Fare', 'Bread'], ['Rent', 'Rope', 'Fare'], ['Fare']]; let at = 0;
		const html = () => pages[at].map((text) => '<p class=row>' + text).join(''); list.innerHTML = html();`
	for name, turn := range map[string]string{
		"redrawn": `list.innerHTML = html()`,
		"patched": `[...list.children].forEach((p, i) => pages[at][i] ? p.textContent = pages[at][i] : p.remove())`,
		"added":   `list.insertAdjacentHTML('beforeend', html())`,
		"trimmed": `list.insertAdjacentHTML('beforeend', html()); while (list.children.length > 4) list.firstChild.remove()`,
	} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Shared(t), harness.NewSite(t)
			s.Goto(site.Page(`<div id=list></div><button id=more>More</button><script>` + pages +
				`more.onclick = () => { more.disabled = ++at == 2; ` + turn + ` }</script>`))
			got, reply := extract(s, args{"next": "button"})
			expectEqual(t, got, strings.Fields("Rent Fare Bread Rent Rope Fare Fare"))
			reply.Omits("omitted")
		})
	}
}

func TestAPagerThatComesRoundGivesNoDuplicates(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Handle("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<p class=row>Fare<p class=row>Item %d</p><a href="?page=%d">Next</a>`, page%2, page+1)
	}))
	got, reply := extract(s, args{"next": "a", "timeoutMs": 1500})
	expectEqual(t, got, []string{"Fare", "Item 0", "Fare", "Item 1"})
	reply.Says(`"duplicatesSkipped":2`, "2 duplicates, where a page repeated")
}

func TestEachPageOfAVirtualListIsScrolled(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<button id=more>Next</button>` + fmt.Sprintf(virtualList,
		`more.onclick = () => { text = (n) => 'Row ' + (n + 120); more.disabled = true; draw(); };`)))
	got, reply := extract(s, args{"next": "button"})
	expectEqual(t, got, numbered("Row %d", 240))
	reply.Omits("omitted")
}

func TestARunThatPausesGoesOn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	answer := make(chan struct{})
	site.Handle("/rows", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	})
	s.Goto(site.Page(fmt.Sprintf(virtualList, `let rest; later = (draw) => {
		if (port.scrollTop > 900 && port.scrollTop < 2000) (rest ??= fetch('/rows')).then(draw); else draw(); };`)))
	got, reply := extract(s, nil)
	expectEqual(t, got, numbered("Row %d", len(got)))
	reply.Says(`"incomplete":true`, "Repeat the same call")
	close(answer)
	got, reply = extract(s, nil)
	expectEqual(t, got, numbered("Row %d", 120))
	reply.Omits("omitted")
}
