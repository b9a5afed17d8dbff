// Package rtmp publishes FLV to a streaming server. ffmpeg can too, but takes the
// address only as an argument, where every user of the machine could read its key.
package rtmp

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/rawmessage"
)

// The transactions.
const (
	connecting = iota + 1
	courtesy   // calls that some servers need and others refuse
	creating
)

// farewellLimit is how long a server has to read the end of a stream and hang up.
const farewellLimit = 2 * time.Second

// Destination is where a stream goes.
type Destination struct {
	Server *url.URL // its scheme, host and any user count
	Path   string   // APP/KEY, as it was written
}

// split parts the path as ffmpeg does. The application may have an instance, as in APP/INSTANCE/KEY.
func (d Destination) split() (app, key string) {
	app, key, _ = strings.Cut(d.Path, "/")
	if instance, rest, found := strings.Cut(key, "/"); found && !strings.ContainsAny(instance, ":?") {
		return app + "/" + instance, rest
	}
	return app, key
}

// Publish sends flv until it or ctx ends, and tells sent the bytes so far. Its error may quote the key.
func Publish(ctx context.Context, to Destination, flv io.Reader, sent func(bytes int64)) error {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	c, err := connect(ctx, to)
	if err != nil {
		return err
	}
	_, key := to.split()
	stream, err := c.open(key)
	if err != nil {
		return err
	}
	_ = c.socket.SetReadDeadline(time.Time{})
	go func() {
		_, err := c.await(func(command) bool { return false })
		hangUp(err)
	}()
	if err := c.copyTags(stream, flv, sent); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	// The stream is complete, whatever becomes of these.
	_ = c.send(0, command{"FCUnpublish", courtesy, amf0.Data{nil, key}})
	_ = c.send(0, command{"deleteStream", 0, amf0.Data{nil, float64(stream)}})
	if socket, ok := c.socket.(interface{ CloseWrite() error }); ok {
		_ = socket.CloseWrite()
	}
	_ = c.socket.SetReadDeadline(time.Now().Add(farewellLimit))
	<-ctx.Done()
	return nil
}

// connect enters the application. A server that wants a password hangs up after each of its two demands.
func connect(ctx context.Context, to Destination) (*conn, error) {
	const mostDemands = 2
	app, _ := to.split()
	query := ""
	for demands := 0; ; demands++ {
		c, err := dial(ctx, to.Server)
		if err != nil {
			return nil, err
		}
		_, err = c.call(command{"connect", connecting, amf0.Data{amf0.Object{
			{Key: "app", Value: app + query},
			{Key: "type", Value: "nonprivate"},
			{Key: "flashVer", Value: "FMLE/3.0 (compatible; skiff)"},
			{Key: "tcUrl", Value: to.Server.Scheme + "://" + to.Server.Host + "/" + app + query},
		}}})
		demand, _ := errors.AsType[refusal](err)
		if query = signIn(to.Server.User, string(demand)); query == "" || demands == mostDemands {
			return c, err
		}
		_ = c.socket.Close()
	}
}

// open has the server take a stream under key, and returns the stream's id.
func (c *conn) open(key string) (uint32, error) {
	for _, name := range []string{"releaseStream", "FCPublish"} {
		if err := c.send(0, command{name, courtesy, amf0.Data{nil, key}}); err != nil {
			return 0, err
		}
	}
	created, err := c.call(command{"createStream", creating, amf0.Data{nil}})
	if err != nil {
		return 0, err
	}
	id, _ := created.result().(float64)
	if err := c.send(uint32(id), command{"publish", 0, amf0.Data{nil, key, "live"}}); err != nil {
		return 0, err
	}
	_, err = c.await(func(got command) bool { return got.name == "onStatus" && got.info("code") == "NetStream.Publish.Start" })
	return uint32(id), err
}

// copyTags sends each tag of flv as a message.
func (c *conn) copyTags(stream uint32, flv io.Reader, sent func(bytes int64)) error {
	const fileHeaderSize = 9
	total, err := io.CopyN(io.Discard, flv, fileHeaderSize)
	for err == nil {
		var tag rawmessage.Message
		if tag, err = readTag(flv); err != nil {
			break
		}
		if tag.Type == typeData {
			keep, _ := amf0.Data{"@setDataFrame"}.Marshal() // for viewers who join later
			tag.Body = append(keep, tag.Body...)
		}
		tag.ChunkStreamID, tag.MessageStreamID = mediaChunks, stream
		if err := c.write(tag); err != nil {
			return err
		}
		total += int64(len(tag.Body))
		sent(total)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil // whoever wrote it knows whether it ended well
	}
	return err
}

func readTag(flv io.Reader) (rawmessage.Message, error) {
	var header struct {
		PreviousSize uint32
		TypeAndSize  uint32
		Time         uint32 // in milliseconds, with the highest byte last
		_            [3]byte
	}
	if err := binary.Read(flv, binary.BigEndian, &header); err != nil {
		return rawmessage.Message{}, err
	}
	tag := rawmessage.Message{
		Type:      uint8(header.TypeAndSize >> 24),
		Timestamp: time.Duration(header.Time>>8|header.Time<<24) * time.Millisecond,
		Body:      make([]byte, header.TypeAndSize&0xFFFFFF),
	}
	_, err := io.ReadFull(flv, tag.Body)
	return tag, err
}
