package cdpx

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/internal/modules"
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

var typedScript = sync.OnceValue(func() string { return modules.Join(moduleFiles, "js/early/typed.js").Source })

// watchSecretFields reports each edit on the connection's reader, and so ahead of any event that repeats the value.
func (p *Page) watchSecretFields(s *wire.Session) {
	wire.On(s, runtime.BindingCalled, func(event *runtime.EventBindingCalled) {
		if edit, ok := SecretEditOf(event); ok && p.options.OnSecret != nil {
			p.secretTyped.Store(true)
			p.options.OnSecret(edit)
		}
	})
	wire.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: typedBinding, ExecutionContextName: worldName})
	wire.Post(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: modules.Scoped(p.channel, typedScript()), WorldName: worldName, RunImmediately: new(true),
	})
}

// concealSecrets draws the secrets typed into plain fields as dots, for a picture, until restore is called.
func (p *Page) concealSecrets(ctx context.Context) (restore func(), err error) {
	var concealed []*document
	restore = func() {
		for _, d := range concealed {
			d.post("revealSecrets")
		}
	}
	if !p.secretTyped.Load() {
		return restore, nil
	}
	if _, err := p.refresh(ctx); err != nil {
		return restore, err
	}
	for _, d := range p.documents {
		concealed = append(concealed, d)
		if err := d.do(ctx, "concealSecrets"); err != nil && !p.movedOn(d, err) {
			return restore, err
		}
	}
	return restore, nil
}
