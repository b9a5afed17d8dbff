package pdf

import (
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// Command is the hidden subcommand that makes a process the child.
const Command = "internal-read-pdf"

const (
	maxHeapBytes  = 768 << 20
	watchInterval = 20 * time.Millisecond
	exitOverLimit = 3
)

// report is all that the child writes.
type report struct {
	Document Document     `json:"document"`
	Error    *fault.Error `json:"error"`
}

// Serve is the child's whole life. args, which follow Command, are an engine and a cache folder.
func Serve(args []string, stdin io.Reader, stdout io.Writer) error {
	if len(args) != 2 {
		return fault.New(fault.InvalidArgument, "%s is for skiff's own use", Command).Then("Call the files_read_pdf_text tool.")
	}
	os.Stdout = os.Stderr // dslipak/pdf prints some of its errors
	go watch()

	data, err := io.ReadAll(stdin)
	if err != nil {
		return err
	}
	var said report
	if Library(args[0]) == Glyphs {
		said.Document, err = readGlyphs(data)
	} else {
		said.Document, err = readPDFium(data, args[1])
	}
	if err != nil {
		said = report{Error: fault.From(err)}
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(said)
}

// watch ends the process when it takes too much memory, or outlives a parent
// that was killed. Resource limits would do neither on every platform.
func watch() {
	debug.SetMemoryLimit(maxHeapBytes / 2) // so that garbage is collected before it counts
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	began := time.Now()
	for range time.Tick(watchInterval) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeapBytes || time.Since(began) > MaxTime {
			os.Exit(exitOverLimit)
		}
	}
}
