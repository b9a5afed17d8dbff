package serve

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

type cancelledKey struct{}

// onCancelled returns a context for one message. If that is a call and is cancelled, notice runs before
// its response is sent. MCP wants none sent for a call that the client cancelled, and mcp-go would send one.
func onCancelled(ctx context.Context, notice func(cause error)) context.Context {
	return context.WithValue(ctx, cancelledKey{}, notice)
}

func noticeCancelled(ctx context.Context, _ any, _ *mcp.CallToolRequest, _ any) {
	if notice, ok := ctx.Value(cancelledKey{}).(func(error)); ok && ctx.Err() != nil {
		notice(context.Cause(ctx))
	}
}
