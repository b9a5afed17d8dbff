package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/tools/call"
)

type toolList struct {
	stamp
	Tools []listedTool `json:"tools"`
}

type listedTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Annotations annotations    `json:"annotations"`
}

type annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	OpenWorld   bool `json:"openWorldHint"`
}

func (o Options) listTools() (tools []listedTool) {
	for _, spec := range o.Catalog.Listed() {
		name := spec.PlainName()
		if o.Compat {
			name = spec.Name
		}
		hints := annotations{spec.ReadOnly(), spec.Destructive(), spec.OpenWorld()}
		tools = append(tools, listedTool{name, spec.Summary, spec.Schema(o.Catalog.Brief()), hints})
	}
	slices.SortFunc(tools, func(a, b listedTool) int { return strings.Compare(a.Name, b.Name) })
	return tools
}

// callKey names a running call.
type callKey struct{ session, id string }

var errCancelled = fmt.Errorf("the client gave up: %w", context.Canceled)

// callTool passes on any name, listed or not: the call path knows the aliases, and explains a miss.
func (s *server) callTool(ctx context.Context, from caller, r *request) *response {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if from.session != "" {
		key := callKey{from.session, string(r.ID)}
		if _, taken := s.running.LoadOrStore(key, cancel); taken {
			// Under that id, the refusal would pass for the first call's response.
			return new(request).fail(mcp.INVALID_REQUEST, "A call with this id is still running.")
		}
		defer s.running.Delete(key)
	}
	reply := from.call(ctx, call.Request{Tool: r.Params.Name, Args: r.Params.Arguments, Progress: func(p call.Progress) {
		if token := r.Params.Meta.ProgressToken; token != nil {
			from.notify(mcp.MethodNotificationProgress, progress{token, p.Done, p.Total, p.Message})
		}
	}})
	if errors.Is(context.Cause(ctx), errCancelled) {
		return nil
	}
	return r.answer(resultOf(s.stamp(r), reply))
}

func (s *server) cancel(from caller, id jsontext.Value) {
	running, _ := s.running.Load(callKey{from.session, string(id)})
	if cancel, ok := running.(context.CancelCauseFunc); ok {
		cancel(errCancelled)
	}
}

type progress struct {
	Token   *jsontext.Value `json:"progressToken"`
	Done    float64         `json:"progress"`
	Total   float64         `json:"total,omitzero"`
	Message string          `json:"message,omitzero"`
}

type toolResult struct {
	stamp
	Content []content `json:"content"`
	IsError bool      `json:"isError,omitzero"`
}

type content struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitzero"`
	Data     []byte `json:"data,omitzero"`
	MIMEType string `json:"mimeType,omitzero"`
}

func textContent(text string) content { return content{Type: "text", Text: text} }

func resultOf(stamp stamp, reply call.Reply) toolResult {
	blocks := []content{textContent(reply.JSON)}
	if reply.Text != "" {
		blocks = append(blocks, textContent(reply.Text))
	}
	for _, image := range reply.Images {
		blocks = append(blocks, content{Type: "image", Data: image.Data, MIMEType: image.MIMEType})
	}
	return toolResult{stamp, blocks, reply.Err != nil}
}
