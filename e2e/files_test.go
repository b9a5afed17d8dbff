package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// startWithoutBrowser starts a server in which any launch would fail.
func startWithoutBrowser(t *testing.T, args ...string) *harness.Skiff {
	t.Helper()
	return harness.Start(t, harness.Options{Args: args, Env: []string{"MCP_EXECUTABLE_PATH=" + os.DevNull, "MCP_MAX_RESPONSE_BYTES=32768"}})
}

// readAllPages follows nextOffset and returns each page's text.
func readAllPages(s *harness.Skiff, tool string, args harness.Args) []string {
	var pages []string
	for {
		reply := s.MustCall(tool, args)
		pages = append(pages, harness.Field[string](reply, "text"))
		if args["offset"] = reply.NextOffset; reply.NextOffset == 0 {
			return pages
		}
	}
}

func TestFilesReadText(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t)
	path := s.WriteFile("input/note.txt", "\xff\xfeZ\x00o\x00\xeb\x00\r\x00\n\x00")
	reply := s.MustCall("files.read_text", harness.Args{"filePath": "input/note.txt"}).
		Says(`"pageId":null`, `"status":"read"`, `"length":4,"truncated":false,"text":"Zoë\n"`)
	if got := harness.Field[string](reply, "path"); got != path {
		t.Errorf("path is %s, want %s", got, path)
	}
	s.MustCall("files_read_text", harness.Args{"path": path, "maxChars": 3}).Says(`"truncated":true,"nextOffset":4,"text":"Zoë"`)
	s.MustCall("files_read_text", harness.Args{"path": path, "maxChars": 0}).Says(`"length":4,"truncated":true,"text":""`)
	s.MustFail(fault.InvalidArgument, "files_read_text", harness.Args{"path": path, "offset": 99})
	s.MustCall("files_read_text", harness.Args{"path": s.WriteFile("input/empty.txt", "")}).Says(`"length":0,"truncated":false,"text":""`)

	// The first fills maxChars; the second meets the ceiling before that.
	for text, firstPage := range map[string]int{strings.Repeat("Zoë writes. ", 4000): 20000, strings.Repeat("履歴書🙂\"\n", 6000): 0} {
		pages := readAllPages(s, "files_read_text", harness.Args{"path": s.WriteFile("input/long.txt", text), "maxChars": 1e6})
		if strings.Join(pages, "") != text || firstPage > 0 && utf8.RuneCountInString(pages[0]) != firstPage {
			t.Errorf("%d pages, the first of %d characters, do not make up %.20q...", len(pages), utf8.RuneCountInString(pages[0]), text)
		}
	}
}

func TestFilesRefuseWhatTheyCannotRead(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t)
	for _, c := range []struct {
		tool, name, content string
		code                fault.Code
		says                string
	}{
		{"files_read_text", "input/cv.PDF", "%PDF-1.4", fault.Unsupported, "files_read_pdf_text"},
		{"files_read_text", "input/cv.docx", "PK", fault.Unsupported, "not a text file"},
		{"files_read_text", "input/data.bin", "a\x00", fault.Unsupported, "binary"},
		{"files_read_text", "input/huge.txt", strings.Repeat("a", 2<<20+1), fault.InvalidArgument, "larger than"},
		{"files_read_text", "diary.txt", "private", fault.Permission, "--allow-read"},
		{"files_read_pdf_text", "input/page.pdf", "<html>", fault.InvalidArgument, "not a PDF"},
		{"files_read_pdf_text", "input/huge.pdf", strings.Repeat("a", 10<<20+1), fault.InvalidArgument, "larger than"},
		{"files_read_pdf_text", "cv.pdf", "%PDF-1.4", fault.Permission, "--allow-read"},
		{"files_list_dir", "input/file.txt", "", fault.InvalidArgument, "not a folder"},
	} {
		s.MustFail(c.code, c.tool, harness.Args{"path": s.WriteFile(c.name, c.content)}).Says(c.says)
	}
	for _, tool := range []string{"files_read_text", "files_read_pdf_text", "files_list_dir"} {
		s.MustFail(fault.NotFound, tool, harness.Args{"path": "input/missing"})
	}
}

// The files that need PDFium are tested in package pdf, which compiles it once.
func TestFilesReadPDFText(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t, "--allow-read", harness.Path(t, "extract/pdf/testdata"))
	path := harness.Path(t, "extract/pdf/testdata/cv-columns-writer.pdf")
	whole := s.MustCall("files.read_pdf_text", harness.Args{"filePath": path}).
		Says(`"pageId":null`, `"pages":1,"engine":"dslipak","status":"read"`, `"truncated":false`, `"text":"Sam Sample\n`)
	text := harness.Field[string](whole, "text")
	pages := readAllPages(s, "files_read_pdf_text", harness.Args{"path": path, "maxChars": 300})
	if len(pages) != 3 || strings.Join(pages, "") != text || harness.Field[int](whole, "length") != utf8.RuneCountInString(text) {
		t.Errorf("the pages %q do not make up %q", pages, text)
	}
}

func TestFilesWriteText(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t)
	s.MustCall("files.write_text", harness.Args{"filePath": "output/a/b/note.txt", "text": "Zoë\r\n"}).
		Says(`"pageId":null`, `"status":"written"`, `"length":5`)
	s.MustFail(fault.InvalidArgument, "files_write_text", harness.Args{"path": "output/a/b/note.txt"})
	if got := string(s.ReadFile("output/a/b/note.txt")); got != "Zoë\r\n" {
		t.Errorf("the file holds %q", got)
	}
	s.MustCall("files_write_text", harness.Args{"path": "output/a/b/note.txt", "text": ""})
	s.MustCall("files_list_dir", harness.Args{"path": "output/a/b"}).Says(`"count":1`, `"sizeBytes":0`)
	s.MustFail(fault.InvalidArgument, "files_write_text", harness.Args{"path": "output/a", "text": "x"})
	s.MustFail(fault.Permission, "files_write_text", harness.Args{"path": "input/cv.txt", "text": "x"})
	startWithoutBrowser(t, "--read-only").MustFail(fault.Permission, "files_write_text", harness.Args{"path": "output/x", "text": "x"})
}

func TestFilesListDir(t *testing.T) {
	t.Parallel()
	s := startWithoutBrowser(t, "--compat")
	for _, name := range []string{"CV.pdf", "[1].txt", ".env", "a/one.pdf", "a/b/two.txt", "a/b/c/three.pdf"} {
		s.WriteFile("input/"+name, "12345")
	}
	if err := os.Symlink("a", filepath.Join(s.Workspace, "input", "link")); err != nil {
		t.Fatal(err)
	}
	s.MustCall("files.list_dir", harness.Args{"filePath": "input", "includeDirs": true}).Says(
		`"pageId":null`, `"status":"listed"`, `"recursive":false,"maxDepth":0,"pattern":null,"count":3`, `"unopenedDirs":1`,
		`{"relPath":"CV.pdf","name":"CV.pdf","kind":"file","sizeBytes":5}`, `{"relPath":"a","name":"a","kind":"dir","sizeBytes":null}`)

	for want, args := range map[string]harness.Args{
		"CV.pdf [1].txt":                       {"maxDepth": 5},
		"CV.pdf [1].txt a/b/two.txt a/one.pdf": {"recursive": true, "limit": 1},
		"CV.pdf [1].txt a a/b a/one.pdf":       {"recursive": true, "maxDepth": 1, "includeDirs": true, "limit": 2},
		"CV.pdf a/b/c/three.pdf a/one.pdf":     {"recursive": true, "maxDepth": 99, "pattern": "*.P?F"},
		"[1].txt":                              {"pattern": "[1]*"},
		"":                                     {"pattern": "none"},
	} {
		var got []string
		for args["path"] = "input"; args["offset"] != 0; {
			reply := s.MustCall("files_list_dir", args)
			for _, item := range harness.Field[[]struct{ RelPath string }](reply, "items") {
				got = append(got, item.RelPath)
			}
			args["offset"] = reply.NextOffset
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%v lists %q, want %q", args, got, want)
		}
	}
}
