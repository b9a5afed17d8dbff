package cdpx

import (
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// typedBinding is the function by which early/typed.js reports. It exists only in the isolated world.
const typedBinding = "skiffTyped"

// SecretEdit is a new value of a password, card, code or key field, whether skiff or a person typed it.
type SecretEdit struct {
	Kind     string `json:"kind"`
	Value    string `json:"value"`
	Replaces string `json:"replaces"` // the value a keystroke before, if that was only a draft of this one
	Public   bool   `json:"public"`   // the page showed this word before it was typed
}

// SecretEditOf returns the edit that an event tells of, if it tells of one.
func SecretEditOf(event *runtime.EventBindingCalled) (edit SecretEdit, ok bool) {
	ok = event.Name == typedBinding && jsonv2.Unmarshal([]byte(event.Payload), &edit) == nil
	return edit, ok
}

var typedScript = sync.OnceValue(func() string { return modules.Join(js.Files, "early/typed.js").Source })

// watchSecretFields reports each edit on the connection's reader, and so ahead of any event that repeats the value.
func (p *Page) watchSecretFields(s *wire.Session) {
	addReporter(s, modules.Scoped(p.channel, typedScript()), typedBinding, func(_ *wire.Session, e *runtime.EventBindingCalled) {
		if edit, ok := SecretEditOf(e); ok && p.options.OnSecret != nil {
			p.secretEdits.Add(1)
			p.options.OnSecret(edit)
		}
	})
}

// SecretEdits counts the edits of secret fields in the tab so far.
func (p *Page) SecretEdits() int64 { return p.secretEdits.Load() }
