package jar

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
)

// Clipboard replaces the clipboard's text unless text is nil, and returns what it then holds. It copies
// and pastes in a storage tab, so that no page needs a permission, or sees a key or the text.
func (j *Jar) Clipboard(ctx context.Context, text *string) (string, error) {
	t, err := j.openStorageTab(ctx)
	if err != nil {
		return "", err
	}
	defer t.close()
	focused := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	if _, err := cdp.Call(ctx, t.session, emulation.SetFocusEmulationEnabled, focused); err != nil {
		return "", err
	}
	commands, copied := []string{"paste"}, ""
	if text != nil {
		commands, copied = []string{"copy", "paste"}, *text
	}
	if _, err := callFunction(ctx, t.session, 0, functionOf("clipboard.js", "showField"), copied); err != nil {
		return "", err
	}
	for _, command := range commands {
		key := input.DispatchKeyEventParams{Type: "rawKeyDown", Commands: []string{command}}
		if _, err := cdp.Call(ctx, t.session, input.DispatchKeyEvent, key); err != nil {
			return "", err
		}
	}
	return callFunction(ctx, t.session, 0, functionOf("clipboard.js", "pastedText"), "")
}
