package presets

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/pflag"
)

const standInFailed = 7

// seen is what a stand-in was given and got back, which it prints as its answer.
type seen struct {
	Server struct {
		Command string
		Args    []string
		Trust   bool
	}
	Dir, Instructions, Stdin, Page string
	OneShot, Resumed               bool
}

// standIn takes only the flags of the client that it stands for, starts the server that
// they name, and has it open the address on stdin, if there is one.
func standIn(name string, args []string) error {
	var s seen
	read := map[string]func([]string) error{"gemini": s.asGemini, "claude": s.asClaude, "codex": s.asCodex}[name]
	if err := read(args); err != nil {
		return err
	}
	stdin, err := io.ReadAll(os.Stdin)
	if s.Stdin = string(stdin); err != nil || strings.Contains(s.Stdin, "give up") {
		return errors.Join(errors.New("gave up"), err)
	}
	s.Dir, _ = os.Getwd()
	if err := s.speakMCP(); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(s)
}

func (s *seen) readFiles(servers, instructions string) error {
	var file struct {
		MCPServers struct{ Skiff json.RawMessage }
	}
	data, err := os.ReadFile(servers)
	text, textErr := os.ReadFile(instructions)
	s.Instructions = string(text)
	return errors.Join(err, textErr, json.Unmarshal(data, &file), json.Unmarshal(file.MCPServers.Skiff, &s.Server))
}

func (s *seen) asGemini(args []string) error {
	flags := pflag.NewFlagSet("gemini", pflag.ContinueOnError)
	allowed, resume := flags.String("allowed-mcp-server-names", "", ""), flags.String("resume", "", "")
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true" {
		return fmt.Errorf("cannot run with %q", args)
	}
	stdin, err := os.Stdin.Stat()
	s.Resumed, s.OneShot = *resume == "latest", err == nil && stdin.Mode()&os.ModeCharDevice == 0
	err = s.readFiles(".gemini/settings.json", "GEMINI.md")
	s.Server.Trust = s.Server.Trust || *allowed == "skiff" // Gemini CLI takes either for approval
	return err
}

func (s *seen) asClaude(args []string) error {
	flags := pflag.NewFlagSet("claude", pflag.ContinueOnError)
	servers, instructions := flags.String("mcp-config", "", ""), flags.String("append-system-prompt-file", "", "")
	strict, allowed := flags.Bool("strict-mcp-config", false, ""), flags.String("allowedTools", "", "")
	flags.BoolVar(&s.Resumed, "continue", false, "")
	flags.BoolVar(&s.OneShot, "print", false, "")
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 || !*strict {
		return fmt.Errorf("cannot run with %q", args)
	}
	s.Server.Trust = *allowed == "mcp__skiff"
	return s.readFiles(*servers, *instructions)
}

func (s *seen) asCodex(args []string) error {
	flags := pflag.NewFlagSet("codex", pflag.ContinueOnError)
	overrides := flags.StringArrayP("config", "c", nil, "")
	anywhere, last := flags.Bool("skip-git-repo-check", false, ""), flags.Bool("last", false, "")
	err := flags.Parse(args)
	words := strings.Join(flags.Args(), " ")
	s.OneShot, s.Resumed = strings.HasPrefix(words, "exec"), strings.Contains(words, "resume")
	if err != nil || !slices.Contains([]string{"", "resume", "exec -", "exec resume -"}, words) || *anywhere != s.OneShot || *last != s.Resumed {
		return fmt.Errorf("cannot run with %q", args)
	}
	var approval string
	targets := map[string]any{
		"developer_instructions": &s.Instructions, "command": &s.Server.Command, "args": &s.Server.Args,
		"enabled": new(bool), "tool_timeout_sec": new(int), "default_tools_approval_mode": &approval,
	}
	for _, override := range *overrides {
		key, value, _ := strings.Cut(override, "=") // these TOML values are JSON too
		err = errors.Join(err, json.Unmarshal([]byte(value), targets[strings.TrimPrefix(key, "mcp_servers.skiff.")]))
	}
	s.Server.Trust = approval == "approve"
	return err
}

func (s *seen) speakMCP() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	// As the strictest client does, it keeps its variables and its directory from the server.
	server := exec.CommandContext(ctx, s.Server.Command, s.Server.Args...)
	server.Env, server.Dir, server.Stderr = []string{"HOME=" + os.Getenv("HOME"), "GORACE=" + os.Getenv("GORACE")}, "/", os.Stderr
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), server.Wait()) }()

	c := client.NewClient(transport.NewIO(out, in, io.NopCloser(strings.NewReader(""))))
	if err := c.Start(ctx); err != nil {
		return err
	}
	if _, err := c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: "2025-11-25"}}); err != nil {
		return err
	}
	call := mcp.CallToolParams{Name: "files_read_text", Arguments: map[string]string{"path": "input/note.txt"}}
	if address := regexp.MustCompile(`http://\S+`).FindString(s.Stdin); address != "" {
		call = mcp.CallToolParams{Name: "browser_goto", Arguments: map[string]string{"url": address}}
	}
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: call})
	if err == nil {
		s.Page = fmt.Sprint(result.Content)
	}
	return err
}
