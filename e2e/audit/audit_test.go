package audit

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestEachRuleFindsItsFaultAndNoOther(t *testing.T) {
	s, site := begin(t)
	page, err := os.ReadFile("testdata/rules.html")
	if err != nil {
		t.Fatal(err)
	}
	s.Goto(serve(site, "/rules", "text/html", string(page)))

	want, got := map[string]int{}, map[string]int{}
	for _, match := range regexp.MustCompile(`data-breaks="(.*?)"`).FindAllStringSubmatch(string(page), -1) {
		for rule := range strings.FieldsSeq(match[1]) {
			want[rule]++
		}
	}
	found, broken := axe.Audit(t, s, "data-breaks")
	for i, f := range found {
		if got[f.Rule]++; !slices.Contains(strings.Fields(broken[i]), f.Rule) {
			t.Errorf("%s was found where it is not broken: %s", f.Rule, f.Message)
		}
	}
	for rule := range want {
		if got[rule] != want[rule] {
			t.Errorf("%s was found %d times, not %d", rule, got[rule], want[rule])
		}
	}
	var tally axe.Tally
	tally.Compare(t, s, "rules")
	tally.Check(t)
}

func TestAgreesWithAxeOnRealWidgets(t *testing.T) {
	s, site := begin(t)
	bundles, _ := filepath.Glob(harness.Path(t, "e2e/widgets/dist/*.js"))
	var tally axe.Tally
	for _, bundle := range bundles {
		name := strings.TrimSuffix(filepath.Base(bundle), ".js")
		body := fmt.Sprintf(`<link rel="stylesheet" href="/widgets/dist/%s.css"><script src="/widgets/dist/%[1]s.js"></script>`, name)
		s.MustCall("browser_goto", harness.Args{"url": serve(site, "/"+name, "text/html", sound(body)), "waitUntil": "load"})
		s.MustCall("browser_wait_for", harness.Args{"settled": true})
		tally.Compare(t, s, name)
	}
	tally.Check(t)
}

func TestAuditListsAFewAndSaysTheRest(t *testing.T) {
	s, site := begin(t)
	frame := sound(`<img id="framed"><p id="on-dark" style="color: #eee">Light on the outer page's dark</p>`)
	serve(site, "/frame", "text/html", frame)
	s.Goto(serve(site, "/home", "text/html", sound(`<section aria-label="Beds">`+strings.Repeat(`<button class="dig"></button>`, 7)+`</section>
		<form><input name="matches" aria-label="Hides a method of its form"><input id="beside"></form>
		<div id="host"></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<input id="closed">'</script>
		<iframe title="Other" style="background: #111" src="`+site.OtherOrigin+`/frame"></iframe>`)))
	s.MustCall("browser_wait_for", harness.Args{"text": "Light on"})

	all := s.MustCall("browser_audit", nil).Says(`"unlisted":{"button-name":4}`, "img#framed has no alt", "input#closed has no label", "input#beside")
	all.Omits("on-dark")
	if found := harness.Field[[]axe.Finding](all, "findings"); len(found) != 6 || idOf(s, found[3].UID) != "framed" {
		t.Errorf("the findings are %v", found)
	}
	one := s.MustCall("browser_audit", harness.Args{"rule": "button-name"}).Omits("unlisted", "framed")
	if found := harness.Field[[]axe.Finding](one, "findings"); len(found) != 7 {
		t.Errorf("one rule has %d findings listed", len(found))
	}
	s.MustCall("browser_audit", s.Find("Beds", "region").Args()).Says("button.dig").Omits("framed", "closed")
	s.MustCall("browser_audit", s.Find("Other", "iframe").Args()).Says("framed").Omits("button.dig")
	s.MustFail(fault.InvalidArgument, "browser_audit", harness.Args{"rule": "colour-contrast"}).Says("color-contrast")
}

func TestAuditAsksChrome(t *testing.T) {
	s, site := begin(t)
	// Only Chrome knows a role that is set through ElementInternals.
	s.Goto(serve(site, "/custom", "text/html", sound(`<script>for (const [tag, role] of [['with-role', 'button'], ['without-role', null]]) {
			customElements.define(tag, class extends HTMLElement { constructor() { super(); this.attachInternals().role = role } }) }</script>
			<with-role aria-pressed="true" tabindex="0">Sow</with-role><without-role aria-pressed="true" tabindex="0">Reap</without-role>
		<marquee>Not among the other rules, since it has the page read anew for each finding</marquee>`)))
	s.MustCall("browser_audit", nil).Says("aria-allowed-attr", "Reap", `"rule":"marquee"`).Omits("Sow")

	serve(site, "/app.js", "text/javascript", `// Starts up.
			document.cookie = 'basket=hidden-value; SameSite=None';
			const blocking = new XMLHttpRequest(); blocking.open('GET', '/frame', false);
			fetch('`+site.OtherOrigin+`/frame').catch(() => report('refused', 1));`)
	s.Goto(site.Handle("/issues", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "img-src 'none'")
		_, _ = w.Write([]byte(`<html lang="en"><title>Old</title><script src="/page.js"></script><img alt="" src="/leek.png"><script src="/app.js"></script>`))
	}))
	site.Expect("refused", "1")
	for range 2 {
		reply := s.MustCall("browser_audit", nil).Omits("hidden-value", "unlisted")
		reply.Says("chrome-quirks-mode", "img-src", "/leek.png", "chrome-cors", "app.js:3", "chrome-cookie", "basket")
	}
	s.Goto(serve(site, "/sound", "text/html", sound(`<form><label>Crop <input></label><input aria-label="Rows"></form>`)))
	s.MustCall("browser_audit", nil).Says(`"findings":[]`)
}
