// Package remote calls tools in a skiff that serves HTTP. It speaks stateless MCP, so a call is one request.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/serve"
	"github.com/skiff/skiff/tools/call"
)

// The variables that name a remote skiff.
const (
	HostVariable  = "SKIFF_HOST"
	TokenVariable = "SKIFF_TOKEN"
)

// maxReplyBytes leaves room for a screenshot of a long page.
const maxReplyBytes = 128 << 20

// Client is the way to one state of a remote skiff.
type Client struct {
	endpoint *url.URL
	token    string
}

// New takes host as HOST:PORT or as a URL. An empty handle means the token's own state.
func New(host, token, handle string) (*Client, error) {
	if host = strings.TrimSpace(host); !strings.Contains(host, "://") {
		host = "http://" + host
	}
	endpoint, err := url.Parse(host)
	if err != nil || endpoint.Hostname() == "" || endpoint.User != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fault.New(fault.InvalidArgument, "%s is not the address of a skiff", HostVariable).
			Then("Give one such as 127.0.0.1:43110 or https://skiff.example, with the token in %s.", TokenVariable)
	}
	if token = strings.TrimSpace(token); token == "" {
		return nil, fault.New(fault.InvalidArgument, "%s is set, and %s is not", HostVariable, TokenVariable).
			Then("Set it to the server's MCP_HTTP_TOKEN, or unset %s to work on this machine.", HostVariable)
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), serve.Path) + serve.Path
	if handle != "" {
		endpoint.RawQuery = url.Values{serve.HandleParam: {handle}}.Encode()
	}
	return &Client{endpoint: endpoint, token: token}, nil
}

type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Meta      meta            `json:"_meta"`
}

type meta struct {
	Version      string   `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities struct{} `json:"io.modelcontextprotocol/clientCapabilities"`
}

type response struct {
	Result struct {
		Content []block `json:"content"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

type block struct {
	Text     string `json:"text"`
	Data     []byte `json:"data"`
	MIMEType string `json:"mimeType"`
}

// Call runs a tool. An error means that no reply came; a tool's own failure is in the reply.
// The request's Dir stays behind: paths are the server's, under its policy.
func (c *Client) Call(ctx context.Context, r call.Request) (call.Reply, error) {
	request, err := c.request(ctx, r)
	if err != nil {
		return call.Reply{}, err
	}
	// A redirect would repeat the call elsewhere, or turn it into a GET.
	web := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := web.Do(request)
	if err != nil {
		return call.Reply{}, fault.New(fault.BrowserLost, "no reply came from the skiff at %s: %v", c.endpoint.Host, err).
			Then("Check %s, and that skiff serve runs there. If the connection broke, the call may have had its effect.", HostVariable).Because(err)
	}
	defer answer.Body.Close()
	var decoded response
	err = json.NewDecoder(io.LimitReader(answer.Body, maxReplyBytes)).Decode(&decoded)
	if reply, ok := replyOf(decoded.Result.Content); ok && err == nil {
		return reply, nil
	}
	code, next := fault.Unsupported, "Check that "+HostVariable+" names a skiff serve."
	switch answer.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		code, next = fault.Permission, "Check "+TokenVariable+" and "+HostVariable+"."
	case http.StatusRequestEntityTooLarge:
		code, next = fault.InvalidArgument, "Send less in one call."
	}
	return call.Reply{}, fault.New(code, "%s answered HTTP %d: %.300q", c.endpoint.Host, answer.StatusCode,
		cmp.Or(decoded.Error.Message, "no reply of skiff's")).Then("%s", next).Because(err)
}

func (c *Client) request(ctx context.Context, r call.Request) (*http.Request, error) {
	const version = mcp.ProtocolVersion20260728
	body, err := json.Marshal(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(1), Request: mcp.Request{Method: string(mcp.MethodToolsCall)},
		Params: toolCall{Name: r.Tool, Arguments: bytes.TrimSpace(r.Args), Meta: meta{Version: version}},
	})
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the arguments are not JSON: %v", err).
			Then(`Pass an object, as in {"url":"https://example.org"}.`).Because(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set(mcp.HeaderProtocolVersion, version)
	request.Header.Set(mcp.HeaderMethod, string(mcp.MethodToolsCall))
	request.Header.Set(mcp.HeaderName, r.Tool)
	return request, nil
}

// replyOf puts a reply's blocks back together, and reports whether they are skiff's.
func replyOf(blocks []block) (call.Reply, bool) {
	var envelope struct {
		OK    *bool        `json:"ok"`
		Error *fault.Error `json:"error"`
	}
	if len(blocks) == 0 || json.Unmarshal([]byte(blocks[0].Text), &envelope) != nil || envelope.OK == nil {
		return call.Reply{}, false
	}
	reply := call.Reply{JSON: blocks[0].Text, Err: envelope.Error}
	for _, b := range blocks[1:] {
		if reply.Text += b.Text; b.Data != nil {
			reply.Images = append(reply.Images, call.Image{Data: b.Data, MIMEType: b.MIMEType})
		}
	}
	return reply, true
}
