package rtmp

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gortmplib"
	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/message"
)

const flvHeader = "FLV\x01\x05\x00\x00\x00\x09"

// serve has another implementation take each publisher who knows the password.
func serve(t *testing.T, password string, take func(*gortmplib.ServerConn)) Destination {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			server := &gortmplib.ServerConn{RW: socket}
			if server.Initialize() == nil && server.AcceptConnIfCredentialsMatch("ada", password) == nil && server.AcceptAction() == nil {
				take(server)
			}
			_ = socket.Close()
		}
	}()
	return Destination{&url.URL{Scheme: "rtmp", Host: listener.Addr().String(), User: url.UserPassword("ada", "s3cret")}, "live/hush?sig=1"}
}

func appendFrame(flv []byte, at time.Duration, picture []byte) []byte {
	const video, keyFrame = 9, "\x17\x01\x00\x00\x00"
	ms := uint32(at.Milliseconds())
	flv = binary.BigEndian.AppendUint32(flv, 0)
	flv = binary.BigEndian.AppendUint32(flv, video<<24|uint32(len(keyFrame)+len(picture)))
	flv = append(flv, byte(ms>>16), byte(ms>>8), byte(ms), byte(ms>>24), 0, 0, 0)
	return append(append(flv, keyFrame...), picture...)
}

func TestEveryFrameArrivesAtItsTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var want []message.Video
	flv, at := []byte(flvHeader), time.Duration(0)
	for range 50 {
		at += time.Duration(random.IntN(30*60_000)) * time.Millisecond // past the 4.6 hours that three bytes hold
		picture := bytes.Repeat([]byte{byte(random.Uint32())}, 1+random.IntN(3*chunkSize))
		flv, want = appendFrame(flv, at, picture), append(want, message.Video{DTS: at, AU: picture})
	}
	arrived := make(chan *message.Video, len(want))
	to := serve(t, "s3cret", func(server *gortmplib.ServerConn) {
		defer close(arrived)
		if got := server.URL.RequestURI(); got != "/live/hush?sig=1" {
			t.Errorf("the stream went to %s", got)
		}
		for got, err := server.Read(); err == nil; got, err = server.Read() {
			if frame, ok := got.(*message.Video); ok {
				arrived <- frame
			}
		}
	})
	if err := Publish(t.Context(), to, bytes.NewReader(flv), func(int64) {}); err != nil {
		t.Fatal(err)
	}
	for i, frame := range want {
		if got := <-arrived; got == nil || got.DTS != frame.DTS || !bytes.Equal(got.AU, frame.AU) {
			t.Fatalf("frame %d, at %v, did not arrive as it was", i, frame.DTS)
		}
	}
}

func TestAWrongPasswordIsRefused(t *testing.T) {
	to := serve(t, "other", func(*gortmplib.ServerConn) { t.Error("the stream was taken") })
	err := Publish(t.Context(), to, strings.NewReader(flvHeader), func(int64) {})
	if err == nil || !strings.Contains(err.Error(), "authfailed") {
		t.Errorf("got %v", err)
	}
}

func TestAPingIsAnsweredAndALaterRefusalIsReported(t *testing.T) {
	to := serve(t, "s3cret", func(server *gortmplib.ServerConn) {
		_ = server.Write(&message.UserControlPingRequest{ServerTime: 7})
		for got, err := server.Read(); err == nil; got, err = server.Read() {
			if pong, ok := got.(*message.UserControlPingResponse); ok && pong.ServerTime == 7 {
				status := amf0.Object{{Key: "level", Value: "error"}, {Key: "description", Value: "time is up"}}
				_ = server.Write(&message.CommandAMF0{ChunkStreamID: 5, Name: "onStatus", Arguments: []any{nil, status}})
			}
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	flv, encoder := io.Pipe()
	defer flv.Close()
	go func() {
		for _, err := io.WriteString(encoder, flvHeader); err == nil; {
			_, err = encoder.Write(appendFrame(nil, 0, []byte{1}))
		}
	}()
	if err := Publish(ctx, to, flv, func(int64) {}); !errors.Is(err, refusal("time is up")) {
		t.Errorf("got %v", err)
	}
}

func TestWhereTheApplicationEnds(t *testing.T) {
	for path, want := range map[string][2]string{
		"live": {"live", ""}, "live/key": {"live", "key"}, "live/one/key/x": {"live/one", "key/x"},
		"live/mp4:a/b": {"live", "mp4:a/b"}, "live/key?sig=a/b": {"live", "key?sig=a/b"},
	} {
		if app, key := (Destination{Path: path}).split(); [2]string{app, key} != want {
			t.Errorf("%s is %s and %s", path, app, key)
		}
	}
}

func FuzzReadTag(f *testing.F) {
	f.Add(appendFrame(nil, time.Hour, []byte("picture")))
	f.Fuzz(func(t *testing.T, flv []byte) {
		const headerSize = 15
		tag, err := readTag(bytes.NewReader(flv))
		if err == nil && !bytes.HasPrefix(flv[headerSize:], tag.Body) {
			t.Errorf("%x was read as %x", flv, tag.Body)
		}
	})
}
