package replay

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/recorder"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/tabs"
)

// Record is one run of skiff record.
type Record struct {
	Name, Session string
	Overwrite     bool
}

// Flags declares the command's flags.
func (r *Record) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&r.Name, "name", "recorded", "save as flows/`NAME`.yaml")
	flags.StringVar(&r.Session, "session", "", "start in the saved session of this `NAME`")
	flags.BoolVar(&r.Overwrite, "overwrite", false, "replace a flow of that name")
}

// Run opens address, and saves what source records until the window closes or ctx ends.
func (r *Record) Run(ctx context.Context, client *call.Client, source *recorder.Recorder, address string, out io.Writer) error {
	name := strings.TrimSuffix(strings.TrimSuffix(r.Name, ".yaml"), ".yml")
	if name != security.SafeName(name) {
		return fault.New(fault.InvalidArgument, "--name is %.80q, which is no plain file name", r.Name).Then("Give one such as checkout.")
	}
	file, err := client.Config().Policy.WritableIn(flow.Folder, name+".yaml")
	if err != nil {
		return err
	}
	if _, err := os.Lstat(file.Path()); err == nil && !r.Overwrite {
		return fault.New(fault.InvalidArgument, "%s exists", file.Path()).Then("Pass another --name, or --overwrite.")
	}
	if err := r.open(ctx, client, address); err != nil {
		return err
	}
	if running := client.Config().Browser.Running(); running != nil && !running.Attached() && running.Options().Headless {
		return fault.New(fault.Unsupported, "the browser has no window to record in").
			Then("Run this where there is a display and without --headless, or attach to a browser that has a window.")
	}

	say := func(line string) { fmt.Fprintln(out, shell.Harmless(client.Masked(line))) }
	say("Recording. Close the window or press Ctrl-C to save. Hovering and scrolling are not recorded.")
	recording := flow.Recording{Session: r.Session, Tell: func(step string) { say("  " + security.MaskFields(step)) }}
	draft := recording.Follow(ctx, source).Draft(name, client.Masked)
	for _, gap := range draft.Gaps {
		say("Not recorded " + gap)
	}
	path, err := r.save(file, &draft.Flow)
	if err != nil {
		return err
	}
	local := filepath.Join(flow.Folder, filepath.Base(path))
	say(fmt.Sprintf("Saved %s (steps: %d). Add assert steps, then run: skiff test %s", path, len(draft.Steps), local))
	for _, key := range notebook.SecretKeys(&draft.Flow) {
		say(fmt.Sprintf("The value of %s was not saved. To replay, set %s%[1]s or run: skiff secret bind %[1]s ORIGIN", key, flow.SecretPrefix))
	}
	return nil
}

func (r *Record) open(ctx context.Context, client *call.Client, address string) error {
	if r.Session != "" {
		if launched := tabs.Launch.Call(ctx, client, tabs.LaunchArgs{Session: r.Session}); launched.Err != nil {
			return launched.Err
		}
	}
	if opened := act.GoTo.Call(ctx, client, act.GoToArgs{URL: call.URL(address)}); opened.Err != nil {
		return opened.Err
	}
	return nil
}

func (r *Record) save(file security.Writable, f *flowfile.Flow) (path string, err error) {
	if len(f.Steps) == 0 {
		return "", fault.New(fault.NotFound, "there is no step to save").Then("Record again, from an address that holds no credential.")
	}
	data, err := flowfile.Marshal(f)
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "the steps make no valid flow: %v", err).Then("Record again, in shorter flows.")
	}
	if r.Overwrite {
		return file.Path(), file.WriteFile(data, security.Ordinary)
	}
	return file.WriteNew(bytes.NewReader(data), security.Ordinary)
}
