package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
)

// agent stands in for a model: an MCP client that knows only what it has read.
type agent struct {
	server    *exec.Cmd
	requests  io.WriteCloser
	responses *json.Decoder
	calls     int
	out       io.Writer
	read      string // the replies so far, newest first
}

func connect(ctx context.Context, flags []string, out, stderr io.Writer) (*agent, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find skiff's own binary: %w", err)
	}
	a := &agent{server: exec.CommandContext(ctx, self, flags...), out: out}
	if a.requests, err = a.server.StdinPipe(); err != nil {
		return nil, err
	}
	responses, err := a.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	a.responses = json.NewDecoder(responses)
	a.server.Stderr, a.server.Cancel = stderr, a.requests.Close // the end of its input has it close its browser
	if err := a.server.Start(); err != nil {
		return nil, fmt.Errorf("start the server: %w", err)
	}
	return a, nil
}

func (a *agent) close() error {
	_ = a.requests.Close() // a cancellation may have closed it
	return a.server.Wait()
}

// call speaks the stateless protocol, which needs no handshake.
func (a *agent) call(tool string, args arguments) (*mcp.CallToolResult, error) {
	meta := &mcp.Meta{}
	meta.SetProtocolVersion(mcp.ProtocolVersion20260728)
	meta.SetClientCapabilities(mcp.ClientCapabilities{})
	a.calls++
	err := json.NewEncoder(a.requests).Encode(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(a.calls), Request: mcp.Request{Method: string(mcp.MethodToolsCall)},
		Params: mcp.CallToolParams{Name: tool, Arguments: args, Meta: meta},
	})
	if err != nil {
		return nil, err
	}
	var response struct {
		Result mcp.CallToolResult
		Error  *mcp.JSONRPCErrorDetails
	}
	if err = a.responses.Decode(&response); err == nil && response.Error != nil {
		err = response.Error.AsError()
	}
	return &response.Result, err
}

func (a *agent) take(s step) error {
	if s.role != "" {
		if s.args.UID = a.uid(s.role, s.name); s.args.UID == "" {
			return fault.New(fault.NotFound, "no reply has shown the %s %q", s.role, s.name).
				Then("Run the demo with default settings. If it fails again, report it with the output above.")
		}
	}
	args, err := json.Marshal(s.args)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(a.out, "> %s %s\n", s.tool, args); err != nil {
		return err
	}
	result, err := a.call(s.tool, s.args)
	if err != nil {
		return fmt.Errorf("call %s: %w", s.tool, err)
	}

	var blocks []string
	for _, block := range result.Content {
		blocks = append(blocks, mcp.GetTextFromContent(block))
	}
	reply := strings.TrimSpace(strings.Join(blocks, "\n"))
	a.read = reply + "\n" + a.read
	if _, err := fmt.Fprintf(a.out, "%s\n\n", reply); err != nil {
		return err
	}
	if result.IsError {
		return failure(s.tool, reply)
	}
	return nil
}

// uid returns the latest uid shown for an element, on a line of its own or as a link within text.
func (a *agent) uid(role, name string) string {
	pattern := regexp.MustCompile(fmt.Sprintf(`(ax-\w+) %s "%s"|\[%[2]s\]\((ax-\w+)\)`, role, regexp.QuoteMeta(name)))
	if match := pattern.FindStringSubmatch(a.read); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// failure returns the error in a reply's envelope.
func failure(tool, reply string) error {
	var envelope struct{ Error fault.Error }
	if err := json.NewDecoder(strings.NewReader(reply)).Decode(&envelope); err != nil {
		return fmt.Errorf("%s failed: %s", tool, reply)
	}
	return fault.New(envelope.Error.Code, "%s failed: %s", tool, envelope.Error.Message).Then("%s", envelope.Error.Next)
}
