package e2e

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const selectorPage = `<h1 id=title>Stock list</h1>
<ul id=list>
 <li id=kettle class=item><span id=k>Kettle</span> <button id=buy1>Buy</button></li>
 <li id=pan class="item sale"><span id=p>Frying  pan</span> <button id=buy2 disabled>Buy</button></li>
 <li id=gone class=item hidden><span id=g>Toaster</span> <button id=buy3>Buy</button></li>
</ul>
<p id=1st title="a >> b:visible, c">It's (nearly) free</p>
<input id=send type=submit value="Send now"><label id=l><input id=gift type=checkbox checked> Gift wrap</label>
<div id=mute role=button aria-pressed=true aria-disabled=true>Mute</div>`

const selectorShadows = `<div id=open><template shadowrootmode=open><b id=inner class=deep>Inside</b><slot></slot>
 <div id=closed><template shadowrootmode=closed><button id=secret class=deep>Deepest</button></template></div>
</template><i id=slotted>Slotted</i></div>`

// matchedIDs returns the ids of what selector matches, in order.
func matchedIDs(s *harness.Skiff, selector string) string {
	var ids []string
	reply := s.MustCall("browser_query_dom", harness.Args{"selector": selector, "pierceShadow": true, "attrs": "id"})
	for _, node := range harness.Field[[]struct{ Attrs struct{ ID string } }](reply, "nodes") {
		ids = append(ids, node.Attrs.ID)
	}
	return strings.Join(ids, " ")
}

func TestSelectorDialect(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	expect := func(cases map[string]string) {
		for selector, want := range cases {
			if got := matchedIDs(s, selector); got != want {
				t.Errorf("%s matches %q, want %q", selector, got, want)
			}
		}
	}
	// Without shadow roots the browser matches CSS itself, so the two pages test two engines.
	for _, html := range []string{selectorPage, selectorPage + selectorShadows} {
		s.Goto(site.Page(html))
		expect(map[string]string{
			`css=ul > li.item`: "kettle pan gone", `#pan, h1`: "title pan", `#kettle+li`: "pan", `#kettle ~ li`: "pan gone",
			`li:nth-child(2n + 1)`: "kettle gone", `li:not(.sale, [hidden])`: "kettle", `li:has(> :disabled)`: "pan",
			`#\31 st`: "1st", `[title="a >> b:visible, c"]`: "1st", `p::before`: "", `id=pan`: "pan",
			`text=frying pan`: "p", `text="Kettle"`: "k", `text="kettle"`: "", `"Kettle"`: "k", `text=/^k.*e$/i`: "k",
			`text=it's (nearly`: "1st", `text=Send now`: "send", `text=Gift`: "l",
			`//li[2]/span`: "p", `xpath=(//li)[last()]`: "gone", `#k >> ..`: "kettle", `#pan >> //button`: "buy2",
			`role=button[name="buy"]`: "buy1 buy2", `role=button[name="Buy"][include-hidden]`: "buy1 buy2 buy3",
			`role=button[name="buy" s]`: "", `role=button[name*="send"]`: "send", `role=button[name=/^Mu/]`: "mute",
			`role=button[disabled]`: "buy2 mute", `role=button[pressed]`: "mute", `role=heading[level=1]`: "title",
			`role=checkbox[name="Gift wrap"][checked]`: "gift", `role=checkbox[checked=false]`: "",
			`li:has-text("PAN") >> button`: "buy2", `li:has-text("Buy").sale`: "pan", `input:has-text("Send")`: "send",
			`:text("kett")`: "k", `span:text-is("Frying pan")`: "p", `li:visible`: "kettle pan", `li:not(:visible).item`: "gone",
			`li:has(span:text-is("Kettle")) button`: "buy1", `li:has(+ li:visible)`: "kettle", `#kettle >> + li`: "pan",
			`li >> nth=1`: "pan", `li >> nth=-1`: "gone", `li >> nth=7`: "", `li >> visible=false`: "gone", `ul >> > li >> text=Toaster`: "g",
			`getByRole('button', { name: 'buy', disabled: true })`: "buy2", `page.getByLabel("gift wrap")`: "gift",
			`getByText('It\'s (n')`: "1st", `getByTitle(/>> B[:/]/i)`: "1st", `getByText('kettle', {exact: true})`: "",
			`locator('li').filter({ has: page.getByText('Kettle'), }).getByRole('button')`: "buy1",
			`locator('li', {hasNotText: 'pan'}).last()`:                                    "gone", `getByRole('listitem').nth(1)`: "pan",
		})
	}
	expect(map[string]string{
		`.deep`: "inner secret", `body #open .deep`: "inner secret", `#open > b`: "inner", `#open > i`: "slotted",
		`#closed >> button`: "secret", `text=Deepest`: "secret", `text=Slotted`: "slotted", `role=button[name="Deepest"]`: "secret",
		`div:has(#secret)`: "open closed", `div:has-text("deepest")`: "open closed", `//b`: "",
	})
}

func TestLongSelectorOnDeepPageEnds(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(strings.Repeat("<div>", 120) + "Deep"))
	if got := matchedIDs(s, "nav"+strings.Repeat(" div", 12)+":visible"); got != "" {
		t.Errorf("matched %q", got)
	}
}

func TestInvalidSelectorsAreNamed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	for _, html := range []string{selectorPage, selectorPage + selectorShadows} {
		s.Goto(site.Page(html))
		for _, selector := range []string{
			`li >`, `li,`, `li >>`, `##a`, `li:nope`, `li:has-text()`, `nav:has(##a)`, `text=`, `text=/(/`, `//li[`, `xpath=count(//li)`,
			`colour=red`, `role=`, `role=button[colour=red]`, `li >> nth=first`, `li >> visible=maybe`, `nav >> ##a`,
			`getByText(`, `getByText('a'`, `getByText(name)`, `getByText('a').click()`, `getByText('a'); b`, `getByRole('a', {nme: 'b'})`,
		} {
			if reply := s.Call("browser_extract_text", harness.Args{"selector": selector}); reply.OK || reply.Error.Code != fault.InvalidArgument {
				t.Errorf("%s should be refused as not valid, got %s", selector, reply)
			}
		}
	}
	s.MustFail(fault.InvalidArgument, "browser_click", harness.Args{"selector": "##a"}).Says("not valid")
	s.MustFail(fault.InvalidArgument, "browser_query_dom", harness.Args{"selector": "##a"}).Says("not valid")
}

func TestSelectorThatFitsSeveral(t *testing.T) {
	const html = `<button hidden>Pay</button><button data-name=first>Pay</button><button data-name=second>Pay</button><script>watch(...$$('button'))</script>`
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(html))
	s.MustFail(fault.Ambiguous, "browser_click", harness.Args{"selector": "text=Pay"}).Says(`button \"Pay\"`)
	s.MustCall("browser_click", harness.Args{"selector": "button:visible >> nth=1"})
	site.Expect("clicked", "second")

	compat := harness.Start(t, harness.Options{Args: []string{"--compat"}})
	compat.Goto(site.Page(html))
	compat.MustCall("browser.click", harness.Args{"selector": "text=Pay"})
	site.Expect("clicked", "first")
}
