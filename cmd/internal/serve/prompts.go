package serve

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cmd/internal/preset"
)

type promptList struct {
	stamp
	Prompts []prompt `json:"prompts"`
}

// prompt describes a prompt, or one of its arguments.
type prompt struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Arguments   []prompt `json:"arguments,omitzero"`
}

type promptResult struct {
	stamp
	Description string          `json:"description"`
	Messages    []promptMessage `json:"messages"`
}

type promptMessage struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
}

// listPrompts offers each preset's instructions under its name.
func listPrompts() (prompts []prompt) {
	for _, p := range preset.All() {
		prompts = append(prompts, prompt{p.Name, describePreset(p), []prompt{{Name: "task", Description: "What to do in the browser"}}})
	}
	slices.SortFunc(prompts, func(a, b prompt) int { return strings.Compare(a.Name, b.Name) })
	return prompts
}

func describePreset(p preset.Preset) string {
	return "How to work with skiff --preset " + p.Name + ": " + p.Summary
}

func (s *server) getPrompt(r *request) *response {
	p, ok := preset.Named(r.Params.Name)
	if !ok {
		return r.fail(mcp.INVALID_PARAMS, "There is no prompt %.100q. prompts/list names them.", r.Params.Name)
	}
	var arguments struct {
		Task string `json:"task"`
	}
	if given := r.Params.Arguments; given != nil && json.Unmarshal(given, &arguments, sloppy) != nil {
		return r.fail(mcp.INVALID_PARAMS, "The task must be a string.")
	}
	text := p.Instructions(preset.Occasion{})
	if arguments.Task != "" {
		text += "\n\nTask:\n" + arguments.Task
	}
	return r.answer(promptResult{s.stamp(r), describePreset(p), []promptMessage{{"user", textContent(text)}}})
}
