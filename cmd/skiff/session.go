package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/daemon"
	"github.com/skiff/skiff/cmd/internal/shell"
)

const longestListedURL = 200

// onSession completes a command that acts on the session which its operand or -s names, and prints what act returns.
func onSession(c command, act func(context.Context, daemon.Client) (string, error)) command {
	var target calling
	c.usage, c.most, c.settings, c.flags = "[NAME]", 1, true, target.sessionFlag
	c.complete = sessionCandidates
	c.run = func(ctx context.Context, in invocation) error {
		if len(in.operands) > 0 {
			if target.session != "" || in.operands[0] == "" {
				return fault.New(fault.InvalidArgument, "the session must be named once").Then("Run %s NAME.", c.title())
			}
			target.session = in.operands[0]
		}
		session, err := target.local(in)
		if err != nil {
			return err
		}
		said, err := act(ctx, session)
		if err == nil {
			_, err = fmt.Fprintln(in.stdout, said)
		}
		return err
	}
	return c
}

func sessionNewCommand() command {
	return onSession(command{
		name: "session new", summary: "start a session that keeps these flags until it is closed",
		details: "Any command starts its session if need be. One made here also gets its flags and\n" +
			"directory back after an idle exit or a reboot.",
	}, func(ctx context.Context, s daemon.Client) (string, error) {
		return fmt.Sprintf("Session %q is ready. Use it as in: skiff -s %[1]s goto URL", s.Name), s.Create(ctx)
	})
}

func sessionUpdateCommand() command {
	return onSession(command{
		name: "session update", summary: "rename or recolour its tab group, with --tab-group and --tab-group-color",
		details: "Only a session with --extension has a tab group.",
	}, func(ctx context.Context, s daemon.Client) (string, error) {
		group := s.Config.Flagged()
		delete(group, "home")
		other := func(name string) bool {
			return name != groupTitleSetting && name != groupColorSetting || group[name] == ""
		}
		if len(group) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(group)), other) {
			return "", fault.New(fault.InvalidArgument, "session update takes --tab-group TITLE, --tab-group-color NAME or both").
				Then("To change another setting, give it to skiff session reset %s, which closes the tabs.", s.Name)
		}
		return fmt.Sprintf("The tab group of session %q is updated.", s.Name), s.Regroup(ctx, group)
	})
}

func sessionResetCommand() command {
	return onSession(command{
		name: "session reset", summary: "start it afresh, with any flags laid over those that it had",
	}, func(ctx context.Context, s daemon.Client) (string, error) {
		return fmt.Sprintf("Session %q has started afresh.", s.Name), s.Reset(ctx)
	})
}

func sessionCloseCommand() command {
	return onSession(command{
		name: "session close", summary: "end it, with any browser that it launched",
	}, func(ctx context.Context, s daemon.Client) (string, error) {
		existed, err := s.Close(ctx)
		if !existed {
			return fmt.Sprintf("There is no session %q.", s.Name), err
		}
		return fmt.Sprintf("Session %q is closed.", s.Name), err
	})
}

// sessionRow is a row of skiff session list.
type sessionRow struct {
	Name      string `json:"name"`
	State     string `json:"state"` // idle, busy or stopped
	PID       int    `json:"pid,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	URL       string `json:"url,omitempty"`
}

func sessionListCommand() command {
	var asJSON bool
	return command{
		name: "session list", summary: "show the sessions of the command line", settings: true,
		flags: func(flags *pflag.FlagSet) { flags.BoolVar(&asJSON, "json", false, "print a JSON array") },
		run: func(ctx context.Context, in invocation) error {
			rows, err := listSessions(ctx, in.config.Home)
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(in.stdout).Encode(rows)
			case len(rows) == 0:
				_, err := fmt.Fprintln(in.stdout, "There is no session. Any tool's command starts one, as in: skiff goto URL")
				return err
			}
			table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tSTATE\tPID\tWORKSPACE\tACTIVE TAB")
			for _, row := range rows {
				pid := "-"
				if row.PID != 0 {
					pid = strconv.Itoa(row.PID)
				}
				url := shell.Harmless(budget.Label(row.URL, longestListedURL))
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", row.Name, row.State, pid, cmp.Or(row.Workspace, "-"), cmp.Or(url, "-"))
			}
			return table.Flush()
		},
	}
}

func listSessions(ctx context.Context, home string) ([]sessionRow, error) {
	rows := []sessionRow{}
	for _, session := range daemon.All(home) {
		status, err := session.Status(ctx)
		switch {
		case err != nil:
			return nil, err
		case status != nil && status.Busy:
			rows = append(rows, sessionRow{session.Name, "busy", status.PID, status.Workspace, status.URL})
		case status != nil:
			rows = append(rows, sessionRow{session.Name, "idle", status.PID, status.Workspace, status.URL})
		case session.IsKept():
			rows = append(rows, sessionRow{Name: session.Name, State: "stopped"})
		}
	}
	return rows, nil
}
