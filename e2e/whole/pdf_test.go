package whole

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// serveCV serves a PDF to those who have signed in at the page that it returns. It also returns the PDF's words.
func serveCV(t *testing.T, site *harness.Site, body string) (page string, words []string, posts *atomic.Int32) {
	t.Helper()
	file := harness.Path(t, "extract/pdf/testdata/cv-plain-writer")
	text, err := os.ReadFile(file + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	posts = new(atomic.Int32)
	site.Handle("/cv", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("member"); err != nil {
			http.Error(w, "Sign in", http.StatusForbidden)
			return
		}
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", "default-src 'none'")
		http.ServeFile(w, r, file+".pdf")
	})
	return site.Page(`<script>document.cookie = 'member=1; SameSite=Strict'</script>` + body), strings.Fields(string(text)), posts
}

func TestAPDFInATabReadsAsItsText(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Browser: harness.Full}), harness.NewSite(t)
	page, words, posts := serveCV(t, site, `<a href="/cv#page=1">CV</a><form method=post action=/cv><button>Print</button></form>
		<button onclick="fetch('/cv').then((r) => r.blob()).then((b) => window.open(window.URL.createObjectURL(b)))">Blob</button>`)
	last := words[len(words)-1]

	s.Click(s.Goto(page).Find("CV", "link")).Says(words...).Omits("omitted")
	s.Goto(site.Origin + "/cv").Says(words...)
	first := s.MustCall("browser_take_snapshot", args{"maxChars": 200}).Says(words[0])
	s.MustCall("browser_take_snapshot", args{"offset": first.NextOffset}).Says(last).Omits("warnings")
	s.MustCall("browser_take_snapshot", args{"query": last}).Says(last)
	s.MustCall("browser_snapshot", nil).Says(words...).Omits("omitted")
	s.MustFail(fault.Unsupported, "browser_extract_text", args{"selector": "body"}).Says("browser_take_snapshot")

	s.Click(s.Goto(page).Find("Print", "button")).Says("the text of this PDF (it answers a form")
	if sent := posts.Load(); sent != 1 {
		t.Errorf("the form was sent %d times", sent)
	}

	s.Click(s.Goto(page).Find("Blob", "button"))
	harness.Eventually(t, "the popup", func() bool { return len(s.Tabs()) == 2 })
	s.MustCall("browser_select_page", args{"pageId": 2})
	s.Await(words[0]+" "+words[1], "")
}

func TestAnEmbeddedPDFIsNamed(t *testing.T) {
	for _, kind := range []harness.Kind{harness.Shell, harness.Full} {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		page, _, _ := serveCV(t, site, `<embed src="/cv?1" type="application/pdf"><object data="/cv?2" type="application/pdf">Get it</object>`)
		s.Goto(page).Says("embedded PDFs: " + site.Origin + "/cv?1, " + site.Origin + `/cv?2"`).Omits("not loaded")
	}
}

func TestAPDFThatIsDownloadedNamesTheCallsThatReadIt(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	page, words, _ := serveCV(t, site, `<a href="/cv">CV</a>`)
	s.Click(s.Goto(page).Find("CV", "link")).Says("browser_save_download and then files_read_pdf_text")
	s.Goto(site.Origin + "/cv").Says("browser_save_download and then files_read_pdf_text")
	s.MustCall("browser_save_download", args{"downloadId": "dl-2", "path": "output/cv.pdf"})
	s.MustCall("files_read_pdf_text", args{"path": "output/cv.pdf"}).Says(words[0])
}
