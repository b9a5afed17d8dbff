package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// sendHalf drops the connection in the middle of body.
func sendHalf(w http.ResponseWriter, body []byte) {
	_, _ = w.Write(body[:len(body)/2])
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func tideTable() []byte {
	var table []byte
	for day := range 400 {
		table = fmt.Appendf(table, "Day %d has high water at %d minutes past.\n", day, day*day%60)
	}
	return table
}

func TestWebFetchFailsOnABodyCutShort(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(tideTable())
	_ = packer.Close()
	for _, kind := range []string{"text/html", "text/html attachment", "text/plain", "text/csv"} {
		for _, framing := range []string{"length", "chunks", "gzip length", "gzip chunks"} {
			address := site.Handle("/"+strings.ReplaceAll(kind+framing, " ", "-"), func(w http.ResponseWriter, r *http.Request) {
				body := tideTable()
				contentType, isAttachment := strings.CutSuffix(kind, " attachment")
				w.Header().Set("Content-Type", contentType)
				if isAttachment {
					w.Header().Set("Content-Disposition", "attachment")
				}
				if strings.HasPrefix(framing, "gzip") {
					body = packed.Bytes()
					w.Header().Set("Content-Encoding", "gzip")
				}
				if strings.HasSuffix(framing, "length") {
					w.Header().Set("Content-Length", strconv.Itoa(len(body)))
				}
				if r.URL.RawQuery == "cut" {
					sendHalf(w, body)
				}
				_, _ = w.Write(body)
			})
			s.MustCall("web_fetch", harness.Args{"url": address, "reuseTab": true}).Says("Day 399")
			s.MustFail(fault.Navigation, "web_fetch", harness.Args{"url": address + "?cut", "reuseTab": true}).Says("broke off")
		}
	}
}

func TestWebFetchNeverPassesOffHalfAFile(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	var requests atomic.Int32
	shaky := site.Handle("/shaky", func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			sendHalf(w, tideTable())
		}
		_, _ = w.Write(tideTable())
	})
	s.MustCall("web_fetch", harness.Args{"url": shaky}).Says("Day 399")

	var crashed atomic.Bool
	dying := site.Handle("/dying", func(w http.ResponseWriter, _ *http.Request) {
		if crashed.Swap(true) {
			panic(http.ErrAbortHandler)
		}
		sendHalf(w, tideTable())
	})
	s.MustFail(fault.Navigation, "web_fetch", harness.Args{"url": dying}).Says("broke off")

	pdf, err := os.ReadFile("../extract/pdf/testdata/cv-plain-writer.pdf")
	if err != nil {
		t.Fatal(err)
	}
	half := site.Handle("/half.pdf", answering(200, string(pdf[:len(pdf)*9/10]), "Content-Type", "application/pdf"))
	s.MustFail(fault.Navigation, "web_fetch", harness.Args{"url": half}).Says("broke off")

	stopped := site.Page(`<p>Enough</p><script>window.stop()</script>` + string(tideTable()))
	s.MustCall("web_fetch", harness.Args{"url": stopped}).Says("Enough")
}

func TestWebFetchRefusesAHugeFileOfUnstatedLength(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Handle("/huge.pdf", answering(http.StatusOK, "%PDF-"+strings.Repeat(" ", 33<<20), "Content-Type", "application/pdf"))
	s.MustFail(fault.Unsupported, "web_fetch", harness.Args{"url": url, "timeoutMs": 50_000}).Says("over 32 MiB")
}
