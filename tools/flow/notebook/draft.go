package notebook

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// Draft is a notebook's steps as a flow that is fit to be written.
type Draft struct {
	flowfile.Flow
	Gaps []string // what was done and the flow lacks
}

// Draft returns the flow so far. mask replaces the value of each bound secret with <secret:KEY>, and hides the typed ones.
func (n *Notebook) Draft(name string, mask func(string) string) Draft {
	n.mu.Lock()
	defer n.mu.Unlock()
	draft := Draft{Flow: flowfile.Flow{Name: name, Session: n.session}}
	kept := make([]int, len(n.steps)+1) // how many of the first i steps are in the flow
	for i, step := range n.steps {
		if step, ok := n.withoutSecrets(step, mask); ok {
			draft.add(step)
		} else {
			draft.Gaps = append(draft.Gaps, fmt.Sprintf("after step %d: %s, since it holds a credential", kept[i], step.Action))
		}
		kept[i+1] = len(draft.Steps)
	}
	for _, g := range n.gaps {
		told := fmt.Sprintf("after step %d: %s", kept[g.after], g.what)
		if g.times > 1 {
			told += fmt.Sprintf(" (%d times from there on)", g.times)
		}
		draft.Gaps = append(draft.Gaps, told)
	}
	return draft
}

// add makes the origin of the first address the base, and addresses there relative.
func (d *Draft) add(step flowfile.Step) {
	if origin, rest, _ := security.SplitURL(step.URL); origin.IsWeb() {
		if step.Action != flowfile.Assert {
			d.BaseURL = cmp.Or(d.BaseURL, origin.String())
		}
		if origin.String() == d.BaseURL {
			step.URL = "/" + strings.TrimPrefix(rest, "/")
		}
	}
	d.Steps = append(d.Steps, step)
}

// withoutSecrets swaps a value that is a secret for its key. It fails for a step that holds one anywhere else.
func (n *notes) withoutSecrets(step flowfile.Step, mask func(string) string) (flowfile.Step, bool) {
	keyOf := func(text string) string {
		key, opens := strings.CutPrefix(mask(text), "<secret:")
		if key, closes := strings.CutSuffix(key, ">"); opens && closes && mask(text) != text && !strings.Contains(key, ">") {
			return key
		}
		return n.passwords[maphash.String(n.seed, text)]
	}
	texts := slices.Concat(step.Values, step.Files, []string{step.URL, step.Text, step.Target.String(), step.To.String()})
	if step.Value != nil {
		entered := step.Target != nil && (step.Action == flowfile.Fill || step.Action == flowfile.Type)
		if key := keyOf(*step.Value); key != "" && entered {
			step.Value, step.Secret = nil, key
		} else {
			texts = append(texts, *step.Value)
		}
	}
	return step, security.Login(step.URL) == "" && security.MaskFields(step.URL) == step.URL &&
		!slices.ContainsFunc(texts, func(text string) bool { return mask(text) != text || keyOf(text) != "" })
}

// SecretKeys returns the keys of the secrets that a flow enters, each once.
func SecretKeys(flow *flowfile.Flow) (keys []string) {
	for _, step := range flow.Steps {
		if step.Secret != "" && !slices.Contains(keys, step.Secret) {
			keys = append(keys, step.Secret)
		}
	}
	return keys
}
