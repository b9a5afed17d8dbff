package inspect

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// failing logs on its line 3, and throws on line 4 for line 7.
const failing = `function weigh(parcel) {

  console.warn('weighing');
  return parcel.contents.weight;
}

weigh({});
`

func inline(sourceMap string) string {
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(sourceMap))
}

func TestEveryWayOfNamingAMapLeadsToTheSource(t *testing.T) {
	v := begin(t, harness.Options{})
	code, sourceMap := minify("webpack://shop/./src/parcel.js", failing)
	v.file("/parcel.js.map", ")]}'\n"+sourceMap)
	v.file("/linked.js", code+"\n//# sourceMappingURL=parcel.js.map")
	v.file("/inline.js", code+"\n//# sourceMappingURL="+inline(sourceMap))
	v.Handle("/header.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("SourceMap", "/parcel.js.map")
		_, _ = io.WriteString(w, code)
	})
	v.PageAt("/frame", `<script src="/linked.js"></script>`)
	for _, html := range []string{
		`<script src="/linked.js"></script>`,
		`<script src="/inline.js"></script>`,
		`<script src="/header.js"></script>`,
		"\n\n<p>Parcels</p><script>" + code + "\n//# sourceMappingURL=/parcel.js.map</script>",
		"<script>eval(`" + code + "\n//# sourceURL=webpack-internal:///(app)/parcel.js\n//# sourceMappingURL=" + inline(sourceMap) + "`)</script>",
		`<iframe src="` + v.OtherOrigin + `/frame"></iframe>`,
	} {
		v.Goto(v.Page(html))
		v.await("TypeError", "browser_list_console_messages", args{"thisPage": true}).
			Says(`"text":"weighing","url":"src/parcel.js","line":3`, "at weigh (src/parcel.js:4:1)", "src/parcel.js:7:1").Omits("warnings")
	}

	v.WriteFile("input/parcel.js.map", sourceMap)
	v.WriteFile("input/parcel.js", code+"\n//# sourceMappingURL=parcel.js.map")
	local := url.URL{Scheme: "file", Path: filepath.ToSlash(v.WriteFile("input/index.html", `<script src="parcel.js"></script>`))}
	v.Goto(local.String()).Says("at src/parcel.js:4")
}

func TestAMapIsLoadedOnNeedWithThePagesCookiesAndUnderTheRules(t *testing.T) {
	v := begin(t, harness.Options{Args: []string{"--block-origins", "localhost"}})
	code, sourceMap := minify("src/parcel.js", strings.Replace(failing, "weigh({});", "weigh({contents: 1});", 1))
	var asked, strayed atomic.Int32
	v.Handle("/private.map", func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.Header.Get("Cookie") != "member=yes" {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, sourceMap)
	})
	blocked := strings.Replace(v.Handle("/blocked.map", func(http.ResponseWriter, *http.Request) { strayed.Add(1) }), v.Origin, v.OtherOrigin, 1)
	v.Handle("/moved.map", http.RedirectHandler(blocked, http.StatusFound).ServeHTTP)
	v.file("/page.map", "<!doctype html>")
	open := func(name, target string) {
		v.file(name, code+"\n//# sourceMappingURL="+target)
		v.Goto(v.Page(`<script>document.cookie = 'member=yes'</script><script src="` + name + `"></script>`))
	}

	open("/private.js", "private.map")
	if v.Snapshot(); asked.Load() != 0 {
		t.Error("the map was loaded before anything needed it")
	}
	v.console(nil).Says(`"url":"src/parcel.js","line":3`)
	if v.console(nil); asked.Load() != 1 {
		t.Errorf("the map was loaded %d times", asked.Load())
	}

	for name, broken := range map[string][2]string{
		"/missing.js":        {"missing.map", "answered 404"},
		"/page-for-a-map.js": {"page.map", "no valid source map"},
		"/blocked.js":        {blocked, "localhost"},
		"/moved.js":          {"moved.map", "localhost"},
		"/local.js":          {"file:///map.json", "no http or https address"},
	} {
		open(name, broken[0])
		v.console(args{"thisPage": true}).Says(`"url":"`+v.Origin+name+`","line":1`, "are as served", broken[1])
	}
	if strayed.Load() > 0 {
		t.Error("a blocked origin was asked for a map")
	}
}

func TestARebuiltScriptDoesNotLendItsMapToOldErrors(t *testing.T) {
	v := begin(t, harness.Options{})
	var build atomic.Int32
	source := func() string {
		return strings.Repeat("\n", int(build.Load())) + "console.log('build " + vlq(int(build.Load())) + "');"
	}
	v.Handle("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		code, _ := minify("src/app.js", source())
		_, _ = io.WriteString(w, code+"\n//# sourceMappingURL=app.map")
	})
	v.Handle("/app.map", func(w http.ResponseWriter, _ *http.Request) {
		_, sourceMap := minify("src/app.js", source())
		_, _ = io.WriteString(w, sourceMap)
	})
	v.Goto(v.Page(`<script src="/app.js"></script>`))
	v.console(nil).Omits("earlierPage")
	for range 2 {
		build.Add(1)
		v.MustCall("browser_reload", nil)
	}
	v.console(nil).Says(
		`"build A","url":"src/app.js","line":1,"column":1,"earlierPage":true`,
		`"build C","url":"`+v.Origin+`/app.js","line":1,"earlierPage":true`,
		`"build E","url":"src/app.js","line":3,"column":1}`,
	)
}
