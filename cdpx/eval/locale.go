package eval

import (
	"context"
	"encoding/json"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
)

// Localized is what a locale-aware method of JavaScript returned, or else threw.
type Localized struct {
	Value  json.RawMessage `json:"value,omitzero"`
	Thrown string          `json:"thrown,omitzero"`
}

// Localize calls a method such as Date's toLocaleString with the browser's locale data. locale.js lists the types and methods.
func Localize(ctx context.Context, r *read.Reader, typeName, method, subject, args string) (localized Localized, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		d, err := r.Main(ctx)
		if err == nil {
			localized, err = cdpx.Run[Localized](ctx, d, "localize", typeName, method, subject, args)
		}
		return err
	})
	return localized, err
}
