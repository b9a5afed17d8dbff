package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// orderDesk serves a form whose answer is written by respond, and counts what it is sent.
func orderDesk(site *harness.Site, respond http.HandlerFunc) (form string, orders *atomic.Int32) {
	orders = new(atomic.Int32)
	site.Handle("/order", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			orders.Add(1)
		}
		respond(w, r)
	})
	return site.Page(`<form method="post" action="/order"><input type="hidden" name="item" value="anchor"><button>Order</button></form>`), orders
}

func receipt(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprintf(w, `<h1>Receipt by %s</h1><a href="#terms">Terms</a>`, r.Method)
}

func TestNoNavigationSendsAFormAgain(t *testing.T) {
	for name, browser := range map[string]harness.Kind{"shell": harness.Shell, "full": harness.Full} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Start(t, harness.Options{Browser: browser}), harness.NewSite(t)
			form, orders := orderDesk(site, receipt)
			page := s.Click(s.Goto(form).Find("Order", "button"))
			s.MustFail(fault.Navigation, "browser_reload", nil).Says("nothing was done", "browser_goto with "+site.Origin+"/order")
			s.Click(page.Find("Terms", "link"))
			s.MustFail(fault.Navigation, "browser_reload", nil)
			s.MustFail(fault.Navigation, "browser_execute", harness.Args{"code": "await page.reload()"}).Says("send that form again")

			s.Goto(site.Page(`<h1>Elsewhere</h1>`))
			s.MustFail(fault.Navigation, "browser_back", nil).Says("answered a form")
			s.MustFail(fault.Navigation, "browser_reload", nil)
			s.Goto(site.Origin + "/order").Says("Receipt by GET")
			s.MustCall("browser_reload", nil).Says("Receipt by GET")

			s.Click(s.Goto(form).Find("Order", "button"))
			s.Goto(site.Origin + "/order").Says("Receipt by GET")
			if orders.Load() != 2 {
				t.Errorf("two orders were sent %d times", orders.Load())
			}
		})
	}
}

func TestAFormThatRedirectsMayBeReloaded(t *testing.T) {
	for status, repeats := range map[int]bool{http.StatusSeeOther: false, http.StatusTemporaryRedirect: true} {
		s, site := harness.Shared(t), harness.NewSite(t)
		done := site.Handle("/done", receipt)
		form, orders := orderDesk(site, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, done, status) })
		s.Click(s.Goto(form).Find("Order", "button"))
		if reply := s.Call("browser_reload", nil); reply.OK == repeats || orders.Load() != 1 {
			t.Errorf("after %d and %d orders: %s", status, orders.Load(), reply)
		}
	}
}

func TestAFormSentBeforeSkiffCameIsNotSentAgain(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	form, orders := orderDesk(site, receipt)
	attached := harness.Options{Env: []string{"MCP_CDP_PORT=" + chrome.Port}}
	first := harness.Start(t, attached)
	first.Click(first.Goto(form).Find("Order", "button"))
	first.Stop()

	s := harness.Start(t, attached)
	s.MustCall("browser_select_page", harness.Args{"pageId": tabAt(t, s, site.Origin+"/order")})
	s.MustFail(fault.Navigation, "browser_reload", nil)
	if orders.Load() != 1 {
		t.Errorf("the order was sent %d times", orders.Load())
	}
}

func TestAPageThatWasCutShortFails(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const half = "<!doctype html><h1>First half</h1>"
	for path, length := range map[string]string{"/sized": "5000", "/chunked": ""} {
		cut := site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			if length != "" {
				w.Header().Set("Content-Length", length)
			}
			fmt.Fprint(w, half)
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		})
		s.MustFail(fault.Navigation, "browser_goto", harness.Args{"url": cut}).Says("cut short")
		s.Snapshot().Says("First half", "cut short")
		s.MustFail(fault.Navigation, "browser_reload", nil).Says("cut short")
		link := s.Goto(site.Page(`<a href="`+path+`">Report</a>`)).Find("Report", "link")
		s.MustFail(fault.Navigation, "browser_click", link.Args()).Says("was delivered", "cut short")
		s.Goto(site.Page(`<h1>Whole</h1>`)).Omits("cut short")
	}
}

func TestAnAnswerThatWasCutShortMayHaveTakenTheOrder(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	form, _ := orderDesk(site, func(w http.ResponseWriter, r *http.Request) {
		receipt(w, r)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	order := s.Goto(form).Find("Order", "button")
	s.MustFail(fault.Navigation, "browser_click", order.Args()).Says("cut short", "may have acted on the form").Omits("browser_reload")
}
