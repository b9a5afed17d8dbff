package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/journal"
)

const contextDetails = "The journal is in memory/context-db in the workspace. --project NAME keeps jobs apart."

// journalRun is an invocation with the workspace's journal.
type journalRun struct {
	invocation
	store journal.Store
	vault *secrets.Vault
}

func openJournal(in invocation) (journalRun, error) {
	workspace, vault, err := app.OpenVault(in.config)
	j := journalRun{invocation: in, vault: vault}
	j.store = journal.Store{Workspace: workspace, Warn: j.note}
	return j, err
}

// contextCommand completes a command whose work is run, and prints the text that this returns.
func contextCommand(c command, run func(context.Context, journalRun) (string, error)) command {
	c.name, c.settings, c.details = "context "+c.name, true, strings.TrimSpace(c.details+"\n"+contextDetails)
	c.run = func(ctx context.Context, in invocation) error {
		j, err := openJournal(in)
		if err != nil {
			return err
		}
		text, err := run(ctx, j)
		if err == nil && text != "" {
			_, err = fmt.Fprintln(in.stdout, strings.TrimSuffix(text, "\n"))
		}
		return err
	}
	return c
}

func (j journalRun) note(format string, args ...any) {
	fmt.Fprintln(j.stderr, "skiff:", fmt.Sprintf(format, args...))
}

func (j journalRun) mask(text string) string {
	return new(journal.Redactor).Text(j.vault.Mask().Text(text))
}

// text returns the operands as one masked text, or stdin if they are "-".
func (j journalRun) text() (string, error) {
	if !slices.Equal(j.operands, []string{"-"}) {
		return j.mask(strings.Join(j.operands, " ")), nil
	}
	const most = 2*journal.MaxText + 2 // as UTF-16 with its mark
	data, err := io.ReadAll(io.LimitReader(j.stdin, most+1))
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "cannot read stdin: %v", err).Then("Give the text as an operand.").Because(err)
	}
	if len(data) > most {
		return "", fault.New(fault.InvalidArgument, "stdin is over %d MiB", journal.MaxText>>20).
			Then("Save the text in a file, and note its path.")
	}
	text, err := plaintext.Whole(data)
	return j.mask(strings.TrimSpace(text)), err
}

// write appends an event to session or, if that is empty, to the latest one.
func (j journalRun) write(ctx context.Context, session string, event journal.Event) (id string, err error) {
	if session = cmp.Or(session, j.config.JournalSession); session == "" {
		if session, err = j.store.Latest(j.config.Project); err != nil {
			return "", err
		}
	}
	event, err = j.store.Append(ctx, session, event)
	return event.ID(), err
}

func writeFlags(flags *pflag.FlagSet, session *string) {
	flags.StringVar(session, "session", "", "write to the session with this `ID`; the project's latest if unset")
}

func scopeFlags(flags *pflag.FlagSet, scope *journal.Scope) {
	flags.StringVar(&scope.Session, "session", "", "only the session with this `ID`")
	flags.StringVar(&scope.Role, "role", "", "only events with this `ROLE`")
}

func contextInitCommand() command {
	return contextCommand(command{name: "init", summary: "make the journal's folder, and print its path"},
		func(_ context.Context, j journalRun) (string, error) { return j.store.Dir(), j.store.Init() })
}

func contextNewCommand() command {
	var agent string
	return contextCommand(command{
		name: "new", usage: "GOAL", least: 1, most: many, summary: "start a session of the journal, and print its id",
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&agent, "agent", "user", "the `NAME` of who does the work")
		},
	}, func(_ context.Context, j journalRun) (string, error) {
		goal, err := j.text()
		if err != nil {
			return "", err
		}
		return j.store.Start(agent, j.config.Project, goal)
	})
}

func contextAddCommand() command {
	var session, role string
	return contextCommand(command{
		name: "add", usage: "TEXT", least: 1, most: many, summary: "append an event, and print its id",
		details: "A TEXT of - is read from stdin.",
		flags: func(flags *pflag.FlagSet) {
			writeFlags(flags, &session)
			flags.StringVar(&role, "role", "user", "who speaks: a `ROLE` such as user, assistant or tool")
		},
	}, func(ctx context.Context, j journalRun) (string, error) {
		text, err := j.text()
		if err != nil {
			return "", err
		}
		return j.write(ctx, session, journal.Event{Role: role, Text: text})
	})
}

func contextCheckpointCommand() command {
	var session, status string
	var next []string
	return contextCommand(command{
		name: "checkpoint", usage: "SUMMARY", least: 1, most: many, summary: "record where the work stands",
		flags: func(flags *pflag.FlagSet) {
			writeFlags(flags, &session)
			flags.StringVar(&status, "status", "", "a `WORD` such as blocked or done; in-progress if unset")
			flags.StringArrayVar(&next, "next", nil, "a next `STEP`; repeat for more")
		},
	}, func(ctx context.Context, j journalRun) (string, error) {
		summary, err := j.text()
		if err != nil {
			return "", err
		}
		for i, step := range next {
			next[i] = j.mask(step)
		}
		return j.write(ctx, session, journal.Checkpoint(summary, status, next))
	})
}

func contextPackCommand() command {
	var session, out string
	var budget int
	return contextCommand(command{
		name: "pack", summary: "print a Markdown brief from which a model can carry on",
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&session, "session", "", "only the session with this `ID`; all of the project if unset")
			flags.IntVar(&budget, "budget", journal.DefaultBudget, "at most this many `BYTES`")
			flags.StringVar(&out, "out", "", "write it to this `FILE` instead")
		},
	}, func(_ context.Context, j journalRun) (string, error) {
		pack, err := j.store.Pack(journal.Scope{Project: j.config.Project, Session: session}, budget)
		if err != nil || out == "" {
			return pack, err
		}
		if err := security.WriteOwn(out, []byte(pack)); err != nil {
			return "", fault.New(fault.InvalidArgument, "cannot write the pack: %v", err).Then("Pass another file to --out.").Because(err)
		}
		return "", nil
	})
}

func contextSearchCommand() command {
	var query journal.Query
	return contextCommand(command{
		name: "search", usage: "TEXT", least: 1, most: many, summary: "find events, best match first",
		flags: func(flags *pflag.FlagSet) {
			scopeFlags(flags, &query.Scope)
			flags.BoolVar(&query.Semantic, "semantic", false, "rerank by the words that an event shares with TEXT")
			flags.IntVar(&query.Limit, "limit", 10, "show `N` events")
			flags.IntVar(&query.Offset, "offset", 0, "skip the first `N`")
		},
	}, func(ctx context.Context, j journalRun) (string, error) {
		query.Project, query.Text = j.config.Project, strings.Join(j.operands, " ")
		found, err := j.store.Search(ctx, query)
		if found.Partial {
			j.note("No event has all the words. These have some.")
		}
		if found.More {
			j.note("--offset %d has more.", max(query.Offset, 0)+len(found.Events))
		}
		if err == nil && len(found.Events) == 0 {
			j.note("No event matches.")
		}
		return journal.List(found.Events, query.Text), err
	})
}

func contextTimelineCommand() command {
	var scope journal.Scope
	var before string
	var limit int
	return contextCommand(command{
		name: "timeline", summary: "list the latest events, oldest first",
		flags: func(flags *pflag.FlagSet) {
			scopeFlags(flags, &scope)
			flags.IntVar(&limit, "limit", 20, "show `N` events")
			flags.StringVar(&before, "before", "", "only events before the one with this `ID`")
		},
	}, func(_ context.Context, j journalRun) (string, error) {
		scope.Project = j.config.Project
		events, more, err := j.store.Timeline(scope, before, limit)
		if more {
			j.note("--before '%s' has earlier events.", events[0].ID())
		}
		if err == nil && len(events) == 0 {
			j.note("There is no such event in %s.", j.store.Dir())
		}
		return journal.List(events, ""), err
	})
}

func contextGetCommand() command {
	var raw bool
	return contextCommand(command{
		name: "get", usage: "SESSION#SEQ", least: 1, most: 1, summary: "print one event in full",
		flags: func(flags *pflag.FlagSet) { flags.BoolVar(&raw, "raw", false, "print only its text, without quoting") },
	}, func(_ context.Context, j journalRun) (string, error) {
		event, err := j.store.Get(j.operands[0])
		if raw {
			return event.Text, err
		}
		return event.Full(), err
	})
}

func contextReindexCommand() command {
	return contextCommand(command{name: "reindex", summary: "rebuild the search index from the journal's files"},
		func(ctx context.Context, j journalRun) (string, error) {
			events, err := j.store.Reindex(ctx)
			return fmt.Sprint("Events in the index: ", events), err
		})
}
