package dialect

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/script"
)

const longestSave = 5 * time.Minute

// takeFilename returns where to write. A relative name that skiff may not write as it stands goes under output/.
func takeFilename(t *call.Translation) string {
	name := t.Take("filename")
	if _, err := t.Policy.Writable(name); err == nil || !filepath.IsLocal(name) {
		return name
	}
	return filepath.Join(t.Policy.Workspace(), "output", name)
}

func runCode(t *call.Translation) error {
	name := t.Take("filename")
	if name == "" {
		return nil
	}
	file, err := t.Policy.Readable(name)
	if err != nil {
		return err
	}
	code, err := script.ReadCode(file)
	t.Set("code", code)
	return err
}

// saving adds filename to a translation: the reply then goes to that file.
func saving(translate translator) translator {
	return func(t *call.Translation) error {
		if err := translate(t); err != nil || !t.Has("filename") {
			t.Take("filename")
			return err
		}
		path, args := takeFilename(t), t.Args
		t.Via, t.Args = saveReply(t.Tool, args), map[string]json.RawMessage{}
		t.Set("filename", path)
		t.Args["pageId"] = args["pageId"]
		return nil
	}
}

type saveArgs struct {
	Filename security.Writable `json:"filename" arg:"required"`
}

type saveResult struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Bytes  int    `json:"bytes"`
}

// saveReply declares a tool that makes one call, and writes all the pages of its reply to a file.
func saveReply(tool string, args map[string]json.RawMessage) call.Declaration {
	return call.Tool[saveArgs, saveResult]{
		Name:      tool,
		Effect:    call.ChangesFiles,
		Delegates: true,
		Tab:       call.QueuedTab,
		Example:   `{"filename":"output/reply.txt"}`,
		Deadline:  func(saveArgs) time.Duration { return longestSave },
		Run: func(ctx context.Context, env *call.Env, a saveArgs) (saveResult, error) {
			whole, err := wholeReply(ctx, env, call.Translation{Tool: tool, Args: args})
			if err != nil {
				return saveResult{}, err
			}
			return saveResult{"saved", a.Filename.Path(), len(whole)}, a.Filename.WriteFile([]byte(whole), security.Ordinary)
		},
	}
}

// wholeReply returns a script's result, an outline's text, or else a line of JSON for each page.
func wholeReply(ctx context.Context, env *call.Env, t call.Translation) (string, error) {
	var whole strings.Builder
	for {
		args, _ := json.Marshal(t.Args) // they came from JSON
		reply := env.Call(ctx, call.Request{Tool: t.Tool, Args: args})
		if reply.Err != nil {
			return "", reply.Err
		}
		env.WarnEach(reply.Warnings)
		var told struct {
			Result     json.RawMessage `json:"result"`
			NextOffset int             `json:"nextOffset"`
			Boxes      json.RawMessage `json:"boxes"`
		}
		_ = json.Unmarshal([]byte(reply.JSON), &told) // only these fields matter, and skiff has just written them
		switch {
		case t.Tool == "browser.evaluate":
			env.Text(reply.Text) // what it changed
			return string(told.Result) + "\n", nil
		case reply.Text == "":
			whole.WriteString(reply.JSON + "\n")
		default:
			whole.WriteString(strings.TrimSuffix(reply.Text+"\n"+string(told.Boxes), "\n") + "\n")
		}
		if told.NextOffset == 0 {
			return whole.String(), nil
		}
		t.Set("offset", told.NextOffset)
	}
}
