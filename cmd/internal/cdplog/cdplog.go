// Package cdplog writes the messages between skiff and its browsers as JSON
// Lines, without what would sign anyone in.
package cdplog

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/security/secrets"
)

const (
	version = 1
	// maxFileBytes is the size of the log, and of the one older file that is kept.
	maxFileBytes = 10 << 20
	// maxPayloadBytes keeps a large message from holding up the connection, or flushing the log.
	maxPayloadBytes = 64 << 10
)

// Path returns where the log of that home folder is.
func Path(home string) string { return filepath.Join(home, "logs", "cdp.jsonl") }

// Log appends to a file that several processes may share. It is safe for concurrent use.
type Log struct {
	path   string
	limit  int64
	bound  func() *secrets.Mask
	typed  secrets.Typed
	failed func(error)

	mu       sync.Mutex
	reported bool
}

// New returns a log that touches no file until its first message. failed hears of the first write that fails.
func New(path string, bound func() *secrets.Mask, failed func(error)) *Log {
	return &Log{path: path, limit: maxFileBytes, bound: bound, failed: failed}
}

type line struct {
	Version int            `json:"v"`
	Time    time.Time      `json:"time"`
	PID     int            `json:"pid"`
	Kind    string         `json:"kind"` // command, reply or event
	ID      int64          `json:"id,omitzero"`
	Session string         `json:"sessionId,omitempty"`
	Method  string         `json:"method,omitempty"`
	Params  jsontext.Value `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   string         `json:"error,omitempty"`
	Omitted int            `json:"omittedBytes,omitzero"`
}

// Record logs one message, sent or received.
func (l *Log) Record(msg *cdproto.Message) {
	l.learn(msg)
	entry := describe(msg, l.bound().And(l.typed.Mask()))
	entry.Time, entry.PID = time.Now().UTC(), os.Getpid()
	text, err := json.Marshal(entry, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		err = l.append(append(text, '\n'))
	}
	if err != nil && !l.reported {
		l.reported = true
		l.failed(err)
	}
}

// learn follows what is typed into secret fields. The log sees a message before any client does, and serves them all.
func (l *Log) learn(msg *cdproto.Message) {
	var event runtime.EventBindingCalled
	if string(msg.Method) != runtime.BindingCalled.Method || json.Unmarshal(msg.Params, &event) != nil {
		return
	}
	if edit, ok := cdpx.SecretEditOf(&event); ok {
		l.typed.Learn(secrets.Edit(edit))
	}
}

func describe(msg *cdproto.Message, mask *secrets.Mask) line {
	entry := line{Version: version, Kind: "command", ID: msg.ID, Session: string(msg.SessionID), Method: string(msg.Method)}
	payload, slot := msg.Params, &entry.Params
	switch {
	case msg.ID == 0:
		entry.Kind = "event"
	case msg.Method == "":
		entry.Kind, payload, slot = "reply", msg.Result, &entry.Result
	}
	if msg.Error != nil {
		entry.Error = plain(msg.Error.Message, mask)
	}
	if len(payload) <= maxPayloadBytes {
		*slot = redact(entry.Method, payload, mask)
	}
	if *slot == nil {
		entry.Omitted = len(payload)
	}
	return entry
}

// append opens the file for each line, so that it follows another process's rotation, or a deletion.
func (l *Log) append(text []byte) error {
	switch info, err := os.Stat(l.path); {
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
			return err
		}
	case info.Size()+int64(len(text)) > l.limit:
		if err := os.Rename(l.path, l.path+".1"); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(text)
	return err
}
