package launch

import (
	"context"
	"log/slog"

	"github.com/skiff/skiff/cdpx/wire"
)

// Logs are where a launcher tells of its browsers. Either may be nil.
type Logs struct {
	Debug *slog.Logger
	CDP   wire.Trace
}

// follow logs a browser that has been sent nothing yet.
func (l Logs) follow(b *Browser) {
	if l.CDP != nil {
		b.conn.SetTrace(l.CDP)
	}
	if l.Debug == nil {
		return
	}
	if options := b.Options(); b.Attached() {
		l.Debug.Debug("browser attached", "endpoint", b.Endpoint())
	} else {
		l.Debug.Debug("browser launched", "executable", options.Executable, "headless", options.Headless, "userDataDir", options.UserDataDir)
	}
	context.AfterFunc(b.Session().Context(), func() { l.Debug.Debug("browser disconnected") })
}
