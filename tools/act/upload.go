package act

import (
	"context"
	"path/filepath"

	"github.com/skiff/skiff/cdpx/fault"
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

// Offer makes files ready for the call's tab to take, and counts them.
func Offer(ctx context.Context, env *call.Env, paths []security.Readable) (files form.Files, count int, err error) {
	if files, count, err = checkFiles(paths); err == nil {
		files.Paths, err = env.Tab.Offer(ctx, files.Paths)
	}
	return files, count, err
}

// checkFiles returns what to upload, and how many files that is. The browser would attach a missing file without a word.
func checkFiles(paths []security.Readable) (files form.Files, count int, err error) {
	if len(paths) == 1 && paths[0].IsFolder() {
		folder := paths[0]
		if count, err = folder.CheckFolder(); err == nil && count == 0 {
			err = fault.New(fault.InvalidArgument, "the folder %s holds no files", folder.Path()).Then("Use another folder.")
		}
		return form.Files{Paths: []string{folder.Path()}, Folder: true}, count, err
	}
	for _, path := range paths {
		file, err := path.Open()
		if err != nil {
			return files, 0, err
		}
		_ = file.Close() // it was only opened
		files.Paths = append(files.Paths, path.Path())
	}
	return files, len(files.Paths), nil
}

type setInputFilesResult struct {
	Status string `json:"status"`
	Count  int    `json:"count"`
	page.Effects
}

// SetInputFiles is browser_set_input_files.
var SetInputFiles = call.Tool[SetInputFilesArgs, setInputFilesResult]{
	Name:    "browser.set_input_files",
	Summary: "Upload files or a folder by input, button or drop zone.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-9","paths":["input/cv.pdf"]}`,
	Run: func(ctx context.Context, env *call.Env, a SetInputFilesArgs) (setInputFilesResult, error) {
		files, count, err := Offer(ctx, env, a.Paths)
		if err != nil {
			return setInputFilesResult{}, err
		}
		outcome, err := form.Upload(ctx, env.Reader, a.Locator(env), files, a.Options(env))
		return setInputFilesResult{"files-set", count, page.Report(env, outcome)}, err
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
