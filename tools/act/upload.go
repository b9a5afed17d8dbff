package act

import (
	"context"
	"path/filepath"

	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// SetInputFilesArgs are for SetInputFiles.
type SetInputFilesArgs struct {
	page.TextTarget
	Paths []security.Readable `json:"paths" alias:"files" arg:"required"`
	page.Timeout
}

type setInputFilesResult struct {
	Status string `json:"status"`
	Count  int    `json:"count"`
	page.Effects
}

// SetInputFiles is browser_set_input_files.
var SetInputFiles = call.Tool[SetInputFilesArgs, setInputFilesResult]{
	Name:    "browser.set_input_files",
	Summary: "Upload files through a file input, its button or a drop zone.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-9","paths":["input/cv.pdf"]}`,
	Run: func(ctx context.Context, env *call.Env, a SetInputFilesArgs) (setInputFilesResult, error) {
		paths := make([]string, len(a.Paths))
		for i, path := range a.Paths {
			// The browser would attach a missing file or a folder without a word.
			file, err := path.Open()
			if err != nil {
				return setInputFilesResult{}, err
			}
			_ = file.Close() // it was only opened
			paths[i] = path.Path()
		}
		paths, err := env.Tab.Offer(ctx, paths)
		if err != nil {
			return setInputFilesResult{}, err
		}
		outcome, err := form.Upload(ctx, env.Reader, a.Locator(env), paths, a.Options(env))
		return setInputFilesResult{"files-set", len(paths), page.Report(env, outcome)}, err
	},
	Note: func(n notebook.Call, a SetInputFilesArgs, _ setInputFilesResult) {
		step := flowfile.Step{Action: flowfile.Upload, Files: []string{}, TimeoutMs: a.TimeoutMs}
		for _, file := range a.Paths {
			path := file.Path()
			if local, err := filepath.Rel(n.Workspace, path); err == nil && filepath.IsLocal(local) {
				path = filepath.ToSlash(local)
			}
			step.Files = append(step.Files, path)
		}
		n.OnFirstIf(a.Given() || a.Text != "", step)
	},
}
