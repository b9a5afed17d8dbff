package record

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

const howToInstall = "Install ffmpeg on skiff's PATH: `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`."

// ffmpeg is an installed copy of the program.
type ffmpeg struct {
	path string
	// timingFlag keeps frames at the times that they were given. It was renamed in 5.1.
	timingFlag string
}

func findFFmpeg(ctx context.Context) (ffmpeg, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return ffmpeg{}, fault.New(fault.Unsupported, "video needs ffmpeg, which was not found").Then(howToInstall).Because(err)
	}
	options, err := exec.CommandContext(ctx, path, "-hide_banner", "-h", "long").Output()
	switch {
	case ctx.Err() != nil:
		return ffmpeg{}, context.Cause(ctx)
	case err != nil:
		return ffmpeg{}, fault.New(fault.Unsupported, "%s does not run: %v", path, err).Then(howToInstall).Because(err)
	case bytes.Contains(options, []byte("-fps_mode")):
		return ffmpeg{path, "-fps_mode"}, nil
	}
	return ffmpeg{path, "-vsync"}, nil
}

// shape is a video's size and highest frame rate.
type shape struct{ width, height, fps int }

// A plan is the part of ffmpeg's job that depends on the output.
type plan struct {
	path, server string   // for Status
	inputs       []string // any beside the pictures
	output       []string
	repeatEvery  time.Duration // how often an unchanged picture is sent again
	// follow reads ffmpeg's stdout to its end, and tells wrote the size of the output once that is open.
	follow func(ctx context.Context, stdout io.Reader, wrote func(bytes int64)) error

	failure fault.Code // with advice and undo, for when ffmpeg does not get going
	advice  string
	undo    func()
}

// h264 is quick to encode, and holds no frame back.
const h264 = "-c:v libx264 -preset veryfast -tune zerolatency"

func (f ffmpeg) arguments(s shape, p plan) []string {
	// A tab that changes size is fitted into the frame that the video began with.
	fit := fmt.Sprintf("scale=%[1]d:%[2]d:force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv,"+
		"format=yuv420p,pad=%[1]d:%[2]d:-1:-1,setsar=1", s.width, s.height)
	return slices.Concat(
		strings.Fields("-hide_banner -loglevel error -nostats -y"),
		strings.Fields("-probesize 32 -analyzeduration 0 -fpsprobesize 0 -f ivf -i pipe:0"), // start on the first picture
		p.inputs,
		[]string{"-vf", fit, f.timingFlag, "vfr", "-enc_time_base:v", fmt.Sprintf("1:%d", s.fps)},
		// Files are written, and streams joined, from one key frame to the next.
		strings.Fields("-force_key_frames expr:gte(t,n_forced*2) -flush_packets 1"),
		p.output,
	)
}

// Program returns the path of the ffmpeg that a recording would use, once it has seen it run.
func Program(ctx context.Context) (string, error) {
	found, err := findFFmpeg(ctx)
	return found.path, err
}
