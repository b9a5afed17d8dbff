package tools

import (
	"context"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type setInputFilesArgs struct {
	textTarget
	Paths []security.Readable `json:"paths" alias:"files" arg:"required"`
	timeout
}

type setInputFilesResult struct {
	Status string `json:"status"`
	Count  int    `json:"count"`
	effects
}

var setInputFiles = call.Tool[setInputFilesArgs, setInputFilesResult]{
	Name:    "browser.set_input_files",
	Summary: "Upload files through a file input, its button or a drop zone.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-9","paths":["input/cv.pdf"]}`,
	Run: func(ctx context.Context, env *call.Env, a setInputFilesArgs) (setInputFilesResult, error) {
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
		paths, err := env.Browser.Offer(ctx, env.Tab, paths)
		if err != nil {
			return setInputFilesResult{}, err
		}
		outcome, err := env.Page.Upload(ctx, a.locator(env), paths, a.options(env))
		return setInputFilesResult{"files-set", len(paths), tell(env, outcome)}, err
	},
}
