// Package pdf reads the text and metadata of a PDF.
//
// The parsing happens in a child process, because a PDF can make a parser spin,
// panic, eat memory or print to stdout, and a goroutine cannot be stopped. The
// child is this same program, whose main hands [Command] over to [Serve].
package pdf

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// Library names the engine that read a document.
type Library string

// The engines, in the order in which they are tried.
const (
	Glyphs Library = "dslipak" // starts at once, but is trusted with plain documents only
	PDFium Library = "pdfium"  // Chrome's reader as WebAssembly, compiled on first need
)

const (
	glyphsTime = 10 * time.Second
	pdfiumTime = 2 * time.Minute // leaves room for the first compilation on a slow machine

	// MaxTime is how long Extract may take.
	MaxTime = glyphsTime + pdfiumTime

	maxTextBytes = 8 << 20
	// maxReportBytes allows for JSON's escapes.
	maxReportBytes = 4 * maxTextBytes
	// headerWindow is how far into a file readers look for its signature.
	headerWindow = 1024
)

// Document is what a PDF holds.
type Document struct {
	Metadata
	Text  string `json:"text"` // a blank line parts the pages
	Pages int    `json:"pages"`
	// Textless lists the pages, counted from 1, that gave no text: scans, blanks and damaged ones.
	Textless []int   `json:"textless"`
	Engine   Library `json:"engine"`
}

// Extractor reads PDFs. It is safe for concurrent use.
type Extractor struct {
	CacheDir   string // keeps compiled PDFium between runs; required
	Executable string // the program that calls Serve; this one if empty

	mu      sync.Mutex
	lastSum [sha256.Size]byte
	last    *Document // paging through one file extracts it once
}

// Extract returns the document in data. One that is locked, broken or has no text at all is an error.
func (e *Extractor) Extract(ctx context.Context, data []byte) (Document, error) {
	if !bytes.Contains(data[:min(len(data), headerWindow)], []byte("%PDF-")) {
		return Document{}, fault.New(fault.InvalidArgument, "the file is not a PDF: it does not start with %%PDF-").
			Then("A failed download often leaves an empty file or a web page under the name. Get the file again.")
	}
	sum := sha256.Sum256(data)
	if known := e.recall(sum); known != nil {
		return *known, nil
	}
	document, err := e.run(ctx, Glyphs, glyphsTime, data)
	if err != nil && ctx.Err() == nil {
		document, err = e.run(ctx, PDFium, pdfiumTime, data)
	}
	if err != nil {
		return Document{}, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lastSum, e.last = sum, &document
	return document, nil
}

func (e *Extractor) recall(sum [sha256.Size]byte) *Document {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.lastSum != sum {
		return nil
	}
	return e.last
}

// run has one engine read data in a child process.
func (e *Extractor) run(ctx context.Context, engine Library, limit time.Duration, data []byte) (Document, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := e.output(ctx, engine, data)

	var said report
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return Document{}, fault.New(fault.Timeout, "reading the PDF was cancelled or ran out of time").
			Then("Try a copy with fewer pages.").Because(ctx.Err())
	case exited && exit.ExitCode() == exitOverLimit:
		return Document{}, tooLarge()
	case exited:
		return Document{}, broken().Because(err)
	case err != nil:
		return Document{}, fault.New(fault.Unsupported, "cannot start the PDF reader: %v", err).
			Then("Ask the user to restart skiff; its program file may have moved.").Because(err)
	case json.Unmarshal(output, &said) != nil:
		return Document{}, tooLarge() // the report was cut at its limit
	case said.Error != nil:
		return Document{}, said.Error
	}
	return said.Document, nil
}

func (e *Extractor) output(ctx context.Context, engine Library, data []byte) (output []byte, err error) {
	program := e.Executable
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	child := exec.CommandContext(ctx, program, Command, string(engine), e.CacheDir)
	child.Stdin = bytes.NewReader(data)
	stdout, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, err
	}
	output, err = io.ReadAll(io.LimitReader(stdout, maxReportBytes))
	_, _ = io.Copy(io.Discard, stdout) // so that the child can finish
	return output, errors.Join(err, child.Wait())
}

func scanned() *fault.Error {
	return fault.New(fault.Unsupported, "the PDF has no text to extract: its pages are scans, pictures or blank").
		Then("skiff does no OCR. Ask the user for the text, or for a copy with a text layer.")
}

func locked() *fault.Error {
	return fault.New(fault.Unsupported, "the PDF is locked with a password or a certificate").
		Then("Ask the user for an unlocked copy.")
}

func broken() *fault.Error {
	return fault.New(fault.InvalidArgument, "the PDF is damaged or cut short").
		Then("Download or export it again.")
}

func tooLarge() *fault.Error {
	return fault.New(fault.InvalidArgument, "the PDF holds over %d MiB of text, or needs too much memory to read", maxTextBytes>>20).
		Then("Try a copy with fewer pages.")
}
