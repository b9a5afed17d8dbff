package e2e

import (
	"os"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// database fills IndexedDB under ?fill. It then reports a description of all that the database holds, worked out by the page.
const database = `<script type=module>
const done = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
const key = (extractable) => crypto.subtle.importKey('raw', new Uint8Array(16).fill(7), {name: 'HMAC', hash: 'SHA-256'}, extractable, ['sign']);
const loop = {name: 'loop'};
loop.self = loop;
const values = [
  {token: 'a"\ud800', nested: [1, null]}, null, undefined, -0, NaN, 10n ** 20n, new Date(5), /a/gi, new Uint16Array([1, 2, 3]).subarray(1),
  new Uint8Array([9]).buffer, new Map([[{a: 1}, new Set([loop])]]), [loop, loop], new File(['hi'], 'a.txt', {type: 'text/plain'}), await key(true),
];
const locked = await key(false);
const opening = indexedDB.open('auth', 4);
opening.onupgradeneeded = () => {
  if (location.search !== '?fill') return;
  const kinds = opening.result.createObjectStore('kinds');
  values.forEach((value, i) => kinds.add(value, [i, new Date(i)]));
  const users = opening.result.createObjectStore('users', {keyPath: 'id', autoIncrement: true});
  users.createIndex('byName', ['first', 'last'], {unique: true});
  for (let i = 0; i < 450; i++) users.add({first: 'Ada', last: i});
  opening.result.createObjectStore('keys').add({locked}, 'device');
};
const db = await done(opening);
async function describe(v, path = []) {
  if (v instanceof CryptoKey) return describe(await crypto.subtle.sign('HMAC', v, new Uint8Array(1)));
  if (v instanceof File) return v.name + v.type + await v.text();
  if (v instanceof ArrayBuffer) return 'bytes' + new Uint8Array(v);
  if (path.includes(v)) return 'again';
  if (typeof v !== 'object' || v === null || v instanceof Date || v instanceof RegExp) return typeof v + escape(v) + Object.is(v, -0);
  const parts = v[Symbol.iterator] ? [...v] : Object.entries(v);
  return v.constructor.name + '(' + await Promise.all(parts.map((part) => describe(part, [...path, v]))) + ')';
}
const store = (name) => db.transaction(name).objectStore(name);
const same = await describe(await done(store('kinds').getAll())) === await describe(values);
const last = await done(store('users').index('byName').get(['Ada', 449]));
report(location.search, [same, (await done(store('kinds').getAllKeys()))[3][1].getTime(), await done(store('users').count()), last.id]);
</script>`

func TestIndexedDBComesBackInANewProcess(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, kind harness.Kind) {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		app := site.PageAt("/app", database)
		s.Goto(app + "?fill")
		site.Expect("?fill", "true,3,450,450")
		s.MustCall("browser_export_storage_state", harness.Args{"path": "output/s.json"}).Says(`"origins":1`, "a non-extractable key", "userDataDir")
		saved := string(s.ReadFile("output/s.json"))

		s = harness.Start(t, harness.Options{Browser: kind})
		s.MustCall("browser_import_storage_state", harness.Args{"path": s.WriteFile("input/s.json", saved)}).Omits("warnings")
		s.Goto(app + "?again")
		site.Expect("?again", "true,3,450,450")
	})
}

func TestPlaywrightsIndexedDBIsRestored(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	saved, err := os.ReadFile(harness.Path(t, "browser/storage/testdata/playwright-indexeddb.json"))
	if err != nil {
		t.Fatal(err)
	}
	s.MustCall("browser_import_storage_state", harness.Args{"path": s.WriteFile("input/s.json", string(saved))}).Omits("warnings")
	s.MustCall("browser_export_storage_state", harness.Args{"includeData": true}).Says(`"value":{"token":"fictional"}`,
		`{"k":"until","v":{"d":"1970-01-01T00:00:00.005Z"}}`, `{"k":"scopes","v":{"s":["read"],"id":2}}`, `{"k":"again","v":{"ref":2}}`)

	const broken = `{"origins":[{"origin":"http://127.0.0.1","indexedDB":[{"name":"torn","version":1,"stores":[{"name":"a"}]}]}]}`
	s.MustCall("browser_import_storage_state", harness.Args{"path": s.WriteFile("input/s.json", broken)}).Says("warnings", "torn")
}

func TestSessionStorageComesBackOnce(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, kind harness.Kind) {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		site.PageAt("/in", `<script>sessionStorage.token = location.hostname + '"\ud800</' + 'script>'; Storage.prototype.getItem = null</script>`)
		site.PageAt("/out", `<script>sessionStorage.clear(); location.replace('/who?out')</script>`)
		site.PageAt("/who", `<script>report(location.search, sessionStorage.token === location.hostname + '"\ud800</' + 'script>')</script>`)
		s.Goto(site.OtherOrigin + "/in")
		s.Goto(site.Origin + "/in")
		s.MustCall("browser_export_storage_state", nil).Says(`"origins":1`, site.OtherOrigin+", which tab 1 has left")
		s.MustCall("browser_new_page", nil)
		s.Goto(site.OtherOrigin + "/in")
		file := harness.Args{"path": "output/s.json"}
		for range 2 { // the second export is of a session that no page has loaded yet
			s.MustCall("browser_export_storage_state", file).Says(`"origins":2`)
			s.MustCall("browser_import_storage_state", file).Omits("warnings")
		}
		s.Goto(site.Origin + "/who?here")
		site.Expect("?here", "true")
		s.Goto(site.OtherOrigin + "/who?there")
		site.Expect("?there", "true")
		s.Goto(site.Origin + "/out")
		site.Expect("?out", "false")

		s.MustCall("web_fetch", harness.Args{"session": "output/s.json", "url": site.Origin + "/who?fetched"})
		site.Expect("?fetched", "true")
	})
}

func TestTheActiveTabsSessionStorageIsTheOneSaved(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	signIn := site.Page(`<script>sessionStorage.user = query.get('as')</script>`)
	first := s.Goto(signIn + "?as=marit").PageID
	s.MustCall("browser_new_page", nil)
	s.Goto(signIn + "?as=jonas")
	withData := harness.Args{"includeData": true}
	s.MustCall("browser_export_storage_state", withData).Says(`"value":"jonas"`).Omits(`"value":"marit"`)
	s.MustCall("browser_select_page", harness.Args{"pageId": first})
	s.MustCall("browser_export_storage_state", withData).Says(`"value":"marit"`).Omits(`"value":"jonas"`)
}

func TestAnExportNamesTheTabThatItCouldNotRead(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	page := s.Goto(site.Page(`<script>sessionStorage.user = 'marit'</script><button onclick="alert('Wait')">Ask</button>`))
	s.Click(page.Find("Ask", "button"))
	withData := harness.Args{"includeData": true}
	s.MustCall("browser_export_storage_state", withData).Says("sessionStorage of tab 1, which did not answer")
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	s.MustCall("browser_export_storage_state", withData).Says(`"value":"marit"`).Omits("did not answer")
}
