package flow

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// readPicture reads what a step compares with: a picture beside the flows, or any other that a call may read.
func readPicture(policy *security.Policy, name string) ([]byte, error) {
	file, err := policy.Readable(name)
	if own, beside := strings.CutPrefix(filepath.ToSlash(name), Folder+"/"); beside {
		file, err = policy.ReadableIn(Folder, own)
	}
	if err != nil {
		return nil, err
	}
	return file.ReadFile(screen.MostBaselineBytes)
}

// A picture is a copy that is to lie beside its flow, since the folders that screenshots are saved in are not kept.
type picture struct {
	file security.Writable
	data []byte
}

// adoptPictures makes the flow's steps name copies of their pictures, and returns those for the caller to write.
func adoptPictures(env *call.Env, f *flowfile.Flow) (pictures []picture, err error) {
	seen := map[string]bool{}
	for i := range f.Steps {
		step := &f.Steps[i]
		if step.Screenshot == "" {
			continue
		}
		if seen[step.Screenshot] {
			env.Warn("Several steps compare with %s, and all get it as it is now.", step.Screenshot)
		}
		seen[step.Screenshot] = true
		var copied picture
		if copied.data, err = readPicture(env.Policy, step.Screenshot); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s.%d.png", f.Name, len(pictures)+1)
		if copied.file, err = env.Policy.WritableIn(Folder, name); err != nil {
			return nil, err
		}
		step.Screenshot, pictures = path.Join(Folder, name), append(pictures, copied)
	}
	return pictures, nil
}
