package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/wire"
)

// partingBinding is the function by which messages.js reports. A document that has begun to leave answers no more questions.
const partingBinding = "skiffParting"

// Parting keeps the messages that a document had shown during an action when it began to leave.
type Parting struct {
	page     *Page
	messages []byte // as JSON
}

func (p *Parting) watch(s *wire.Session) {
	on(p.page, s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == partingBinding {
			p.messages = []byte(e.Payload)
		}
	})
	wire.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: partingBinding, ExecutionContextName: worldName})
}

// Take returns the messages, and forgets them.
func (p *Parting) Take(ctx context.Context) (messages []string, err error) {
	raw := peek(p.page, func() (raw []byte) {
		raw, p.messages = p.messages, nil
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
