package network

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	keptStreams     = 20 // those that spoke last
	keptMessages    = 100
	maxMessageChars = 4000
)

// The types of request that carry messages.
const (
	WebSocket   = "WebSocket"
	EventSource = "EventSource"
)

// HasMessages reports whether the request carries messages, in place of a body.
func (d Detail) HasMessages() bool { return d.Type == WebSocket || d.Type == EventSource }

// socketEvent is any of Network's events about a WebSocket.
type socketEvent struct {
	RequestID string  `json:"requestId"`
	URL       string  `json:"url"`
	Timestamp float64 `json:"timestamp"`
	WallTime  float64 `json:"wallTime"`
	Error     string  `json:"errorMessage"`
	Request   struct {
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	Response  *response `json:"response"`
	Initiator struct {
		Stack sourcemap.Trace `json:"stack"`
	} `json:"initiator"`
}

type socketMessage struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
	Frame     struct {
		Opcode  int    `json:"opcode"`
		Payload string `json:"payloadData"`
	} `json:"response"`
}

type serverEvent struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
	Name      string  `json:"eventName"`
	Data      string  `json:"data"`
}

func (l *Log) watchStreams(s *wire.Session) {
	onSocket := func(method string, change func(*record, *socketEvent)) {
		wire.On(s, cdp.Event[socketEvent]{Method: method}, func(e *socketEvent) { l.update(s, e.RequestID, func(r *record) { change(r, e) }) })
	}
	wire.On(s, cdp.Event[socketEvent]{Method: cdpnetwork.WebSocketCreated.Method}, func(e *socketEvent) {
		// The browser's own time comes with the handshake, if it gets that far.
		opened := &sent{RequestID: e.RequestID, Type: WebSocket, WallTime: float64(time.Now().UnixMilli()) / 1000}
		opened.Request.URL, opened.Request.Method, opened.Initiator.Stack = e.URL, http.MethodGet, e.Initiator.Stack
		l.start(s, opened)
	})
	onSocket(cdpnetwork.WebSocketWillSendHandshakeRequest.Method, func(r *record, e *socketEvent) {
		r.Headers, r.Time, r.started = clip(e.Request.Headers), int64(e.WallTime*1000), e.Timestamp
	})
	onSocket(cdpnetwork.WebSocketHandshakeResponseReceived.Method, func(r *record, e *socketEvent) { r.answer(e.Response) })
	onSocket(cdpnetwork.WebSocketFrameError.Method, func(r *record, e *socketEvent) {
		r.end(&ended{Timestamp: e.Timestamp, ErrorText: new(bounded.Text(e.Error, maxHeaderChars))})
	})
	onSocket(cdpnetwork.WebSocketClosed.Method, func(r *record, e *socketEvent) { r.end(&ended{Timestamp: e.Timestamp}) })

	for method, way := range map[string]string{cdpnetwork.WebSocketFrameSent.Method: "sent", cdpnetwork.WebSocketFrameReceived.Method: "got"} {
		wire.On(s, cdp.Event[socketMessage]{Method: method}, func(e *socketMessage) {
			l.update(s, e.RequestID, func(r *record) { l.hear(r, e.Timestamp, way, e.text()) })
		})
	}
	wire.On(s, cdp.Event[serverEvent]{Method: cdpnetwork.EventSourceMessageReceived.Method}, func(e *serverEvent) {
		l.update(s, e.RequestID, func(r *record) { l.hear(r, e.Timestamp, e.Name, e.Data) })
	})
}

// text returns a message as text, or else its size.
func (e *socketMessage) text() string {
	const textOpcode = 1
	if e.Frame.Opcode == textOpcode {
		return e.Frame.Payload
	}
	data, _ := base64.StdEncoding.DecodeString(e.Frame.Payload) // as the protocol promises
	if utf8.Valid(data) && !slices.Contains(data, 0) {
		return string(data)
	}
	return fmt.Sprintf("(%d bytes, not text)", len(data))
}

// hear adds a message to r. The caller holds the lock.
func (l *Log) hear(r *record, at float64, kind, text string) {
	r.Messages++
	line := fmt.Sprintf("#%d %.1fs %s: %s", r.Messages, at-r.started, kind, bounded.Text(text, maxMessageChars))
	r.transcript = bounded.Append(r.transcript, line, keptMessages)

	l.streams = append(slices.DeleteFunc(l.streams, func(other *record) bool { return other == r }), r)
	if len(l.streams) > keptStreams {
		quietest := l.streams[0]
		quietest.transcript, l.streams = nil, l.streams[1:]
		l.forgetIfDropped(quietest)
	}
}

// Transcript returns the messages that are held, a line each, and says how many are not. Each goes through mask.
func (d Detail) Transcript(mask func(string) string) string {
	var lines []string
	if dropped := d.Messages - len(d.transcript); dropped > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier messages are no longer held)", dropped))
	}
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`)
	for _, line := range d.transcript {
		lines = append(lines, oneLine.Replace(mask(line)))
	}
	return strings.Join(lines, "\n")
}

// isEventStream reports whether the response is a stream of events, however the page reads it.
func (d Detail) isEventStream() bool {
	return d.Type == EventSource || d.Response != nil && d.Response.MIMEType == "text/event-stream"
}
