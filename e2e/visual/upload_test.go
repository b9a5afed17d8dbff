package visual

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	upload = "browser_set_input_files"
	cv     = "input/cv é.txt"
	letter = "input/letter.txt"

	// uploadWays reports the names and contents of the files that each control got.
	uploadWays = `<script>const got = async (key, files) => report(key, (await Promise.all([...files].map(async (f) => f.name + '=' + await f.text()))).join() || 'none')</script>
		<input type="file" aria-label="Plain" onchange="got('plain', files)">
		<input type="file" id="many" multiple hidden onchange="got('many', files)"><label for="many">Attach several</label>
		<input type="file" id="behind" style="display:none" onchange="got('behind', files)"><button onclick="behind.click()">Browse</button>
		<button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => got('detached', i.files); setTimeout(() => i.click(), 30)">Pick</button>
		<div style="height:1000px"></div>
		<p ondragover="return false" ondrop="got('dropped', event.dataTransfer.files); return false">Drop here</p>
		<p ondrop="got('declined', event.dataTransfer.files)">Closed zone</p>
		<input type="file" id="off" disabled>`
)

func uploader(t *testing.T) (*harness.Skiff, *harness.Site) {
	t.Helper()
	s := harness.Shared(t)
	s.WriteFile(cv, "A")
	s.WriteFile(letter, "B")
	return s, harness.NewSite(t)
}

func TestUploadsByEveryRoute(t *testing.T) {
	for _, where := range []string{"page", "cross-site frame"} {
		t.Run(where, func(t *testing.T) {
			s, site := uploader(t)
			url := site.PageAt("/ways", uploadWays)
			if where != "page" {
				url = site.Page(`<iframe width="900" height="400" src="` + site.OtherOrigin + `/ways"></iframe>`)
			}
			s.Goto(url)
			s.Await("Drop here", "")
			plain := s.Find("Plain", "")
			s.MustCall(upload, plain.Args(args{"paths": cv})).Says(`"status":"files-set","count":1`, "cv é.txt")
			site.Expect("plain", "cv é.txt=A")
			s.MustCall(upload, plain.Args(args{"paths": []string{}})).Says(`"count":0`)
			site.Expect("plain", "none")

			s.MustCall(upload, args{"text": "Attach several", "files": []string{cv, letter}}).Says(`"count":2`)
			site.Expect("many", "cv é.txt=A,letter.txt=B")
			hidden := args{"selector": "#many", "paths": letter}
			if where != "page" {
				hidden["frameSelector"] = "iframe"
			}
			s.MustCall(upload, hidden)
			site.Expect("many", "letter.txt=B")

			s.MustCall(upload, args{"text": "Browse", "paths": cv}).Omits("chooser opened")
			site.Expect("behind", "cv é.txt=A")
			s.MustCall(upload, args{"text": "Pick", "paths": letter})
			site.Expect("detached", "letter.txt=B")

			s.Click(s.Find("Browse", "button")).Says("file chooser opened")
			s.MustFail(fault.InvalidArgument, upload, args{"paths": []string{cv, letter}}).Says("takes one file")
			s.MustCall(upload, args{"paths": letter})
			site.Expect("behind", "letter.txt=B")
			s.MustFail(fault.InvalidArgument, upload, args{"paths": letter}).Says("no file chooser is open")

			s.MustCall(upload, args{"text": "Drop here", "paths": []string{cv, letter}})
			site.Expect("dropped", "cv é.txt=A,letter.txt=B")
		})
	}
}

func TestADropZoneThatListensAtTheRoot(t *testing.T) {
	s, site := uploader(t)
	s.Goto(site.Page(`<div id="root"><p id="zone">Drop here</p></div><script>
		for (const type of ['input', 'keydown', 'click', 'dragover', 'drop']) root.addEventListener(type, (event) => {
			if (event.target !== zone || !event.dataTransfer) return;
			event.preventDefault();
			if (type === 'drop') zone.textContent = 'Got ' + event.dataTransfer.files[0].name;
		})</script>`))
	s.MustCall(upload, args{"text": "Drop here", "paths": letter}).Says("Got letter.txt")
}

func TestUploadsThatMustFail(t *testing.T) {
	s, site := uploader(t)
	outside := filepath.Join(t.TempDir(), "private.txt")
	if err := os.WriteFile(outside, []byte("C"), 0o600); err != nil {
		t.Fatal(err)
	}
	url := site.Page(uploadWays)
	plain := s.Goto(url).Find("Plain", "")
	s.MustFail(fault.Permission, upload, plain.Args(args{"paths": outside}))
	s.MustFail(fault.Permission, upload, plain.Args(args{"paths": []string{cv, "input/../../private.txt"}}))
	s.MustFail(fault.NotFound, upload, plain.Args(args{"paths": "input/missing.txt"}))
	s.MustFail(fault.InvalidArgument, upload, plain.Args(args{"paths": "input"}))
	s.MustFail(fault.InvalidArgument, upload, plain.Args(args{"paths": []string{cv, letter}}))
	s.MustFail(fault.InvalidArgument, upload, plain.Args())
	s.MustFail(fault.InvalidArgument, upload, args{"text": "Browse", "paths": []string{}})
	s.MustFail(fault.NotActionable, upload, args{"selector": "#off", "paths": cv, "timeoutMs": 1000})
	site.ExpectNo(s, "plain")

	s.MustFail(fault.NotActionable, upload, args{"text": "Closed zone", "paths": cv})
	if tabs := s.Tabs(); len(tabs) != 1 || tabs[0].URL != url {
		t.Errorf("the browser opened the declined file: %+v", tabs)
	}
}
