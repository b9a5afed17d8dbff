package call

import (
	"path"
	"slices"
	"strings"

	"github.com/skiff/skiff/browser/news"
)

// adviceOn says how to read a PDF among downloads. A browser without a viewer downloads each one that it is led to.
func adviceOn(downloads []news.Download) []string {
	if !slices.ContainsFunc(downloads, func(d news.Download) bool { return strings.EqualFold(path.Ext(d.SuggestedFilename), ".pdf") }) {
		return nil
	}
	return []string{"To read the PDF, call browser_save_download and then files_read_pdf_text, or web_fetch if it needs no sign-in."}
}
