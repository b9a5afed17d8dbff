package export

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const storingPage = `<p></p><script>
const show = (text) => document.querySelector('p').textContent = text;
const opening = indexedDB.open('auth', 3);
opening.onupgradeneeded = () => {
  if (!location.search) return;
  sessionStorage.token = 'tab-7';
  opening.result.createObjectStore('users').add({until: new Date(5), scopes: new Map([['a', null]]), photo: new Blob(['x'])}, ['ada', 1]);
};
opening.onsuccess = () => opening.result.transaction('users').objectStore('users').get(['ada', 1]).onsuccess = ({target: {result}}) =>
  show(['holds', sessionStorage.token, result.until.getTime(), String(result.scopes.get('a'))].join());
</script>`

func TestPlaywrightReadsASavedSession(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	s := harness.Start(t, harness.Options{Args: []string{"--tools", "default,suite"}})
	s.Goto(site.PageAt("/app", storingPage) + "?in")
	s.MustCall("browser_assert", args{"text": "holds,tab-7,5,null"})
	s.MustCall("browser_export_storage_state", args{"path": "output/s.json"})
	s.WriteFile("flows/app.yaml", fmt.Sprintf("version: 1\nsteps:\n- goto: %s/app\n- assert: page\n  text: holds,tab-7,5,null\n", site.Origin))
	if out, passed := playwright(t, scaffold(t, s, args{"session": "output/s.json"}), nil); !passed || !strings.Contains(out, "2 passed") {
		t.Errorf("the flow must find the session:\n%s", out)
	}
}
