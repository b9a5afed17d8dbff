package files

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type listDirArgs struct {
	Path        security.Readable `json:"path" alias:"filePath" arg:"required"`
	Pattern     *string           `json:"pattern" desc:"As in *.pdf"`
	Recursive   bool              `json:"recursive"`
	MaxDepth    int               `json:"maxDepth" default:"2" clamp:"0,10"`
	Limit       int               `json:"limit" default:"200" clamp:"1,2000"`
	Offset      int               `json:"offset" clamp:"0,1000000000"`
	IncludeDirs bool              `json:"includeDirs"`
}

type listDirResult struct {
	Status     string       `json:"status"`
	Path       string       `json:"path"`
	Recursive  bool         `json:"recursive" reply:"echo"`
	MaxDepth   int          `json:"maxDepth" reply:"echo"`
	Pattern    *string      `json:"pattern" reply:"echo"`
	Count      int          `json:"count"`
	NextOffset int          `json:"nextOffset,omitempty"`
	Items      []folderItem `json:"items"`
	// UnopenedDirs keeps a folder of folders from passing for an empty one.
	UnopenedDirs int `json:"unopenedDirs,omitempty"`
}

type folderItem struct {
	RelPath   string `json:"relPath"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	SizeBytes *int64 `json:"sizeBytes"`
}

var listDir = call.Tool[listDirArgs, listDirResult]{
	Name:    "files.list_dir",
	Summary: "List a folder's files.",
	Effect:  call.Reads,
	Paged:   "items",
	Example: `{"path":"input","pattern":"*.pdf","recursive":true}`,
	Run: func(ctx context.Context, env *call.Env, a listDirArgs) (listDirResult, error) {
		if !a.Recursive {
			a.MaxDepth = 0
		}
		walk := folderWalk{env: env, args: a, found: []folderItem{}}
		if err := walk.list(ctx, "", 0); err != nil {
			return listDirResult{}, err
		}
		items, next := budget.PageList(walk.found, a.Offset, a.Limit)
		return listDirResult{
			Status: "listed", Path: a.Path.Path(), Recursive: a.Recursive, MaxDepth: a.MaxDepth, Pattern: a.Pattern,
			Count: len(items), NextOffset: next, Items: items, UnopenedDirs: walk.unopened,
		}, nil
	},
}

// folderWalk goes depth first and by name, until it has one item more than the page needs.
type folderWalk struct {
	env      *call.Env
	args     listDirArgs
	found    []folderItem
	unopened int
}

func (w *folderWalk) list(ctx context.Context, dir string, depth int) error {
	folder, err := w.env.Policy.Readable(filepath.Join(w.args.Path.Path(), dir))
	if err != nil {
		return err
	}
	entries, err := folder.ReadDir()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if ctx.Err() != nil || len(w.found) > w.args.Offset+w.args.Limit {
			break
		}
		relPath := path.Join(dir, entry.Name())
		w.consider(relPath, entry)
		switch {
		case !entry.IsDir():
		case depth == w.args.MaxDepth:
			w.unopened++
		default:
			if err := w.list(ctx, relPath, depth+1); err != nil {
				w.env.Warn("%s was not listed: %v", relPath, err)
			}
		}
	}
	return ctx.Err()
}

func (w *folderWalk) consider(relPath string, entry fs.DirEntry) {
	if pattern := budget.Or(w.args.Pattern, ""); pattern != "" && !matchesGlob(pattern, entry.Name()) {
		return
	}
	item := folderItem{RelPath: relPath, Name: entry.Name(), Kind: "dir"}
	if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
		item.Kind, item.SizeBytes = "file", new(info.Size())
	} else if !entry.IsDir() || !w.args.IncludeDirs {
		return
	}
	w.found = append(w.found, item)
}

// matchesGlob ignores letter case. Only * and ? are special.
func matchesGlob(pattern, name string) bool {
	pattern = strings.NewReplacer(`\`, `\\`, `[`, `\[`).Replace(pattern)
	matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // escaped, it cannot be malformed
	return matched
}
