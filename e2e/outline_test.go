package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

var anyUID = regexp.MustCompile(`ax-\d+`)

// sameButForUIDs compares an outline or a report with one that has ax-N for every uid.
func sameButForUIDs(t *testing.T, got, want string) {
	t.Helper()
	want = strings.ReplaceAll(strings.TrimSpace(want), "\t", "")
	if got = anyUID.ReplaceAllString(got, "ax-N"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

var outlineCases = []struct{ name, html, want string }{
	{"the design's example", `
		<nav aria-label="Account"><a href="/orders">Orders</a></nav>
		<main><h1>Checkout</h1><p>Read the <a href="/r">returns policy</a> before you pay.</p>
		<label>Email <input value="a@example.org" required aria-invalid="true" aria-describedby="why"></label>
		<label for="c">Country</label><select id="c"><option>Chile<option selected>Peru</select>
		<label><input type="checkbox" checked> Gift wrap</label><div onclick="1">Apply coupon</div>
		<iframe title="Payment" srcdoc="<input aria-label='Card number'>"></iframe>
		<table><caption>Basket</caption><tr><th>Item<th>Price<th><tr><td>Kettle<td>20.00<td><a href="/x">Remove</a></table>
		<p id="why">Address not accepted</p></main>`, `
		ax-N navigation "Account"
		 ax-N link "Orders"
		ax-N main
		 ax-N heading "Checkout" level=1
		 "Read the [returns policy](ax-N) before you pay."
		 ax-N textbox "Email" value="a@example.org" required invalid="Address not accepted"
		 ax-N combobox "Country" value="Peru" options=2
		 ax-N checkbox "Gift wrap" checked
		 ax-N clickable "Apply coupon"
		 ax-N iframe "Payment"
		  ax-N textbox "Card number"
		 ax-N table "Basket"
		  | Item | Price | |
		  | Kettle | 20.00 | [Remove](ax-N) |
		 "Address not accepted"`},
	{"headings with links", `<h2><a href="/k">Kettle</a></h2><h2>History <span>[<a href="/e">edit</a>]</span></h2><h2>The <a href="/g">Go</a> way</h2>`, `
		ax-N heading level=2
		 ax-N link "Kettle"
		ax-N heading "History" level=2
		 ax-N link "edit"
		ax-N heading level=2
		 "The [Go](ax-N) way"`},
	{"text that nobody can read", `<p>Shown</p><p style="opacity:0">A</p><p style="font-size:0">B</p>
		<p style="color:transparent">L</p><div style="transform:scale(0)"><button>M</button></div><p style="clip-path:circle(0)">N</p>
		<p style="position:absolute;left:-9999px">C <input aria-label="Trap"></p><div style="height:0;overflow:hidden"><button>D</button></div>
		<span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)">E</span>
		<details><summary>More</summary>F <a href="/f">G</a></details><div hidden="until-found">H</div>
		<aside style="position:fixed;top:0;left:100%;width:200px"><a href="/i">I</a></aside>
		<div style="opacity:0;pointer-events:none"><button>J</button></div>
		<div style="visibility:hidden">K <b style="visibility:visible">Also shown</b></div>`, `
		"Shown"
		ax-N disclosuretriangle "More" collapsed
		"Also shown"`},
	{"a name that differs from the text", `<button aria-label="Close">X</button><a href="/p" aria-label="Kettle details">Read on</a>
		<button><img alt="Print" width="9" height="9"> this</button>`, `
		ax-N button "Close"
		 "X"
		ax-N link "Kettle details"
		 "Read on"
		ax-N button "Print this"`},
	{"icons with no words", `<style>i{display:inline-block;width:16px;height:16px;cursor:pointer} .new::after{content:"New"}</style>
		<i class="icon-trash"></i><i id="pin"></i><i style="background:url(/img/star.png)"></i><button><i class="fa fa-gear"></i></button><p class="new">Lamp </p>`, `
		ax-N clickable "icon-trash"
		ax-N clickable "pin"
		ax-N clickable "star.png"
		ax-N button hint="fa fa-gear"
		"Lamp New"`},
	{"controls in a table", `<table><tr><th aria-sort="ascending">Name<th colspan="2">Size<tr><td rowspan="2">Oak<td>1<td><button>Edit</button><tr><td>2<td>a|b</table>`, `
		ax-N table
		 | Name | Size |
		  ax-N columnheader "Name" sort=ascending
		 | Oak | 1 | |
		  ax-N button "Edit"
		 | | 2 | a\|b |`},
	{"a table that only lays out", `<table><tr><td><h1>News</h1></td><td><table><tr><td>One<td>Two</table></table>`, `
		ax-N heading "News" level=1
		ax-N table
		 | One | Two |`},
	{"a virtual grid", `<div role="grid" aria-label="Stock" aria-rowcount="500"><div role="row"><span role="gridcell" tabindex="-1">Oak</span><span role="gridcell">3</span></div></div>`, `
		ax-N grid "Stock" rows=1/500
		 | [Oak](ax-N) | [3](ax-N) |`},
	{"labels of every kind", `<fieldset><legend>Size</legend><input type="radio" id="s" hidden><label for="s">Small</label></fieldset>
		<span id="t">Town</span><input aria-labelledby="t" placeholder="Lima">
		<label><input type="checkbox"> I accept the <a href="/t">terms</a></label><input name="voucher">`, `
		ax-N group "Size"
		 ax-N radio "Small"
		ax-N textbox "Town" placeholder="Lima"
		ax-N checkbox "I accept the terms"
		ax-N link "terms"
		ax-N textbox hint="voucher"`},
	{"a role from ElementInternals", `<x-switch>Dark</x-switch><script>customElements.define('x-switch', class extends HTMLElement {
		constructor() { super(); Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'true' }); } })</script>`, `
		ax-N switch "Dark" checked`},
	{"closed roots within closed roots", `<div><template shadowrootmode="closed">Outer <slot></slot>
		<span><template shadowrootmode="closed"><button>Inner</button></template></span></template>slotted</div>`, `
		"Outer slotted"
		ax-N button "Inner"`},
	{"a modal with a list in a portal", `<button>Behind</button><div style="position:fixed;inset:0;background:#0008"></div>
		<div role="dialog" aria-label="Move" style="position:fixed;top:30%;left:30%;background:#fff"><button>Cancel</button></div>
		<ul role="listbox" style="position:fixed;top:60%;left:60%"><li role="option">Attic</ul>`, `
		ax-N dialog "Move" modal
		 ax-N button "Cancel"
		ax-N listbox
		 ax-N option "Attic"`},
	{"a banner that only claims to be modal", `<p>Article</p><div role="dialog" aria-modal="true" aria-label="Cookies" style="position:fixed;bottom:0"><button>OK</button></div>`, `
		"Article"
		ax-N dialog "Cookies"
		 ax-N button "OK"`},
	{"a card that is one link", `<a href="/k" style="display:block"><h3>Kettle</h3><p>20.00</p></a>
		<div style="cursor:pointer"><h3>Lamp</h3><p>35.00</p><button>Add</button></div><pre>a
  b</pre>`, `
		ax-N link "Kettle 20.00"
		ax-N clickable "Lamp"
		 "35.00"
		 ax-N button "Add"
		"a\n  b"`},
}

func TestOutlines(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	for _, test := range outlineCases {
		shown := s.Goto(site.Page(test.html)).Text
		t.Run(test.name, func(t *testing.T) { sameButForUIDs(t, shown, test.want) })
	}
}

func catalogue(products int) string {
	var page strings.Builder
	page.WriteString("<nav>" + strings.Repeat(`<a href="/department">A department of the shop</a> `, 40) + "</nav><main><h1>Homeware</h1>")
	for i := range products {
		if i%50 == 0 {
			fmt.Fprintf(&page, "<h2>Aisle %d</h2>", i/50)
		}
		fmt.Fprintf(&page, `<article><a href="/p/%d">Product %[1]d.</a><p>In stock</p><button onclick="report('added', %[1]d)">Add</button></article>`, i)
	}
	return page.String() + "</main>"
}

func TestALongPageIsReachedByMapQueryAndOffset(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	first := s.Goto(site.Page(catalogue(400))).Omits("A department").Says(`heading "Homeware"`)
	if len(first.Text) > 6000 || first.NextOffset == 0 {
		t.Fatalf("the first reply has %d bytes and nextOffset %d", len(first.Text), first.NextOffset)
	}
	aisle := regexp.MustCompile(`> (ax-\d+) heading "Aisle 7"`).FindStringSubmatch(first.Text)
	if aisle == nil {
		t.Fatal("the map lacks the last aisle")
	}
	s.MustCall("browser_take_snapshot", harness.Args{"uid": aisle[1], "urls": true}).Says("Product 350.", site.Origin+"/p/350").Omits("Product 349.")

	card := s.MustCall("browser_take_snapshot", harness.Args{"query": "product 333."})
	sameButForUIDs(t, card.Text, "ax-N link \"Product 333.\"\n\"In stock\"\nax-N button \"Add\"")
	s.Click(card.Find("Add", "button"))
	site.Expect("added", "333")

	if whole := s.Snapshot(); len(whole.Outline().All("Add", "button")) != 400 || strings.Count(whole.Text, "A department") != 40 {
		t.Error("paging did not give every line once")
	}
	s.MustCall("browser_take_snapshot", harness.Args{"query": "teapot"}).Says(`"matches":0`, "Nothing on show matches")
	s.MustFail(fault.StaleRef, "browser_take_snapshot", harness.Args{"uid": "ax-99999999"})
}

func TestTheOutlineAsRecordsAndAsText(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<h1>Tea</h1><p>Green <a href="/g">leaves</a></p><form><input type="checkbox" aria-label="Milk" checked required></form>`))
	s.MustCall("browser_take_snapshot", harness.Args{"format": "json"}).Says(`"count":2`, `"role":"checkbox","name":"Milk","depth":0,"checked":true`)
	s.MustCall("browser_take_snapshot", harness.Args{"format": "json", "interactiveOnly": false, "maxNodes": 1}).Says(`"name":"Tea"`, `"truncated":true`, `"nextOffset":1`)
	s.MustCall("browser_snapshot", harness.Args{"detail": "high"}).Says(`"text":"Tea Green leaves"`, `"href":"`+site.Origin+`/g"`, `"headings":["Tea"]`, `"requiredFields":1`)
	s.MustCall("browser_snapshot", harness.Args{"maxChars": 5, "offset": 4}).Says(`"text":"Green"`, `"nextOffset":9`)
}
