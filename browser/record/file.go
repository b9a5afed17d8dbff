package record

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// File is a new video file. Both formats are written in pieces that play without the rest.
type File struct {
	place    security.Writable
	encoding string
}

// NewFile chooses the format by the path's extension. In a folder, it is WebM, named for the time.
func NewFile(place security.Writable) (File, error) {
	file, name := File{place: place}, filepath.Base(place.Path())
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".webm", place.IsFolder():
		file.encoding = "-c:v libvpx -deadline realtime -cpu-used 8 -lag-in-frames 0 -crf 8 -qmax 40 -b:v 4M -cluster_time_limit 1000 -f webm"
	case extension == ".mp4":
		file.encoding = h264 + " -crf 23 -movflags +frag_keyframe+empty_moov+default_base_moof -f mp4"
	default:
		return File{}, fault.New(fault.InvalidArgument, "%.80q names no video format that skiff writes", name).
			Then("End the path in .webm or .mp4.")
	}
	return file, nil
}

// create makes the empty file, and replaces none.
func (f File) create() (path string, err error) {
	if f.place.IsFolder() {
		return f.place.Add(time.Now().Format("recording-20060102-150405")+".webm", strings.NewReader(""), security.Ordinary)
	}
	return f.place.WriteNew(strings.NewReader(""), security.Ordinary)
}

func (f File) plan() (plan, error) {
	path, err := f.create()
	return plan{
		path:        path,
		output:      append(strings.Fields(f.encoding), "-progress", "pipe:1", "file:"+path),
		follow:      followProgress,
		repeatEvery: time.Second / 2, // the most that a kill can cut from a still page's video
		failure:     fault.Unsupported,
		advice:      "Check the disk's free space, or try the other format: .webm needs an ffmpeg with libvpx, and .mp4 one with libx264.",
		undo:        func() { _ = os.Remove(path) },
	}, err
}

// followProgress reads ffmpeg's progress reports, the first of which comes once its output is open.
func followProgress(_ context.Context, progress io.Reader, wrote func(bytes int64)) error {
	var size int64
	open := false
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		switch key, value, _ := strings.Cut(lines.Text(), "="); key {
		case "total_size":
			if total, err := strconv.ParseInt(value, 10, 64); err == nil {
				size = total
			}
		case "progress":
			if open = open || value == "continue"; open {
				wrote(size)
			}
		}
	}
	return nil
}
