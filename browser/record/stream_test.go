package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func TestAStreamShowsOnlyItsServer(t *testing.T) {
	for address, want := range map[string]string{
		"rtmp://example.org/live/hush":       "rtmp://example.org",
		"RTMPS://example.org:443/live/hush":  "rtmps://example.org:443",
		"rtmp://me:hush@[::1]/live?key=hush": "rtmp://[::1]",
	} {
		if stream, err := ParseStream(address); err != nil || fmt.Sprint(stream) != want {
			t.Errorf("ParseStream(%q) = %v, %v; want %s", address, stream, err, want)
		}
	}
}

func TestABadAddressIsRefusedUnquoted(t *testing.T) {
	for _, address := range []string{
		"", "hush", "file:///live/hush", "https://example.org/live/hush", "rtmp:///live/hush", "rtmp://example.org/?hush",
		"rtmp://example.org:hush/live", "rtmp://example.org/live/hush live=1", "rtmp://example.org/live/" + strings.Repeat("hush", 300),
	} {
		if _, err := ParseStream(address); !fault.Is(err, fault.InvalidArgument) || strings.Contains(err.Error(), "hush") {
			t.Errorf("ParseStream(%q): %v", address, err)
		}
	}
}

func TestAServersWordsHoldNoPartOfTheKey(t *testing.T) {
	const address = "rtmp://me:hush-0@example.org/live/hush-1?sig=hush%2B2"
	stream, err := ParseStream(address)
	if err != nil {
		t.Fatal(err)
	}
	log := "Server error: hush-1 is taken; bad signature hush+2 or password hush-0; " + address + ": I/O error"
	want := "Server error: *** is taken; bad signature *** or password ***; rtmp://***@example.org/***: I/O error"
	if said := stream.masked(log); said != want {
		t.Errorf("masked = %q, want %q", said, want)
	}
}

func FuzzParseStream(f *testing.F) {
	f.Add("rtmp://example.org/live/", "?a=b/c")
	f.Fuzz(func(t *testing.T, before, after string) {
		const key = "hush-hush"
		stream, err := ParseStream(before + "/" + key + after)
		if err != nil || strings.Contains(stream.server, key) {
			return
		}
		if said := stream.masked(stream.to.Path); !strings.HasPrefix(stream.server, "rtmp") || strings.Contains(said, key) {
			t.Errorf("%q is told as %q", stream.to.Path, said)
		}
	})
}
