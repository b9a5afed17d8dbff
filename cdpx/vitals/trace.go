package vitals

import (
	"bytes"
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/tracing"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// traceBufferKB bounds a trace in the browser's own compact form. As JSON it is a few times that.
const traceBufferKB = 64 << 10

// timelineCategories are what the Performance panel of DevTools draws its tracks from.
var timelineCategories = []string{
	"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-devtools.timeline.stack", "disabled-by-default-v8.cpu_profiler", "v8.execute", "v8",
	"blink.user_timing", "blink.console", "loading", "latencyInfo",
}

// Trace is a recording that DevTools opens.
type Trace struct {
	JSON []byte
	Cut  bool // the buffer filled before the end
}

// Record traces the tab while work runs.
func Record(ctx context.Context, page *cdpx.Page, work func() error) (Trace, error) {
	s := page.Session()
	completed := make(chan *tracing.EventTracingComplete, 1)
	defer wire.On(s, tracing.TracingComplete, func(e *tracing.EventTracingComplete) {
		select {
		case completed <- e:
		default:
		}
	})()
	err := cdpx.Command(ctx, page, tracing.Start, tracing.StartParams{TransferMode: "ReturnAsStream", TraceConfig: &tracing.TraceConfig{
		TraceBufferSizeInKb: traceBufferKB, IncludedCategories: timelineCategories, ExcludedCategories: []string{"*"},
	}})
	if wire.Refused(err) {
		return Trace{}, fault.New(fault.Unsupported, "the browser did not start a trace, most often because it is recording another").
			Then("Wait for that one to end, or leave out path.").Because(err)
	}
	if err == nil {
		err = work()
	}
	wire.Post(s, tracing.End, cdp.Empty{}) // also after a failure, or the browser would record for ever
	select {
	case done := <-completed:
		data, readErr := readStream(ctx, s, done.Stream)
		return Trace{JSON: data, Cut: done.DataLossOccurred}, cmp.Or(err, readErr)
	case <-ctx.Done():
		return Trace{}, cmp.Or(err, context.Cause(ctx))
	case <-s.Done():
		return Trace{}, s.Err()
	}
}

func readStream(ctx context.Context, s *wire.Session, stream cdpio.StreamHandle) ([]byte, error) {
	const chunkBytes = 4 << 20
	defer wire.Post(s, cdpio.Close, cdpio.CloseParams{Handle: stream})
	var data bytes.Buffer
	for {
		chunk, err := cdpx.Ask(ctx, s, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: chunkBytes})
		if data.Write(chunk.Data); err != nil || chunk.EOF {
			return data.Bytes(), err
		}
	}
}
