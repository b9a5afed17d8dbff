// Package files declares the tools that read and write local files.
package files

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/call"
)

// Tools is a family of tools.
var Tools = call.NewFamily("Files", readText, readPDFText, listDir, writeText)

const (
	maxTextFileBytes = 2 << 20
	maxPDFFileBytes  = 10 << 20
)

type readFileArgs struct {
	Path     security.Readable `json:"path" alias:"filePath" arg:"required"`
	MaxChars int               `json:"maxChars" default:"20000" clamp:"0,20000"`
	Offset   int               `json:"offset" clamp:"0,1000000000"`
}

type readFileResult struct {
	Status     string `json:"status"`
	Path       string `json:"path"`
	Length     int    `json:"length"`
	Truncated  bool   `json:"truncated"`
	NextOffset int    `json:"nextOffset,omitempty"`
	Text       string `json:"text"`
}

// page cuts out the part of text that was asked for. maxChars and length count
// characters, while offsets count bytes, as the ceiling's do.
func (a readFileArgs) page(text string) (readFileResult, error) {
	if a.Offset > len(text) {
		return readFileResult{}, fault.New(fault.InvalidArgument, "offset %d is past the end of %s", a.Offset, a.Path.Path()).
			Then("Start again without offset, and follow nextOffset.")
	}
	result := readFileResult{Status: "read", Path: a.Path.Path(), Length: utf8.RuneCountInString(text)}
	if a.MaxChars == 0 {
		result.Truncated = a.Offset < len(text)
		return result, nil
	}
	result.Text, result.NextOffset = budget.PageChars(text, a.Offset, a.MaxChars)
	result.Truncated = result.NextOffset > 0
	return result, nil
}

var readText = call.Tool[readFileArgs, readFileResult]{
	Name:    "files.read_text",
	Summary: "Read a text file in input/, output/ or logs/.",
	Effect:  call.Reads,
	Paged:   "text",
	Example: `{"path":"input/cover-letter.txt"}`,
	Run: func(ctx context.Context, env *call.Env, a readFileArgs) (readFileResult, error) {
		env.ReturnsData(ctx)
		if err := refuseKnownBinary(a.Path.Path()); err != nil {
			return readFileResult{}, err
		}
		data, err := a.Path.ReadFile(maxTextFileBytes)
		if err != nil {
			return readFileResult{}, err
		}
		text := plaintext.UnixLines(plaintext.Decode(data))
		shown := env.Mask(strings.ToValidUTF8(text, replacement))
		page, err := a.page(shown)
		if err != nil {
			return readFileResult{}, err
		}
		return page, checkPage(env, page.Text, text, strings.Count(shown[:a.Offset], "\n"))
	},
}

// replacement stands for what could not be decoded.
const replacement = string(utf8.RuneError)

// checkPage names the cause of any undecodable bytes on one page, which starts after skipped lines of the file's text.
func checkPage(env *call.Env, page, text string, skipped int) error {
	if !strings.ContainsAny(page, replacement+"\x00") {
		return nil
	}
	lines := strings.SplitAfter(text, "\n")[skipped:]
	lines = lines[:min(strings.Count(page, "\n")+1, len(lines))]
	cause := plaintext.Check(strings.Repeat("\n", skipped) + strings.Join(lines, "")) // the blank lines keep its numbers right
	if cause == nil || strings.Contains(page, "\x00") {
		return cause
	}
	env.Warn("Some bytes show as %s, because %v. To read them, ask the user to save the file as UTF-8.", replacement, cause)
	return nil
}

func refuseKnownBinary(path string) error {
	refusal := fault.New(fault.Unsupported, "%s is not a text file", path)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".pdf":
		return refusal.Then("Call files_read_pdf_text.")
	case ".doc", ".docx":
		return refusal.Then("Ask the user for a copy as PDF or plain text.")
	case ".png", ".jpg", ".jpeg", ".webp", ".gif":
		return refusal.Then("To see it, open its file: URL with browser_goto and take a screenshot.")
	case ".zip", ".rar", ".7z":
		return refusal.Then("Ask the user to unpack it.")
	}
	return nil
}

type readPDFResult struct {
	Pages  int         `json:"pages"`
	Engine pdf.Library `json:"engine"`
	readFileResult
}

var readPDFText = call.Tool[readFileArgs, readPDFResult]{
	Name:     "files.read_pdf_text",
	Summary:  "Read a PDF file.",
	Effect:   call.Reads,
	Paged:    "text",
	Example:  `{"path":"input/cv.pdf"}`,
	Deadline: func(readFileArgs) time.Duration { return pdf.MaxTime },
	Run: func(ctx context.Context, env *call.Env, a readFileArgs) (readPDFResult, error) {
		env.ReturnsData(ctx)
		data, err := a.Path.ReadFile(maxPDFFileBytes)
		if err != nil {
			return readPDFResult{}, err
		}
		document, err := env.Settings.PDF.Extract(ctx, data)
		if err != nil {
			return readPDFResult{}, err
		}
		page, err := a.page(env.Mask(document.Text))
		if textless := document.Textless; len(textless) > 0 && a.Offset == 0 {
			env.Warn("No text on %d of the pages, which may be scans or blank: %s", len(textless), budget.Label(fmt.Sprint(textless), 100))
		}
		if strings.ContainsRune(page.Text, utf8.RuneError) {
			env.Warn("The PDF's fonts do not say which characters some shapes are; those show as \uFFFD, and others may be wrong.")
		}
		return readPDFResult{Pages: document.Pages, Engine: document.Engine, readFileResult: page}, err
	},
}

type writeTextArgs struct {
	Path   security.Writable `json:"path" alias:"filePath" arg:"required"`
	Text   string            `json:"text" arg:"required"`
	Append bool              `json:"append"`
}

type writeTextResult struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Length int    `json:"length"`
}

var writeText = call.Tool[writeTextArgs, writeTextResult]{
	Name:    "files.write_text",
	Summary: "Write a text file in output/ or logs/.",
	Effect:  call.ChangesFiles,
	Example: `{"path":"output/notes.txt","text":"Applied on Monday."}`,
	Run: func(_ context.Context, _ *call.Env, a writeTextArgs) (writeTextResult, error) {
		result := writeTextResult{Status: "written", Path: a.Path.Path(), Length: utf8.RuneCountInString(a.Text)}
		if a.Append {
			result.Status = "appended"
			return result, a.Path.AppendText(a.Text)
		}
		return result, a.Path.Write(strings.NewReader(a.Text), security.Ordinary)
	},
}
