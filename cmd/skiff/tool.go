package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
)

const maxStdinBytes = 16 << 20

func everyTool() *call.Catalog {
	catalog, err := tools.Catalog(call.Selection{Toolsets: []string{call.AllSet}})
	if err != nil {
		panic(err) // two tools share a name, which any test shows
	}
	return catalog
}

// toolCommands returns every tool as a command.
func toolCommands() []command {
	builtIn := commands()
	var all []command
	for _, spec := range everyTool().Listed() {
		all = append(all, toolCommand(builtIn, spec))
	}
	return all
}

// toolCommand derives a command from a tool. It has the tool's full name if a built-in command has the short one.
func toolCommand(builtIn []command, spec *call.Spec) command {
	name := shell.Name(spec)
	if _, taken := named(builtIn, name); taken || len(group(builtIn, name)) > 0 {
		name = spec.PlainName()
	}
	c, arguments := calling{withTab: spec.OpenWorld()}, shell.For(spec)
	return command{
		name: name, usage: arguments.Usage(), most: many, settings: true, summary: spec.Summary,
		details: fmt.Sprintf("Example in JSON: skiff call %s '%s'", spec.PlainName(), spec.Example),
		flags: func(flags *pflag.FlagSet) {
			arguments.Flags(flags)
			c.flags(flags)
		},
		run: func(ctx context.Context, in invocation) error {
			args, err := arguments.JSON("skiff "+name, in.operands)
			if err != nil {
				return err
			}
			return c.call(ctx, in, spec.Name, args)
		},
	}
}

func toolsCommand() command {
	return command{
		name: "tools", usage: "[WORD]", most: 1, summary: "list the tools as commands, or those that mention a word",
		run: func(_ context.Context, in invocation) error {
			word := strings.ToLower(strings.Join(in.operands, ""))
			var lines strings.Builder
			for _, c := range toolCommands() {
				if line := listing([]command{c}); strings.Contains(strings.ToLower(line), word) {
					lines.WriteString(line + "\n")
				}
			}
			if lines.Len() == 0 {
				return fault.New(fault.NotFound, "no tool mentions %q", word).Then("Run skiff tools for all of them.")
			}
			_, err := io.WriteString(in.stdout, lines.String())
			return err
		},
	}
}

func callCommand() command {
	var c calling
	return command{
		name: "call", usage: "TOOL [JSON]", least: 1, most: 2, settings: true, flags: c.flags,
		summary: "call any tool with arguments in JSON; - reads them from stdin", complete: toolCandidates,
		run: func(ctx context.Context, in invocation) error {
			tool := in.operands[0]
			if spec := shell.Lookup(everyTool(), tool); spec != nil {
				tool, c.withTab = spec.Name, spec.OpenWorld()
			}
			args, err := textOrStdin(ctx, strings.Join(in.operands[1:], ""), in.stdin)
			if err != nil {
				return err
			}
			return c.call(ctx, in, tool, []byte(args))
		},
	}
}

func scriptCommand() command {
	c := calling{textOnly: true}
	var script struct {
		Code      string `json:"code"`
		TimeoutMs int    `json:"timeoutMs,omitempty"`
	}
	return command{
		name: "-e", usage: "CODE", least: 1, most: 1, settings: true,
		summary: "run JavaScript that drives the browser; - reads it from stdin",
		flags: func(flags *pflag.FlagSet) {
			c.flags(flags)
			flags.IntVar(&script.TimeoutMs, "timeout-ms", 0, "stop the script after `N` milliseconds; 50000 if unset")
		},
		run: func(ctx context.Context, in invocation) (err error) {
			if script.Code, err = textOrStdin(ctx, in.operands[0], in.stdin); err != nil {
				return err
			}
			args, _ := json.Marshal(script) // a string and a number always encode
			return c.call(ctx, in, "browser_execute", args)
		},
	}
}

// textOrStdin returns operand or, for "-", the text on stdin in whatever encoding a shell gave it.
func textOrStdin(ctx context.Context, operand string, stdin io.Reader) (string, error) {
	if operand != "-" {
		return operand, nil
	}
	var data []byte
	done := make(chan error, 1)
	go func() { // nothing interrupts a read of a terminal
		var err error
		data, err = io.ReadAll(io.LimitReader(stdin, maxStdinBytes+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", exitStatus(exitInterrupted)
	case err := <-done:
		if err != nil {
			return "", err
		}
	}
	if len(data) > maxStdinBytes {
		return "", fault.New(fault.InvalidArgument, "stdin holds over %d MiB", maxStdinBytes>>20).Then("Send less in one call.")
	}
	text, err := plaintext.Whole(data)
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "stdin: %v", err).Then("Send UTF-8.").Because(err)
	}
	return text, nil
}
