package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/agent"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/journal"
)

const (
	projectInstructions = "This work has a journal that outlasts the chat. Note findings with memory_add, " +
		"and call memory_checkpoint at each milestone and before you stop."
	// longestSummary is how much of an answer its checkpoint repeats.
	longestSummary = 1000
)

// project is a run of skiff agent that carries on from a project's journal.
type project struct {
	journalRun
	session string
	before  journal.Event // the last checkpoint when the run began
}

// runInProject is agent.Run with a session of the journal, and the pack of those before.
func runInProject(ctx context.Context, in invocation, request agent.Request) (agent.Result, error) {
	j, err := openJournal(in)
	if err = cmp.Or(err, agent.Check(request.Client)); err != nil {
		return agent.Result{}, err
	}
	p := &project{journalRun: j, session: in.config.JournalSession}
	if err := p.begin(ctx, &request); err != nil {
		return agent.Result{}, err
	}
	result, err := agent.Run(ctx, request)
	if request.Task != "" {
		err = errors.Join(err, p.end(context.WithoutCancel(ctx), result, err))
	}
	return result, err
}

func (p *project) scope() journal.Scope { return journal.Scope{Project: p.config.Project} }

func (p *project) begin(ctx context.Context, request *agent.Request) error {
	if !p.config.ReadOnly {
		request.Context = append(request.Context, projectInstructions)
	}
	state, err := p.store.State(p.scope())
	if err == nil {
		var pack string
		pack, err = p.store.Pack(p.scope(), journal.DefaultBudget)
		request.Context = append(request.Context, pack)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	p.before = state.Checkpoint

	task, goal := p.fit(request.Task), ""
	if state.Goal.Text == "" { // later tasks are steps towards the first
		goal = task
	}
	if p.session == "" {
		if p.session, err = p.store.Start(request.Client, p.config.Project, goal); err != nil {
			return err
		}
	}
	toolsets := cmp.Or(strings.Join(p.config.Toolsets, ","), call.DefaultSet)
	request.Settings = append(request.Settings, "--journal-session="+p.session, "--tools="+toolsets+","+journal.Toolset)
	if task != "" {
		_, err = p.write(ctx, p.session, journal.Event{Role: "user", Text: task})
	}
	return err
}

// fit masks text, and cuts it to what an event holds. The run's log has all of it.
func (p *project) fit(text string) string {
	const mark = "..."
	page, rest := budget.PageText(p.mask(text), 0, journal.MaxText-len(mark))
	if rest > 0 {
		return page + mark
	}
	return page
}

// end logs a one-shot's answer and a checkpoint. An exit status of 0 does not show that the work
// is done, so a checkpoint that the model wrote stands, and earlier next steps are carried on.
func (p *project) end(ctx context.Context, result agent.Result, failure error) error {
	answer := p.fit(result.Answer)
	if answer != "" {
		if _, err := p.write(ctx, p.session, journal.Event{Role: "assistant", Text: answer}); err != nil {
			return err
		}
	}
	state, err := p.store.State(p.scope())
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	last := state.Checkpoint
	summary, status := cmp.Or(answer, "The client gave no answer."), "answered"
	switch {
	case failure != nil:
		summary, status = p.mask(fmt.Sprintf("The run failed: %v. %s", failure, answer)), "failed"
	case result.Status != 0:
		summary, status = fmt.Sprintf("The client ended with status %d. %s", result.Status, answer), "failed"
	case last.Session == p.session && last.ID() != p.before.ID():
		return nil
	}
	_, err = p.write(ctx, p.session, journal.Checkpoint(budget.Label(strings.TrimSpace(summary), longestSummary), status, last.Next))
	return err
}
