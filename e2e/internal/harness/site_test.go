package harness

import "testing"

func TestExpectNoWaitsForReportsThatAreStillQueued(t *testing.T) {
	s, site := Shared(t), NewSite(t)
	const slowly = `<script>reportQueue = fetch('/delay?ms=' + query.get('ms')); report(query.get('as'), 'yes')</script>`
	site.PageAt("/frame", slowly)
	url := site.Page(slowly+`<iframe src="`+site.OtherOrigin+`/frame?as=frame&ms=2000"></iframe>`) + "?as=page&ms=1000"
	s.MustCall("browser_goto", Args{"url": url, "waitUntil": "load"})
	site.ExpectNo(s, "other")
	for _, key := range []string{"page", "frame"} {
		if _, found := site.Reported(key); !found {
			t.Errorf("ExpectNo did not wait for the %s", key)
		}
	}
	if now := s.Snapshot().URL; now != url {
		t.Errorf("the tab is left at %s", now)
	}
}
