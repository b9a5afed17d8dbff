package view

import (
	"context"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/tools/call"
)

// turnLimit is how long naming a uid may hold up a reply, should another call have the page.
const turnLimit = 10 * time.Millisecond

// actedOn names the elements that a call acted on, or else the one with that uid. It is empty if it knows of none.
func actedOn(env *call.Env, uid string) string {
	var names []string
	for _, target := range env.Targets() {
		if target.Label != "" {
			names = append(names, withoutUID(target.Label))
		}
	}
	if len(names) == 0 {
		names = append(names, nameOfUID(env, uid))
	}
	return env.Mask(strings.Join(names, ", "))
}

func nameOfUID(env *call.Env, text string) (name string) {
	uid, ok := outline.ParseUID(text)
	if !ok || env.Tab == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), turnLimit)
	defer cancel()
	_ = env.Page.TakeTurn(ctx, func(context.Context) error { // the bare uid will do
		if known := env.Reader.UIDs.Lookup(uid); known != nil {
			name = withoutUID(known.Label())
		}
		return nil
	})
	return name
}

// withoutUID drops the uid that a label starts with, which means nothing to a person.
func withoutUID(label string) string {
	first, rest, _ := strings.Cut(label, " ")
	if uid, ok := outline.ParseUID(first); ok && uid.String() == first {
		return rest
	}
	return label
}
