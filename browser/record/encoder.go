package record

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
)

// mostComplaints is how many of ffmpeg's last lines explain a failure.
const mostComplaints = 3

// An encoder is a running ffmpeg. It completes its output when its input
// closes, which happens by itself if skiff is killed.
type encoder struct {
	kill    context.CancelFunc // ends ffmpeg, and whatever takes its output
	input   io.WriteCloser
	written atomic.Int64  // bytes of output
	writing chan struct{} // closed once the output is open
	exited  chan struct{}
	failure error // set before exited is closed
}

func (f ffmpeg) start(s shape, p plan) (*encoder, error) {
	ctx, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, f.path, f.arguments(s, p)...)
	shieldFromSignals(cmd)
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	log, logErr := cmd.StderrPipe()
	err := cmp.Or(inputErr, outputErr, logErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, fault.New(fault.Unsupported, "%s does not run: %v", f.path, err).Then(howToInstall).Because(err)
	}
	e := &encoder{kill: kill, input: input, writing: make(chan struct{}), exited: make(chan struct{})}
	announce := sync.OnceFunc(func() { close(e.writing) })
	wrote := func(bytes int64) {
		e.written.Store(bytes)
		announce()
	}
	go func() {
		defer close(e.exited)
		defer kill()
		var reading sync.WaitGroup
		reading.Go(func() {
			if e.failure = p.follow(ctx, output, wrote); e.failure != nil {
				kill()
			}
		})
		said := complaints(log)
		reading.Wait()
		if err := cmd.Wait(); err != nil && e.failure == nil {
			e.failure = fmt.Errorf("ffmpeg failed: %s", cmp.Or(said, err.Error()))
		}
	}()
	_ = writeIVFHeader(input, s) // if ffmpeg is gone, finish says why
	return e, nil
}

// complaints returns the end of ffmpeg's log as one line.
func complaints(log io.Reader) string {
	origin := regexp.MustCompile(`^(\[[^]]* @ \w+\] )+`)
	var last []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := strings.TrimSpace(origin.ReplaceAllString(lines.Text(), ""))
		if line != "" && !slices.Contains(last, line) {
			last = bounded.Append(last, line, mostComplaints)
		}
	}
	_, _ = io.Copy(io.Discard, log) // after a line too long to scan
	return strings.Join(last, "; ")
}

// write waits for as long as ffmpeg is behind.
func (e *encoder) write(picture []byte, frame int64) error {
	return writeIVFFrame(e.input, picture, frame)
}

// finish lets ffmpeg complete its output, and returns its failure if it has one.
func (e *encoder) finish() error {
	_ = e.input.Close()
	<-e.exited
	return e.failure
}

// killAfter returns once ffmpeg has exited, or has had its time and been killed.
func (e *encoder) killAfter(limit time.Duration) {
	select {
	case <-e.exited:
	case <-time.After(limit):
		e.kill()
	}
}
