package media

import (
	"bytes"
	"cmp"
	"context"

	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type printArgs struct {
	Path       *security.Writable `json:"path"`
	Paper      string             `json:"paper" alias:"format" enum:"letter,legal,tabloid,a3,a4,a5"`
	Landscape  bool               `json:"landscape"`
	Background bool               `json:"background" alias:"printBackground" default:"true"`
	Scale      float64            `json:"scale" default:"1" clamp:"0.1,2"`
	Pages      string             `json:"pages" alias:"pageRanges" desc:"As in 1-3,7"`
	TimeoutMs  int                `json:"timeoutMs" clamp:"1000,300000" arg:"rare"`
	call.OnTab
}

func (a printArgs) paper() screen.Paper {
	const mm = 1 / 25.4
	return map[string]screen.Paper{
		"letter": {Width: 8.5, Height: 11}, "legal": {Width: 8.5, Height: 14}, "tabloid": {Width: 11, Height: 17},
		"a3": {Width: 297 * mm, Height: 420 * mm}, "a4": {Width: 210 * mm, Height: 297 * mm}, "a5": {Width: 148 * mm, Height: 210 * mm},
	}[a.Paper]
}

type printResult struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Pages  int    `json:"pages,omitzero"`
	Bytes  int    `json:"bytes"`
}

var printPDF = call.Tool[printArgs, printResult]{
	Name:     "browser.pdf",
	Aliases:  []string{"browser.pdf_save"},
	Summary:  "Print the page to a PDF file.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{recordSet},
	Tab:      call.QueuedTab,
	Example:  `{"path":"output/receipt.pdf","paper":"a4"}`,
	Run: func(ctx context.Context, env *call.Env, a printArgs) (printResult, error) {
		place, err := call.PathOr(env, a.Path, "output", env.Policy.Writable)
		if err != nil {
			return printResult{}, err
		}
		pdf, err := screen.Print(ctx, env.Reader, screen.PrintRequest{
			Paper: a.paper(), Landscape: a.Landscape, Background: a.Background, Scale: a.Scale, Pages: a.Pages,
		})
		if err != nil {
			return printResult{}, err
		}
		// Chrome writes each page's dictionary uncompressed, and always in this form.
		result := printResult{Status: "saved", Path: place.Path(), Pages: bytes.Count(pdf, []byte("<</Type /Page\n")), Bytes: len(pdf)}
		if !place.IsFolder() {
			return result, place.WriteFile(pdf, security.Ordinary)
		}
		result.Path, err = place.Add(cmp.Or(env.Mask(env.Page.Info().Title), "page")+".pdf", bytes.NewReader(pdf), security.Ordinary)
		return result, err
	},
}
