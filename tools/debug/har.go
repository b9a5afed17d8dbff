package debug

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/har"
)

const (
	maxHARBodyBytes = 32 << 20
	// harBodiesLimit bounds the wait for bodies, which a page under a dialog never gives.
	harBodiesLimit = 30 * time.Second
)

type harArgs struct {
	Path          security.Writable `json:"path" arg:"required"`
	URLContains   string            `json:"urlContains"`
	IncludeBodies bool              `json:"includeBodies" default:"true"`
	ShowSecrets   bool              `json:"showSecrets"`
	call.OnTab
}

type harResult struct {
	Path          string `json:"path"`
	Entries       int    `json:"entries"`
	Bytes         int    `json:"bytes"`
	Dropped       int    `json:"dropped,omitzero"`       // older requests that the log no longer holds
	BodiesMissing int    `json:"bodiesMissing,omitzero"` // each such entry says why
}

var exportHAR = call.Tool[harArgs, harResult]{
	Name:     "browser.export_har",
	Summary:  "Save a tab's requests as a HAR file, with credentials masked.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"path":"output/checkout.har"}`,
	Run: func(ctx context.Context, env *call.Env, a harArgs) (harResult, error) {
		details, dropped := env.Page.Network.Details(a.URLContains)
		result := harResult{Path: a.Path.Path(), Entries: len(details), Dropped: dropped}
		exchanges := make([]har.Exchange, len(details))
		for i, detail := range details {
			exchanges[i].Detail = detail
		}
		if a.IncludeBodies {
			result.BodiesMissing = readBodies(ctx, exchanges)
		}
		archive, err := har.Marshal(exchanges, har.Masking{Secrets: env.Mask, Credentials: !a.ShowSecrets})
		if err != nil || ctx.Err() != nil {
			return result, cmp.Or(err, context.Cause(ctx))
		}
		result.Bytes = len(archive)
		return result, a.Path.WriteFile(archive, security.Secret)
	},
}

// readBodies fills in the bodies of the responses, and counts those that cannot be had.
func readBodies(ctx context.Context, exchanges []har.Exchange) (missing int) {
	ctx, cancel := context.WithTimeoutCause(ctx, harBodiesLimit, fault.New(fault.Timeout, "the page did not hand over the body in time"))
	defer cancel()
	room := maxHARBodyBytes
	for i := range exchanges {
		e := &exchanges[i]
		if !expectsBody(e.Detail) {
			continue
		}
		switch body, err := e.Body(ctx); {
		case err != nil:
			e.Missing = fault.From(err).Message
		case len(body) > room:
			e.Missing = fmt.Sprintf("the body was left out, as a file holds %d MiB of them", maxHARBodyBytes>>20)
		default:
			e.Content, room = body, room-len(body)
			continue
		}
		missing++
	}
	return missing
}

func expectsBody(d network.Detail) bool {
	return d.Response != nil && !d.Failed && !d.HasMessages() && d.RedirectedTo == "" && d.Response.Status != http.StatusNoContent
}
