package read

import (
	"context"

	"github.com/skiff/skiff/cdpx"
)

const (
	// mostImportRounds bounds how deep the sheets of other origins may import one another.
	mostImportRounds = 4
	largestSheet     = 8 << 20
)

// lentSheet is a style sheet that the page's script may not read, since it is another origin's.
type lentSheet struct {
	Address string `json:"address"`
	Base    string `json:"base"` // after any redirect
	Text    string `json:"text"`
}

// lendSheets gives the page's script the text of those sheets and of their imports, and reports whether it had any to give.
// Without their rules, it cannot tell what hovering shows, nor how far a change reaches.
func (d *Document) lendSheets(ctx context.Context, wanted []string) (lent bool, err error) {
	for range mostImportRounds {
		sheets := d.loadedSheets(ctx, wanted)
		if len(sheets) == 0 {
			break
		}
		if err := d.Do(ctx, "borrowSheets", sheets); err != nil {
			return lent, err
		}
		if wanted, err = cdpx.Run[[]string](ctx, d, "unreadSheets"); err != nil {
			return lent, err
		}
		lent = true
	}
	return lent, nil
}

// loadedSheets returns those at the addresses that the browser still holds. One that failed to load has no rules.
func (d *Document) loadedSheets(ctx context.Context, addresses []string) (sheets []lentSheet) {
	ctx, cancel := cdpx.WhileAnswering(ctx)
	defer cancel()
	for _, address := range addresses {
		request, ended := d.reader.Page.Network.Sheet(address)
		if !ended || d.askedSheets[address] {
			continue
		}
		if d.askedSheets == nil {
			d.askedSheets = map[string]bool{}
		}
		d.askedSheets[address] = true
		var text []byte
		var err error
		if !request.WentWrong() {
			text, err = request.Body(ctx)
		}
		if err == nil && len(text) <= largestSheet {
			sheets = append(sheets, lentSheet{address, request.URL, string(text)})
		}
	}
	return sheets
}
