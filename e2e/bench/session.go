package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

const callLimit = 40 * time.Second

// A session is one running server. After its first error every call is skipped.
type session struct {
	server

	ctx     context.Context
	client  *client.Client
	process *exec.Cmd
	asked   []string // the arguments of each call
	replies []string
	err     error
}

func start(ctx context.Context, server server, scratch string) (*session, error) {
	folder, err := os.MkdirTemp(scratch, server.name)
	if err != nil {
		return nil, err
	}
	process := exec.Command(server.command[0], server.command[1:]...)
	process.Dir = folder
	process.Env = append(os.Environ(), "SKIFF_HOME="+filepath.Join(folder, "home"), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	stdin, stdinErr := process.StdinPipe()
	stdout, stdoutErr := process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, process.Start()); err != nil {
		return nil, err
	}
	s := &session{server: server, ctx: ctx, process: process, client: client.NewClient(transport.NewIO(stdout, stdin, io.NopCloser(strings.NewReader(""))))}
	if s.err = s.client.Start(ctx); s.err == nil {
		_, s.err = s.client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: "2025-11-25", ClientInfo: mcp.Implementation{Name: "bench", Version: "1"}}})
	}
	return s, nil
}

// stop ends the server, and any browser that it leaves behind in the middle of a call.
func (s *session) stop() {
	family := descendants(strconv.Itoa(s.process.Process.Pid))
	_ = s.client.Close()
	overdue := time.AfterFunc(3*time.Second, func() { _ = s.process.Process.Kill() })
	defer overdue.Stop()
	_ = s.process.Wait() // how it exits is not being measured
	for _, child := range family {
		_ = child.Kill()
	}
}

func descendants(pid string) (family []*os.Process) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			if process, err := os.FindProcess(id); err == nil {
				family = append(append(family, process), descendants(child)...)
			}
		}
	}
	return family
}

func (s *session) call(tool string, args arguments) string {
	if s.err != nil {
		return ""
	}
	encoded, _ := json.Marshal(args) // the call reports what cannot be encoded
	s.asked = append(s.asked, string(encoded))
	ctx, cancel := context.WithTimeout(s.ctx, callLimit)
	defer cancel()
	result, err := s.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: orEmpty(args)}})
	if err != nil {
		s.err = fmt.Errorf("%s: %w", tool, err)
		return ""
	}
	var texts []string
	for _, block := range result.Content {
		if text, ok := block.(mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	reply := strings.Join(texts, "\n")
	if result.IsError {
		s.err = fmt.Errorf("%s: %s", tool, reply)
	}
	s.replies = append(s.replies, reply)
	return reply
}

func orEmpty(args arguments) arguments {
	if args == nil {
		return arguments{}
	}
	return args
}

func (s *session) readFile(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.process.Dir, name)
	}
	text, err := os.ReadFile(name)
	s.replies, s.err = append(s.replies, string(text)), errors.Join(s.err, err)
	return string(text)
}

func (s *session) refOf(seen, name string) string {
	if match := regexp.MustCompile(fmt.Sprintf(s.ref, regexp.QuoteMeta(name))).FindStringSubmatch(seen); match != nil {
		return match[1]
	}
	if s.err == nil {
		s.err = fmt.Errorf("the outline has no ref for %q", name)
	}
	return ""
}

// megabytes returns the server's resident memory, without its browser, once it has had a second to rest.
func (s *session) megabytes() (float64, bool) {
	time.Sleep(time.Second)
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)) // only Linux has it
	resident := regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)
	if resident == nil {
		return 0, false
	}
	kilobytes, _ := strconv.ParseFloat(string(resident[1]), 64)
	return kilobytes / 1024, true
}
