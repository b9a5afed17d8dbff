package rtmp

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/bytecounter"
	"github.com/bluenviron/gortmplib/pkg/handshake"
	"github.com/bluenviron/gortmplib/pkg/rawmessage"
)

// The types of message. Those of sound, video and data are also the types of FLV's tags.
const (
	typeChunkSize   = 1
	typeUserControl = 4
	typeData        = 18
	typeCommand     = 20
)

// The chunk streams. The protocol fixes only the first.
const (
	controlChunks = 2
	commandChunks = 3
	mediaChunks   = 4
)

const (
	pingRequest  = 6
	pingResponse = 7

	chunkSize = 4096
	// silenceLimit is how long a server may take to answer, or to take a message.
	silenceLimit = 15 * time.Second
)

var errHungUp = errors.New("the server closed the connection")

// A conn carries messages to and from a server. One goroutine may read while others write.
type conn struct {
	socket net.Conn
	reader *rawmessage.Reader

	mu     sync.Mutex
	writer *rawmessage.Writer
}

// dial connects until ctx ends. An rtmps server must have a certificate that the system trusts.
func dial(ctx context.Context, server *url.URL) (*conn, error) {
	dialer := &net.Dialer{Timeout: silenceLimit}
	open, port := dialer.DialContext, "1935"
	if server.Scheme == "rtmps" {
		open, port = (&tls.Dialer{NetDialer: dialer}).DialContext, "443"
	}
	socket, err := open(ctx, "tcp", net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	_ = socket.SetDeadline(time.Now().Add(silenceLimit))
	if _, _, err := handshake.DoClient(socket, false, false); err != nil {
		return nil, explain(err)
	}
	// A publisher receives too little ever to owe an acknowledgement, so nothing is counted.
	c := &conn{
		socket: socket,
		reader: rawmessage.NewReader(socket, bytecounter.NewReader(socket), nil),
		writer: rawmessage.NewWriter(socket, bytecounter.NewWriter(socket), false),
	}
	err = c.write(rawmessage.Message{ChunkStreamID: controlChunks, Type: typeChunkSize, Body: binary.BigEndian.AppendUint32(nil, chunkSize)})
	c.writer.SetChunkSize(chunkSize)
	return c, err
}

func (c *conn) write(message rawmessage.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	message.MessageStreamID = bits.ReverseBytes32(message.MessageStreamID) // it is little-endian, and the library writes it as big
	_ = c.socket.SetWriteDeadline(time.Now().Add(silenceLimit))
	return c.writer.Write(&message)
}

// A command is a call or its answer.
type command struct {
	name        string
	transaction float64 // 0 if it is no call that has an answer
	values      amf0.Data
}

func (c *conn) send(stream uint32, call command) error {
	body, err := append(amf0.Data{call.name, call.transaction}, call.values...).Marshal()
	if err != nil {
		return err
	}
	return c.write(rawmessage.Message{ChunkStreamID: commandChunks, Type: typeCommand, MessageStreamID: stream, Body: body})
}

// receive returns the server's next command, and on the way does what its control messages ask.
func (c *conn) receive() (command, error) {
	for {
		message, err := c.reader.Read()
		if err != nil {
			return command{}, explain(err)
		}
		switch body := message.Body; {
		case message.Type == typeChunkSize && len(body) == 4:
			err = c.reader.SetChunkSize(binary.BigEndian.Uint32(body))
		case message.Type == typeUserControl && len(body) == 6 && binary.BigEndian.Uint16(body) == pingRequest:
			binary.BigEndian.PutUint16(body, pingResponse)
			err = c.write(rawmessage.Message{ChunkStreamID: controlChunks, Type: typeUserControl, Body: body})
		case message.Type == typeCommand:
			if values, err := amf0.Unmarshal(body); err == nil && len(values) >= 2 {
				name, _ := values[0].(string)
				transaction, _ := values[1].(float64)
				return command{name, transaction, values[2:]}, nil
			}
		}
		if err != nil {
			return command{}, err
		}
	}
}

// await returns the first command that is wanted, unless the server refuses something before that.
func (c *conn) await(wanted func(command) bool) (command, error) {
	for {
		got, err := c.receive()
		switch {
		case err != nil:
			return got, err
		case got.name == "_error" && got.transaction != courtesy, got.name == "onStatus" && got.info("level") == "error":
			return got, refusal(cmp.Or(got.info("description"), got.info("code")))
		case wanted(got):
			return got, nil
		}
	}
}

// call sends a command of the connection's, and returns its answer.
func (c *conn) call(call command) (command, error) {
	if err := c.send(0, call); err != nil {
		return command{}, err
	}
	return c.await(func(got command) bool { return got.name == "_result" && got.transaction == call.transaction })
}

// result returns what an answer or a status has to say.
func (c command) result() any {
	if len(c.values) < 2 {
		return nil
	}
	return c.values[1]
}

func (c command) info(field string) (text string) {
	switch object := c.result().(type) {
	case amf0.Object:
		text, _ = object.GetString(field)
	case amf0.ECMAArray:
		text, _ = amf0.Object(object).GetString(field)
	}
	return text
}

// A refusal is the server's own words.
type refusal string

func (r refusal) Error() string { return "the server refused: " + string(r) }

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errHungUp
	}
	return err
}
