package pipe

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto"
)

func TestLargeMessagesArriveWholeAndAreNotKept(t *testing.T) {
	const size, count = 4 << 20, 3
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	c := newConn(in, out)
	defer c.Close()
	var writers sync.WaitGroup
	for range count {
		writers.Go(func() {
			_ = c.Write(t.Context(), &cdproto.Message{Result: []byte(`"` + strings.Repeat("x", size) + `"`)})
		})
	}
	for range count {
		var msg cdproto.Message
		if err := c.Read(t.Context(), &msg); err != nil || len(msg.Result) != size+2 {
			t.Fatalf("read %d bytes: %v", len(msg.Result), err)
		}
	}
	writers.Wait()

	runtime.GC()
	runtime.GC() // a pool lets go at the second
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > size {
		t.Errorf("%d bytes are still held", stats.HeapAlloc)
	}
	runtime.KeepAlive(c)
}
