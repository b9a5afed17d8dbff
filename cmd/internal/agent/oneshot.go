package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// taskHeading comes first, so that no client takes a task such as "/clear" for one of its commands.
const taskHeading = "Task:\n"

// Log says where a one-shot is recorded.
type Log struct {
	Path      string // a file to add to; if empty, a new one in Dir named for Name and the time
	Dir, Name string
}

func (l Log) open(now time.Time) (*os.File, error) {
	const mode = 0o600 // a task and its answer may be private
	if l.Path != "" {
		if err := cmp.Or(security.RefuseReadOnly(l.Path), os.MkdirAll(filepath.Dir(l.Path), 0o750)); err != nil {
			return nil, err
		}
		return os.OpenFile(l.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, mode)
	}
	if err := os.MkdirAll(l.Dir, 0o750); err != nil {
		return nil, err
	}
	stem := filepath.Join(l.Dir, l.Name+now.Format("-20060102-150405"))
	for n, path := 2, stem+".log"; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|os.O_EXCL, mode)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		path = fmt.Sprintf("%s-%d.log", stem, n)
	}
}

// logged runs a one-shot. The task goes by stdin, where no shell or flag parser sees it.
func (r *run) logged(cmd *exec.Cmd) (Result, error) {
	began := time.Now()
	log, err := r.Log.open(began)
	if err != nil {
		return Result{}, fault.New(fault.InvalidArgument, "cannot write the log: %v", err).
			Then("Give --output a file that can be written.").Because(err)
	}
	defer log.Close()
	fmt.Fprintf(log, "[%s] task for %s\n%s\n\n[output]\n", began.Format(time.RFC3339), r.Client, r.Task)

	var answer strings.Builder
	cmd.Stdin = strings.NewReader(taskHeading + r.Task + "\n")
	cmd.Stdout, cmd.Stderr = io.MultiWriter(log, &answer, r.Stdout), io.MultiWriter(log, r.Stderr)
	status, err := wait(cmd)
	ending := fmt.Sprint("ended with ", cmd.ProcessState)
	if err != nil {
		ending = err.Error()
	}
	fmt.Fprintf(log, "\n[%s] %s\n", time.Now().Format(time.RFC3339), ending)
	return Result{Status: status, Task: r.Task, Answer: strings.TrimSpace(answer.String()), Log: log.Name()}, err
}
