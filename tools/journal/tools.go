package journal

import (
	"cmp"
	"context"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/tools/call"
)

// Toolset is the toolset with which a model reads and writes the journal.
const Toolset = "memory"

// Tools is a family of tools.
var Tools = call.NewFamily("Memory", memoryNew, memoryAdd, memoryCheckpoint, memoryPack, memorySearch, memoryTimeline, memoryGet)

func journalOf(env *call.Env) Store {
	return Store{Workspace: env.Policy.Workspace(), Warn: env.Warn}
}

type memoryNewArgs struct {
	Goal    string `json:"goal" arg:"required"`
	Project string `json:"project"`
	Agent   string `json:"agent" desc:"Your name"`
}

type memoryNewResult struct {
	Session string `json:"sessionId"`
}

var memoryNew = call.Tool[memoryNewArgs, memoryNewResult]{
	Name:     "memory.new",
	Summary:  "Start a journal session with a goal. Later notes go to it.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{Toolset},
	Example:  `{"goal":"Find a kettle under 30.00","project":"kitchen"}`,
	Run: func(_ context.Context, env *call.Env, a memoryNewArgs) (memoryNewResult, error) {
		w := writerOf(env)
		session, err := w.start(journalOf(env), a.Agent, a.Project, w.mask(env, a.Goal))
		return memoryNewResult{session}, err
	},
}

type sessionArg struct {
	Session string `json:"sessionId" desc:"Yours if omitted"`
}

type memoryAddArgs struct {
	Text string `json:"text" arg:"required"`
	Role string `json:"role" default:"assistant"`
	sessionArg
}

type noted struct {
	ID string `json:"id"`
}

var memoryAdd = call.Tool[memoryAddArgs, noted]{
	Name:     "memory.add",
	Summary:  "Note a finding or decision in the journal, which outlasts this chat.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{Toolset},
	Example:  `{"text":"The steel kettle costs 24.00"}`,
	Run: func(ctx context.Context, env *call.Env, a memoryAddArgs) (noted, error) {
		event, err := writerOf(env).write(ctx, env, a.Session, Event{Role: a.Role, Text: a.Text})
		return noted{event.ID()}, err
	},
}

type memoryCheckpointArgs struct {
	Summary string   `json:"summary" arg:"required"`
	Status  string   `json:"status" desc:"Such as in-progress, blocked or done"`
	Next    []string `json:"next" desc:"Next steps"`
	sessionArg
}

var memoryCheckpoint = call.Tool[memoryCheckpointArgs, noted]{
	Name:     "memory.checkpoint",
	Summary:  "Record where the work stands, with the open tabs, so that another chat can carry on.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{Toolset},
	Example:  `{"summary":"Two of three shops compared","next":["Check the third"]}`,
	Run: func(ctx context.Context, env *call.Env, a memoryCheckpointArgs) (noted, error) {
		event, err := writerOf(env).write(ctx, env, a.Session, Checkpoint(a.Summary, a.Status, a.Next))
		return noted{event.ID()}, err
	},
}

type memoryScope struct {
	Project string `json:"project"`
	Session string `json:"sessionId"`
}

func (m memoryScope) scope(env *call.Env, role string) Scope {
	return Scope{Project: cmp.Or(m.Project, writerOf(env).currentProject()), Session: m.Session, Role: role}
}

type memoryPackArgs struct {
	memoryScope
	MaxChars int `json:"maxChars" default:"4000" clamp:"1000,200000"`
}

type memoryPackResult struct {
	OtherProjects []string `json:"otherProjects,omitempty"` // if skiff had to choose one
}

var memoryPack = call.Tool[memoryPackArgs, memoryPackResult]{
	Name:     "memory.pack",
	Summary:  "Resume earlier work: a brief of its goal, last checkpoint, recent events and tabs.",
	Effect:   call.Reads,
	Toolsets: []string{Toolset},
	Example:  `{"project":"kitchen"}`,
	Run: func(_ context.Context, env *call.Env, a memoryPackArgs) (memoryPackResult, error) {
		const mostProjects = 20
		store, scope := journalOf(env), a.scope(env, "")
		pack, err := store.Pack(scope, min(a.MaxChars, env.Room()))
		env.Text(pack)
		if err != nil || scope != (Scope{}) {
			return memoryPackResult{}, err
		}
		store.Warn = nil // Pack has told of any file that is skipped
		projects, err := store.Projects()
		others := projects[min(len(projects), 1):min(len(projects), mostProjects)]
		return memoryPackResult{others}, err
	},
}

type memorySearchArgs struct {
	Query string `json:"query" arg:"required" desc:"Plain words in any language"`
	memoryScope
	Role     string `json:"role"`
	Semantic bool   `json:"semantic" desc:"Rerank by shared words"`
	Limit    int    `json:"limit" default:"10" clamp:"1,50"`
	Offset   int    `json:"offset" clamp:"0,1000000"`
}

type memorySearchResult struct {
	Project    string `json:"project,omitempty"`
	Count      int    `json:"count"`
	NextOffset int    `json:"nextOffset,omitempty"`
}

var memorySearch = call.Tool[memorySearchArgs, memorySearchResult]{
	Name:     "memory.search",
	Summary:  "Search the journal, best match first.",
	Effect:   call.Reads,
	Toolsets: []string{Toolset},
	Example:  `{"query":"kettle price"}`,
	Run: func(ctx context.Context, env *call.Env, a memorySearchArgs) (memorySearchResult, error) {
		scope := a.scope(env, a.Role)
		found, err := journalOf(env).Search(ctx, Query{Scope: scope, Text: a.Query, Offset: a.Offset, Limit: a.Limit, Semantic: a.Semantic})
		env.Text(List(found.Events, a.Query))
		result := memorySearchResult{Count: len(found.Events)}
		if a.memoryScope == (memoryScope{}) {
			result.Project = scope.Project // a bound that the call did not ask for
		}
		if found.More {
			result.NextOffset = a.Offset + len(found.Events)
		}
		if found.Partial {
			env.Warn("No event has all the words. These have some.")
		}
		return result, err
	},
}

type memoryTimelineArgs struct {
	memoryScope
	Role   string `json:"role"`
	Before string `json:"before" desc:"An event's id"`
	Limit  int    `json:"limit" default:"20" clamp:"1,50"`
}

type memoryTimelineResult struct {
	Count      int    `json:"count"`
	NextBefore string `json:"nextBefore,omitempty"`
}

var memoryTimeline = call.Tool[memoryTimelineArgs, memoryTimelineResult]{
	Name:     "memory.timeline",
	Summary:  "List the journal's latest events, oldest first.",
	Effect:   call.Reads,
	Toolsets: []string{Toolset},
	Example:  `{"project":"kitchen","limit":5}`,
	Run: func(_ context.Context, env *call.Env, a memoryTimelineArgs) (memoryTimelineResult, error) {
		events, more, err := journalOf(env).Timeline(a.scope(env, a.Role), a.Before, a.Limit)
		env.Text(List(events, ""))
		result := memoryTimelineResult{Count: len(events)}
		if more {
			result.NextBefore = events[0].ID()
		}
		return result, err
	},
}

type memoryGetArgs struct {
	ID       string `json:"id" arg:"required" desc:"SESSION#SEQ"`
	MaxChars int    `json:"maxChars" default:"8000" clamp:"100,2000000"`
	Offset   int    `json:"offset" clamp:"0,1000000000"`
}

type memoryGetResult struct {
	NextOffset int `json:"nextOffset,omitempty"`
}

var memoryGet = call.Tool[memoryGetArgs, memoryGetResult]{
	Name:     "memory.get",
	Summary:  "Read one event of the journal in full.",
	Effect:   call.Reads,
	Toolsets: []string{Toolset},
	Paged:    budget.TextBlock,
	Example:  `{"id":"260314-k3fqx2m7ab#4"}`,
	Run: func(_ context.Context, env *call.Env, a memoryGetArgs) (memoryGetResult, error) {
		event, err := journalOf(env).Get(a.ID)
		if err != nil {
			return memoryGetResult{}, err
		}
		text, next := budget.PageText(env.Mask(event.Full()), a.Offset, min(a.MaxChars, env.Room()))
		env.Text(text)
		return memoryGetResult{next}, nil
	},
}
