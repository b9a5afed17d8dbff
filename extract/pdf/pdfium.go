package pdf

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/gofrs/flock"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxModuleBytes = 256 << 20
	wasmPageBytes  = 64 << 10
	// lineEndHyphen is PDFium's mark for a hyphen and the line break after it.
	lineEndHyphen = "\uFFFE"
)

// readPDFium leaves the document open, since the process ends with it.
func readPDFium(data []byte, cacheDir string) (Document, error) {
	reader, err := startPDFium(cacheDir)
	if err != nil {
		return Document{}, err
	}
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return Document{}, locked()
	case err != nil:
		return Document{}, broken()
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Document{}, broken()
	}
	metadata := metadataOf(func(key string) string {
		entry, err := reader.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: key})
		if err != nil {
			return ""
		}
		return entry.Value
	})
	form, err := openForm(reader, opened.Document)
	if err != nil {
		return Document{}, broken()
	}
	return assemble(PDFium, count.PageCount, metadata, func(number int) (string, error) {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: number - 1}}
		fields, formErr := form.fields(page)
		text, textErr := pdfiumPageText(reader, page, fields)
		switch err := errors.Join(textErr, formErr); {
		case errors.Is(err, pdfiumerrors.ErrPage):
			return "", broken()
		case err != nil: // the module aborts when it is refused memory
			return "", tooLarge()
		}
		return strings.ReplaceAll(text, lineEndHyphen, "-\n"), nil
	})
}

// pdfiumPageText returns a page's text with its fields. It avoids GetPageText, which breaks every character beyond U+FFFF.
func pdfiumPageText(reader pdfium.Pdfium, page requests.Page, fields []field) (string, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	counted, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", err
	}
	var chars []char
	if len(fields) > 0 && isUpright(reader, page) {
		if chars, err = pdfiumChars(reader, loaded.TextPage, counted.Count); err != nil {
			return "", err
		}
	}
	placed, rest := besideLabels(chars, fields)
	var text strings.Builder
	from := 0
	for _, in := range append(placed, insertion{at: counted.Count}) {
		if in.at > from {
			part, err := reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, StartIndex: from, Count: in.at - from})
			if err != nil {
				return "", err
			}
			text.WriteString(part.Text)
		}
		text.WriteString(in.text)
		from = in.at
	}
	if len(rest) > 0 {
		text.WriteString("\nForm fields:\n" + strings.Join(rest, "\n"))
	}
	_, err = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return text.String(), err
}

// isUpright reports whether left and above mean on the page what they do to its reader.
func isUpright(reader pdfium.Pdfium, page requests.Page) bool {
	turned, err := reader.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: page})
	return err == nil && turned.PageRotation == enums.FPDF_PAGE_ROTATION_NONE
}

func pdfiumChars(reader pdfium.Pdfium, page references.FPDF_TEXTPAGE, count int) ([]char, error) {
	chars := make([]char, count)
	for i := range chars {
		code, err := reader.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})
		if err != nil {
			return nil, err
		}
		b, err := reader.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: page, Index: i})
		if err != nil {
			return nil, err
		}
		chars[i] = char{box{b.Left, b.Bottom, b.Right, b.Top}, unicode.IsSpace(rune(code.Unicode))}
	}
	return chars, nil
}

// startPDFium starts the module with no files and no output.
func startPDFium(cacheDir string) (pdfium.Pdfium, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxModuleBytes / wasmPageBytes)
	// Without a usable cache PDFium is slow to start, but works.
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		config = config.WithCompilationCache(cache)
		if turn := flock.New(filepath.Join(cacheDir, "lock")); turn.Lock() == nil { // one child compiles for all
			defer turn.Close()
		}
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, RuntimeConfig: config,
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(ctx)
}
