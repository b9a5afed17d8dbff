package audit

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

type figure struct {
	Ms, Score             float64
	UID, Source, Mostly   string
	Moved, LikelyPushedBy struct{ UID string }
}

type vitals struct {
	LCP, CLS, INP, TTFB figure
	LongTasks           []figure
}

func measure(t *testing.T, s *harness.Skiff, args harness.Args) (v vitals) {
	t.Helper()
	reply := s.MustCall("browser_vitals", args)
	if err := reply.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

const shop = `<script src="/widgets/node_modules/web-vitals/dist/web-vitals.iife.js"></script>
<script>
const theirs = {};
for (const name of ['LCP', 'CLS', 'INP', 'TTFB']) webVitals['on' + name](({ value }) => { theirs[name] = value; }, { reportAllChanges: true });
const push = (id, height) => catalogue.insertAdjacentHTML('beforebegin', '<aside id="' + id + '" style="height: ' + height + 'px"></aside>');
const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
onload = () => afterPaint().then(() => push('notice', 30)).then(afterPaint).then(() => push('banner', 200)).then(afterPaint).then(() => report('pushed', 1));
</script>
<main id="catalogue" style="display: flow-root; height: 500px; background: wheat">
<button id="sort">Sort</button> <button id="count">Count</button><h1 id="headline" style="font-size: 70px">Seeds for spring</h1></main>
<script src="/shop.js"></script>`

const shopScript = `// The shop.
function sortSlowly() {
  for (const until = Date.now() + 400; Date.now() < until; );
}
document.getElementById('sort').onclick = function onSort() {
  sortSlowly();
  this.textContent = 'Sorted';
};`

func TestVitalsAgreeWithWebVitals(t *testing.T) {
	s, site := begin(t)
	serve(site, "/shop.js", "text/javascript", shopScript)
	s.Goto(site.Handle("/home", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(150 * time.Millisecond) // the slow server is what is measured
		_, _ = w.Write([]byte(sound(shop)))
	}))
	site.Expect("pushed", "1")
	s.Click(s.Find("Count", "button"))
	s.Click(s.Find("Sort", "button"))
	harness.Eventually(t, "web-vitals to report the click", func() bool { return evaluate[bool](s, "", "theirs.INP >= 400") })

	ours, theirs := measure(t, s, nil), evaluate[map[string]float64](s, "", "theirs")
	for name, value := range map[string]float64{"LCP": ours.LCP.Ms, "INP": ours.INP.Ms, "TTFB": ours.TTFB.Ms} {
		if value == 0 || value != math.Round(theirs[name]) {
			t.Errorf("%s is %v, and %v by web-vitals", name, value, theirs[name])
		}
	}
	if ours.CLS.Score == 0 || math.Abs(ours.CLS.Score-theirs["CLS"]) > 1e-4 {
		t.Errorf("CLS is %v, and %v by web-vitals", ours.CLS.Score, theirs["CLS"])
	}
	for want, uid := range map[string]string{
		"headline": ours.LCP.UID, "catalogue": ours.CLS.Moved.UID, "banner": ours.CLS.LikelyPushedBy.UID, "sort": ours.INP.UID,
	} {
		if got := idOf(s, uid); got != want {
			t.Errorf("#%s is blamed, not #%s", got, want)
		}
	}
	if !strings.HasSuffix(ours.INP.Source, "shop.js:5") {
		t.Errorf("the slow click began at %q", ours.INP.Source)
	}

	// The first call has started to sample, so the second knows the function within the listener.
	s.Click(s.Find("Sorted", "button"))
	if tasks := measure(t, s, nil).LongTasks; !slices.ContainsFunc(tasks, from("shop.js:2")) {
		t.Errorf("the long tasks are %+v", tasks)
	}
}

func from(place string) func(figure) bool {
	return func(f figure) bool { return strings.HasSuffix(f.Source, place) }
}

func TestReloadSamplesAndTraces(t *testing.T) {
	s, site := begin(t)
	// Line 1 of the bundle is a library's, and calls line 2, which is line 3 of the page's own source and calls back.
	serve(site, "/app.js.map", "application/json", `{"version":3,"sources":["node_modules/lib/index.js","src/boot.js"],"names":[],"mappings":"AAAA;ACEA"}`)
	serve(site, "/app.js", "text/javascript", `function spin(){for(const e=Date.now()+300;Date.now()<e;);}function run(f){setTimeout(()=>f())}
run(function boot(){spin();document.body.append("Ready")})
//# sourceMappingURL=app.js.map`)
	s.Goto(serve(site, "/home", "text/html", sound(`<h1>Seeds</h1><script src="/app.js"></script>`)))

	v := measure(t, s, harness.Args{"path": "output/load.json"})
	if !slices.ContainsFunc(v.LongTasks, from("src/boot.js:3")) {
		t.Errorf("the long tasks are %+v", v.LongTasks)
	}
	type event struct{ Name string }
	var trace struct{ TraceEvents []event }
	if err := json.Unmarshal(s.ReadFile("output/load.json"), &trace); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"TracingStartedInBrowser", "navigationStart", "ResourceSendRequest", "RunTask", "ProfileChunk"} {
		if !slices.Contains(trace.TraceEvents, event{name}) {
			t.Errorf("the trace has no %s", name)
		}
	}
	s.MustFail(fault.InvalidArgument, "browser_vitals", harness.Args{"path": "output/load.json", "reload": false})
	s.Goto("about:blank")
	s.MustCall("browser_vitals", nil).Says(`"lcp":null`, `"inp":null`)
}
