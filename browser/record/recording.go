// Package record films a tab into a video file or a live stream, through ffmpeg.
//
// Each picture goes to ffmpeg with the time at which it was sent. So a page
// that is still, or an encoder that lags, costs frames and never time.
package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"math"
	"sync"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
)

// The range of frames a second.
const (
	DefaultFPS = 25
	MaxFPS     = 60
)

// finishLimit is how long ffmpeg has to write what it still holds.
const finishLimit = 20 * time.Second

var errStopped = errors.New("stopped")

// Output is where a recording goes: a File or a Stream.
type Output interface {
	plan() (plan, error)
}

// Options are the choices that all outputs have.
type Options struct {
	FPS   int           // DefaultFPS if zero
	Limit time.Duration // after which it ends by itself; zero for none
}

// State is how a recording stands.
type State string

// The states.
const (
	Running State = "running"
	Stopped State = "stopped" // as asked
	Ended   State = "ended"   // by itself, with its output complete up to then
	Failed  State = "failed"  // ffmpeg or the server gave up
)

// Status describes a recording. It never holds a stream's key.
type Status struct {
	State   State   `json:"state"`
	Reason  string  `json:"reason,omitempty"` // why it ended or failed
	PageID  int     `json:"pageId"`
	Path    string  `json:"path,omitempty"`
	Server  string  `json:"server,omitempty"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Seconds float64 `json:"seconds"`
	Bytes   int64   `json:"bytes"`
}

// Recording is one tab on its way into one output.
type Recording struct {
	tab     *browser.Tab
	viewer  *screen.Viewer
	encoder *encoder
	fps     int
	began   time.Time
	end     context.CancelCauseFunc
	done    chan struct{}

	mu     sync.Mutex
	status Status
}

// Start films a tab, and returns once ffmpeg is writing. The recording outlives ctx.
func Start(ctx context.Context, tab *browser.Tab, output Output, options Options) (*Recording, error) {
	program, err := findFFmpeg(ctx)
	if err != nil {
		return nil, err
	}
	viewer, err := tab.Screencast.View(ctx)
	if err != nil {
		return nil, err
	}
	r := &Recording{tab: tab, viewer: viewer, fps: cmp.Or(options.FPS, DefaultFPS), done: make(chan struct{})}
	plan, err := r.prepare(program, output)
	if err != nil {
		viewer.Close()
		return nil, err
	}
	life, end := context.WithCancelCause(viewer.Context())
	r.began, r.end = time.Now(), end
	go r.run(life, plan.repeatEvery, options.Limit)

	select {
	case <-r.encoder.writing:
		return r, nil
	case <-r.done:
		err = fault.New(plan.failure, "%s", r.Status().Reason).Then("%s", plan.advice)
	case <-ctx.Done():
		r.encoder.kill()
		<-r.done
		err = fault.New(fault.Timeout, "nothing had been written when the call ended").Then("%s", plan.advice)
	}
	plan.undo()
	return nil, err
}

// prepare starts ffmpeg for a video of the size that the tab has now.
func (r *Recording) prepare(program ffmpeg, output Output) (plan, error) {
	if err := r.tab.CheckAddress(); err != nil {
		return plan{}, err
	}
	first, err := jpeg.DecodeConfig(bytes.NewReader(r.viewer.First))
	if err != nil {
		return plan{}, fmt.Errorf("read the browser's picture: %w", err)
	}
	p, err := output.plan()
	if err != nil {
		return plan{}, err
	}
	shape := shape{width: max(first.Width&^1, 2), height: max(first.Height&^1, 2), fps: r.fps} // the codecs want even sides
	r.status = Status{State: Running, PageID: r.tab.ID, Path: p.path, Server: p.server, Width: shape.width, Height: shape.height}
	if r.encoder, err = program.start(shape, p); err != nil {
		p.undo()
	}
	return p, err
}

func (r *Recording) run(life context.Context, repeatEvery, limit time.Duration) {
	defer close(r.done)
	defer r.viewer.Close()
	defer r.end(nil)
	if limit > 0 {
		var cancel context.CancelFunc
		life, cancel = context.WithTimeoutCause(life, limit, fmt.Errorf("it reached its limit of %v", limit))
		defer cancel()
	}
	// An ffmpeg that has stopped reading would otherwise keep feed from ever returning.
	context.AfterFunc(life, func() { r.encoder.killAfter(finishLimit) })

	length := r.feed(life, repeatEvery)
	failure := r.encoder.finish()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Seconds = tenths(length)
	switch cause := context.Cause(life); {
	case failure != nil:
		r.status.State, r.status.Reason = Failed, failure.Error()
	case cause == nil:
		r.status.State, r.status.Reason = Failed, "ffmpeg exited early"
	case errors.Is(cause, errStopped):
		r.status.State = Stopped
	default:
		r.status.State, r.status.Reason = Ended, cause.Error()
	}
}

// feed sends pictures until life or ffmpeg ends, and returns the time that they span.
func (r *Recording) feed(life context.Context, repeatEvery time.Duration) time.Duration {
	interval := time.Second / time.Duration(r.fps)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	picture, sent := r.viewer.First, int64(0) // sent is the number of the latest frame
	err := r.encoder.write(picture, sent)
	for over := false; !over && err == nil; {
		select {
		case <-ticker.C:
		case <-life.Done():
			over = true // one more frame carries the video up to now
		case <-r.encoder.exited:
			over = true
		}
		now := max(int64(time.Since(r.began)/interval), sent+1)
		select {
		case next := <-r.viewer.Pictures():
			if refusal := r.tab.CheckAddress(); refusal != nil {
				r.end(refusal)
				over = true
			} else {
				picture = next
			}
		default:
			if !over && time.Duration(now-sent)*interval < repeatEvery {
				continue
			}
		}
		if err = r.encoder.write(picture, now); err == nil {
			sent = now
		}
	}
	return time.Duration(sent+1) * interval
}

// Status says how the recording stands now.
func (r *Recording) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := r.status
	status.Bytes = r.encoder.written.Load()
	if status.State == Running {
		status.Seconds = tenths(time.Since(r.began))
	}
	return status
}

// Stop ends the recording, unless it is over already, and waits for ffmpeg.
func (r *Recording) Stop() Status {
	r.end(errStopped)
	<-r.done
	return r.Status()
}

func tenths(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }
