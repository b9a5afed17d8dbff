package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/remote"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/cmd/internal/view"
)

func viewCommand() command {
	var c calling
	var list, revoke bool
	return command{
		name: "view", settings: true,
		summary: "print a private link to watch the agent's tab live, and to click and type in it",
		details: "It finds each skiff on this machine that has a browser, whether an MCP client or a command started it, " +
			"and takes the one that was used last.",
		flags: func(flags *pflag.FlagSet) {
			c.sessionFlag(flags)
			flags.BoolVar(&list, "list", false, "list what there is to watch, by the names that -s takes")
			flags.BoolVar(&revoke, "revoke", false, "void every link, or that of -s, and drop whoever has it open")
		},
		run: func(ctx context.Context, in invocation) error {
			switch {
			case list && revoke:
				return fault.New(fault.InvalidArgument, "--list and --revoke do not go together").Then("Give one of them.")
			case os.Getenv(remote.HostVariable) != "":
				return fault.New(fault.Unsupported,
					"a live view opens only on the machine where skiff runs, and %s names a server", remote.HostVariable).
					Then("Run skiff view on the server's machine, without %s.", remote.HostVariable)
			}
			agents, unreached := view.Find(ctx, in.config.Home)
			name := c.session
			if !list && !revoke { // a variable must not narrow "every link"
				name = cmp.Or(name, os.Getenv(sessionVariable))
			}
			agents, err := agentsNamed(agents, name)
			switch {
			case err != nil:
			case revoke:
				err = revokeViews(ctx, in.stdout, agents)
			case len(agents) == 0:
				err = fault.New(fault.NotFound, "there is nothing to watch: no skiff under %s has a browser open", in.config.Home).
					Then("Have the agent open a page, or run skiff goto URL, and try again. If the MCP client sets SKIFF_HOME, set the same here.")
			case list:
				err = listAgents(in.stdout, agents)
			default:
				err = printLink(ctx, in, agents)
			}
			return errors.Join(unreached, err)
		},
	}
}

// agentsNamed returns all the agents if name is empty.
func agentsNamed(agents []view.Agent, name string) ([]view.Agent, error) {
	if name == "" {
		return agents, nil
	}
	at := slices.IndexFunc(agents, func(a view.Agent) bool { return strings.EqualFold(a.Name, name) })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "nothing called %.60q has a browser open", name).Then("Run skiff view --list for the names.")
	}
	return agents[at : at+1], nil
}

// printLink keeps stdout for the link alone, so that it can be handed to a browser.
func printLink(ctx context.Context, in invocation, agents []view.Agent) error {
	link, err := agents[0].Link(ctx)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(in.stdout, link); err != nil {
		return err
	}
	fmt.Fprintf(in.stderr, "This shows %s, %s. Whoever opens it on this machine can click and type there, until skiff view --revoke.\n",
		agents[0].Name, whereabouts(agents[0]))
	if len(agents) == 1 {
		return nil
	}
	fmt.Fprintln(in.stderr, "It was used last. For another, run skiff view -s NAME:")
	return listAgents(in.stderr, agents[1:])
}

func whereabouts(a view.Agent) string {
	switch {
	case !a.Browsing:
		return "whose browser is closed"
	case a.Site == "":
		return "on no site"
	}
	return "at " + shell.Harmless(a.Site)
}

func listAgents(out io.Writer, agents []view.Agent) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSITE\tLAST CALL\tLINK\tWORKSPACE")
	for _, a := range agents {
		link := "none"
		if a.Linked {
			link = fmt.Sprint(a.Viewers, " watching")
		}
		last := "running"
		if !a.LastCall.IsZero() {
			last = fmt.Sprint(time.Since(a.LastCall).Round(time.Second), " ago")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", a.Name, cmp.Or(shell.Harmless(a.Site), "-"), last, link, a.Workspace)
	}
	return table.Flush()
}

func revokeViews(ctx context.Context, out io.Writer, agents []view.Agent) (failures error) {
	agents = slices.DeleteFunc(agents, func(a view.Agent) bool { return !a.Linked })
	if len(agents) == 0 {
		fmt.Fprintln(out, "There is no link to revoke.")
	}
	for _, a := range agents {
		if err := a.Revoke(ctx); err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		fmt.Fprintf(out, "Revoked the link to %s.\n", a.Name)
	}
	return failures
}
