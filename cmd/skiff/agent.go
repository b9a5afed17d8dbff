package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/agent"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/preset"
)

// agentFlags are the flags of skiff agent.
type agentFlags struct {
	prompts                []string
	output                 string
	resume, approve, fresh bool
}

func agentCommand() command {
	var f agentFlags
	return command{
		name: "agent", usage: strings.Join(agent.Clients(), "|") + " [TASK]", least: 1, most: many, settings: true,
		summary: "start that client with skiff wired in, for this run only",
		details: "Without a task, the client is interactive. --project NAME hands it that project's journal.\n" +
			"--preset NAME picks settings and instructions:\n" + presetListing(),
		flags: func(flags *pflag.FlagSet) {
			flags.StringArrayVarP(&f.prompts, "prompt", "p", nil, "do this `TASK`, print the answer and exit")
			flags.StringVar(&f.output, "output", "", "add a task's log to this `FILE`; logs/PRESET-TIME.log in the workspace if unset")
			flags.BoolVar(&f.resume, "resume", false, "continue the client's last conversation in this directory")
			flags.BoolVar(&f.approve, "auto-approve", false, "let the client call skiff's tools without asking")
			flags.BoolVar(&f.fresh, "fresh", false, "the same as --kill-chrome")
		},
		complete: func() (all []candidate) {
			for _, name := range agent.Clients() {
				all = append(all, candidate{name, ""})
			}
			return all
		},
		run: func(ctx context.Context, in invocation) error { return runAgent(ctx, in, f) },
	}
}

func agentServerCommand() command {
	return command{
		name: agent.ServerCommand, usage: "FILE", least: 1, most: 1, hidden: true,
		summary: "serve MCP to the client that skiff agent started",
		run: func(ctx context.Context, in invocation) error {
			settings, err := agent.Restore(in.operands[0])
			if err != nil {
				return err
			}
			return stdioCommand().execute(ctx, settings, in)
		},
	}
}

func presetListing() string {
	var lines []string
	for _, p := range preset.All() {
		lines = append(lines, fmt.Sprintf("  %-28s %s", p.Name, p.Summary))
	}
	return strings.Join(lines, "\n")
}

func runAgent(ctx context.Context, in invocation, f agentFlags) error {
	request, err := f.request(in)
	if err != nil {
		return err
	}
	var result agent.Result
	if in.config.Project == "" {
		result, err = agent.Run(ctx, request)
	} else {
		result, err = runInProject(ctx, in, request)
	}
	if result.Log != "" {
		fmt.Fprintln(in.stderr, "skiff: the log is", result.Log)
		if !f.approve {
			fmt.Fprintln(in.stderr, "skiff: a client cannot ask for approval during a task. If it was refused a tool, add --auto-approve.")
		}
	}
	switch {
	case err != nil || result.Status == 0:
		return err
	case result.Status > 0:
		return exitStatus(result.Status)
	case ctx.Err() != nil:
		return exitStatus(exitInterrupted)
	}
	return fault.New(fault.Unsupported, "a signal ended %s", request.Client).Then("Add --resume to carry on.")
}

func (f agentFlags) request(in invocation) (agent.Request, error) {
	task, err := f.task(in.operands[1:])
	if err != nil {
		return agent.Request{}, err
	}
	// A mistake shows here, and not as a server that fails out of sight.
	c := in.config
	a, err := app.New(c, in.logger())
	if err != nil {
		return agent.Request{}, err
	}
	settings := c.Given().With(config.Values{"home": c.Home, "http": "false"})
	delete(settings, "http-token")
	if f.fresh {
		settings["kill-chrome"] = "true"
	}
	chosen, _ := preset.Named(c.Preset)
	client := strings.ToLower(in.operands[0])
	return agent.Request{
		Client: client, Task: task, Resume: f.resume, Approve: f.approve,
		Context:  []string{chosen.Instructions(preset.Occasion{OneShot: task != "", Fresh: f.fresh || c.KillChrome})},
		Settings: settings.Args(), Home: c.Home,
		Log:   agent.Log{Path: f.output, Dir: filepath.Join(a.Policy.Workspace(), "logs"), Name: cmp.Or(c.Preset, client)},
		Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr,
	}, nil
}

// task returns what -p or the bare words ask for, or nothing for an interactive run.
func (f agentFlags) task(words []string) (string, error) {
	tasks := f.prompts
	if len(words) > 0 {
		tasks = append(tasks, strings.Join(words, " "))
	}
	switch {
	case len(tasks) > 1:
		return "", fault.New(fault.InvalidArgument, "there is more than one task").Then(`Put the whole task in quotes, as in -p "Find a kettle".`)
	case len(tasks) == 0 && f.output != "":
		return "", fault.New(fault.InvalidArgument, "--output logs a task, and there is none").Then("Add -p TASK, or leave out --output.")
	case len(tasks) == 0:
		return "", nil
	case strings.TrimSpace(tasks[0]) == "":
		return "", fault.New(fault.InvalidArgument, "the task is empty").Then("Say what to do, or leave out -p to talk to the client.")
	}
	return tasks[0], nil
}
