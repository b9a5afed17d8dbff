package cdpx

import (
	"context"
	"encoding/json"
)

// Localized is what a locale-aware method of JavaScript returned, or else threw.
type Localized struct {
	Value  json.RawMessage `json:"value,omitzero"`
	Thrown string          `json:"thrown,omitzero"`
}

// Localize calls a method such as Date's toLocaleString with the browser's locale data. js/locale.js lists the types and methods.
func (p *Page) Localize(ctx context.Context, typeName, method, subject, args string) (localized Localized, err error) {
	err = p.use(ctx, func(ctx context.Context) error {
		d, err := p.mainDocument(ctx)
		if err == nil {
			localized, err = run[Localized](ctx, d, "localize", typeName, method, subject, args)
		}
		return err
	})
	return localized, err
}
