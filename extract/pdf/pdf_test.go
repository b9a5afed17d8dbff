package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// scratch holds the child program and one cache, so that PDFium is compiled
// once, and never under the race detector.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "skiff-pdf-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	build := exec.Command("go", "build", "-buildvcs=false", "-race=false", "-trimpath", "-o", newExtractor().Executable, "./testdata/child")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as a release is built, to share Go's cache
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("building the child: %v\n%s", err, output)
	}
	m.Run()
}

func newExtractor() *Extractor {
	_, _ = os.ReadDir(".") // go test records this, and so replays no pass once the child's source has changed
	return &Extractor{CacheDir: filepath.Join(scratch, "cache"), Executable: filepath.Join(scratch, "child.exe")}
}

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func extract(t *testing.T, data []byte) Document {
	t.Helper()
	document, err := newExtractor().Extract(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// recall returns the share of want's words that got has too, counting repeats.
func recall(got, want string) float64 {
	have := map[string]int{}
	for word := range strings.FieldsSeq(got) {
		have[word]++
	}
	words, found := strings.Fields(want), 0
	for _, word := range words {
		if have[word]--; have[word] >= 0 {
			found++
		}
	}
	return float64(found) / float64(len(words))
}

func TestCVsReadAsPdftotextReadsThem(t *testing.T) {
	for name, engine := range map[string]Library{
		"cv-plain-chromium": Glyphs, "cv-plain-writer": Glyphs,
		"cv-columns-chromium": Glyphs, "cv-columns-writer": Glyphs,
		"cv-cjk-chromium": PDFium, "cv-cjk-writer": Glyphs,
	} {
		t.Run(name, func(t *testing.T) {
			data, want := fixture(t, name+".pdf"), string(fixture(t, name+".txt"))
			chosen := extract(t, data)
			fallback, err := newExtractor().run(t.Context(), PDFium, pdfiumTime, data)
			if err != nil || chosen.Engine != engine {
				t.Fatalf("read by %s, want %s; PDFium's error: %v", chosen.Engine, engine, err)
			}
			for _, document := range []Document{chosen, fallback} {
				found, invented := recall(document.Text, want), 1-recall(want, document.Text)
				t.Logf("%s: recall %.1f%%", document.Engine, 100*found)
				if found < 0.95 || invented > 0.05 || document.Pages != strings.Count(want, "\f") {
					t.Errorf("%s: %d pages, %.2f of its words wrong:\n%s", document.Engine, document.Pages, invented, document.Text)
				}
			}
			if chosen.Metadata != fallback.Metadata {
				t.Errorf("the engines disagree: %+v and %+v", chosen.Metadata, fallback.Metadata)
			}
		})
	}
}

func TestMetadata(t *testing.T) {
	got := extract(t, fixture(t, "cv-cjk-writer.pdf")).Metadata
	if _, err := time.Parse(time.DateOnly, got.Created); err != nil || got.Title != "履歴書" || got.Author != "見本 太郎" || got.Modified != "" {
		t.Errorf("got %+v", got)
	}
	for date, want := range map[string]string{
		"D:20240309141500+01'00'": "2024-03-09", "20240309": "2024-03-09", "D:202403": "2024-03", "D:2024": "2024",
		"D:20241309": "", "D:20243": "", "9 March 2024": "", "": "",
	} {
		if got := isoDate(date); got != want {
			t.Errorf("isoDate(%q) = %q, want %q", date, got, want)
		}
	}
}

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	whole := fixture(t, "cv-plain-writer.pdf")
	for want, data := range map[string][]byte{
		"scans":     fixture(t, "scanned.pdf"),
		"locked":    fixture(t, "locked.pdf"),
		"damaged":   whole[:len(whole)/2],
		"not a PDF": []byte("<!doctype html><title>Sign in</title>"),
	} {
		if _, err := newExtractor().Extract(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestAFileThatOpensWithoutAPasswordIsRead(t *testing.T) {
	if text := extract(t, fixture(t, "restricted.pdf")).Text; !strings.HasPrefix(text, "Sam Sample\n") {
		t.Errorf("got %q", text)
	}
}

func TestRareCharactersAndHyphensSurvivePDFium(t *testing.T) {
	document, err := newExtractor().run(t.Context(), PDFium, pdfiumTime, fixture(t, "characters.pdf"))
	for _, want := range []string{"𠮷田", "well-\nknown", "שלום עולם"} {
		if !strings.Contains(document.Text, want) {
			t.Errorf("%q is not in %q (error: %v)", want, document.Text, err)
		}
	}
}

func TestScannedPagesAreNamed(t *testing.T) {
	if got := extract(t, fixture(t, "part-scanned.pdf")); got.Text != "Certificate attached" || !slices.Equal(got.Textless, []int{2}) {
		t.Errorf("got %+v", got)
	}
}

func TestTheLastFileIsNotExtractedAgain(t *testing.T) {
	extractor, data := newExtractor(), fixture(t, "cv-plain-writer.pdf")
	first, err := extractor.Extract(t.Context(), data)
	extractor.Executable = filepath.Join(scratch, "missing")
	again, errAgain := extractor.Extract(t.Context(), data)
	if err := errors.Join(err, errAgain); err != nil || again.Text != first.Text {
		t.Errorf("got %q, %v", again.Text, err)
	}
	if _, err := extractor.Extract(t.Context(), fixture(t, "cv-cjk-writer.pdf")); !fault.Is(err, fault.Unsupported) {
		t.Errorf("another file should need the missing program, got %v", err)
	}
}

// fileOf numbers the objects from 1. The first is the catalog.
func fileOf(objects ...string) []byte {
	file, table := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	size := len(objects) + 1
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", size, table, len(file))
}

func TestAParserThatSpinsIsStopped(t *testing.T) {
	ownParent := fileOf("<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[2 0 R]>>")
	_, err := newExtractor().run(t.Context(), Glyphs, 200*time.Millisecond, ownParent)
	if !fault.Is(err, fault.Timeout) || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatUnpacksWithoutEndIsRefused(t *testing.T) {
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	spaces := bytes.Repeat([]byte{' '}, 1<<20)
	for range maxModuleBytes>>20 + 1 {
		_, _ = packer.Write(spaces)
	}
	_ = packer.Close()
	data := fileOf("<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>",
		fmt.Sprintf("<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", packed.Len(), &packed))
	if _, err := newExtractor().run(t.Context(), PDFium, pdfiumTime, data); err == nil || !strings.Contains(err.Error(), "too much memory") {
		t.Errorf("got %v", err)
	}
}

func TestDoubtfulTextGoesToPDFium(t *testing.T) {
	for text, want := range map[string]bool{
		"Ten years of work on payment systems, 決済システム": true,
		"":                        false,
		"S p a c e d out":         false,
		"lost \x00 glyph":         false,
		"םולש drawn backwards":    false,
		strings.Repeat("run", 20): false,
	} {
		if plausible(text) != want {
			t.Errorf("plausible(%q) should be %v", text, want)
		}
	}
}

func TestTidy(t *testing.T) {
	if got := tidy(" oﬃce  ⽇本 \r\n\r\nx²\x01\r\n"); got != "office 日本\nx²\uFFFD" {
		t.Errorf("got %q", got)
	}
}
