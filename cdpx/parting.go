package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/wire"
)

// partingBinding is the function by which messages.js reports. A document that has begun to leave answers no more questions.
const partingBinding = "skiffParting"

func (p *Page) watchParting(s *wire.Session) {
	on(p, s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == partingBinding {
			p.parting = []byte(e.Payload)
		}
	})
	wire.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: partingBinding, ExecutionContextName: worldName})
}

// TakeParting returns, and forgets, the messages that a document had shown during an action when it began to leave.
func (p *Page) TakeParting(ctx context.Context) (messages []string, err error) {
	raw := peek(p, func() (raw []byte) {
		raw, p.parting = p.parting, nil
		return raw
	})
	if raw == nil {
		return nil, nil
	}
	if mask, masking := MaskOf(ctx); masking {
		raw = mask.JSON(raw)
	}
	err = jsonv2.Unmarshal(raw, &messages, jsonv2.AllowInvalidUTF8(true))
	return messages, err
}
