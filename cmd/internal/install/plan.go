package install

import (
	_ "embed"
	"io"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/install/jsonc"
)

// steeringNote is one of Claude Code's rules, which it reads in every project.
//
//go:embed note.md
var steeringNote string

// GeminiPolicy keeps Gemini CLI from hiding web_fetch in a task. It approves nothing.
//
//go:embed gemini.toml
var GeminiPolicy string

// deniedBySkiff ends the note if the deny rule was not there before, and so is skiff's to remove.
const deniedBySkiff = "\n<!-- skiff added WebFetch to permissions.deny, and skiff uninstall claude-code removes it. -->\n"

// A Plan is the changes to make, in order. Making one writes nothing.
type Plan []change

type change interface {
	diff() string
	apply(report io.Writer) error
}

// Install plans an entry that runs command, or a copy of its program if that will not last.
// With webFetch, Claude Code reads pages through skiff alone.
func (c Client) Install(m Machine, command []string, webFetch bool) (Plan, error) {
	if !fleeting(command[0]) {
		return c.configure(m, command, webFetch)
	}
	kept := programCopy{from: command[0], to: m.keptProgram(command[0])}
	plan, err := c.configure(m, append([]string{kept.to}, command[1:]...), webFetch)
	if err != nil || kept.current() {
		return plan, err
	}
	return append(Plan{kept}, plan...), nil
}

func (c Client) configure(m Machine, command []string, webFetch bool) (Plan, error) {
	if webFetch && c.Name != claudeCode {
		return nil, fault.New(fault.InvalidArgument, "--web-fetch is only for %s", claudeCode).Then("Leave it out.")
	}
	servers, err := edited(c.file(m), func(text string) (string, error) {
		text, err := c.format.add(text, command)
		if err != nil {
			return "", err
		}
		return c.passDesktop(m, text)
	})
	if err != nil {
		return nil, err
	}
	if c.Name == gemini {
		policy, err := edited(m.geminiPolicy(), func(string) (string, error) { return GeminiPolicy, nil })
		if err != nil {
			return nil, err
		}
		return changed(servers, policy), nil
	}
	if !webFetch {
		return changed(servers), nil
	}
	settings, err := edited(m.claudeSettings(), denyWebFetch)
	if err != nil {
		return nil, err
	}
	note, err := edited(m.claudeNote(), func(old string) (string, error) {
		if settings.after != settings.before || strings.Contains(old, strings.TrimSpace(deniedBySkiff)) {
			return steeringNote + deniedBySkiff, nil
		}
		return steeringNote, nil
	})
	if err != nil {
		return nil, err
	}
	return changed(servers, note, settings), nil // the note first: it is the record of the rule
}

// Uninstall plans the removal of all that Install added.
func (c Client) Uninstall(m Machine) (Plan, error) {
	servers, err := reverted(c.file(m), func(text string) (string, error) { return c.format.add(text, []string{serverName}) }, c.format.remove)
	if err != nil {
		return nil, err
	}
	if c.Name == gemini {
		policy, err := discarded(m.geminiPolicy())
		if err != nil {
			return nil, err
		}
		return changed(policy, servers), nil
	}
	if c.Name != claudeCode {
		return changed(servers), nil
	}
	note, err := discarded(m.claudeNote())
	if err != nil {
		return nil, err
	}
	if !strings.Contains(note.before, strings.TrimSpace(deniedBySkiff)) {
		return changed(note, servers), nil
	}
	settings, err := reverted(m.claudeSettings(), denyWebFetch, allowWebFetch)
	if err != nil {
		return nil, err
	}
	return changed(settings, note, servers), nil
}

func (m Machine) claudeSettings() string {
	return m.under("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
}

func (m Machine) claudeNote() string {
	return m.under("CLAUDE_CONFIG_DIR", ".claude", "rules/skiff-web-fetch.md")
}

func (m Machine) geminiPolicy() string {
	return m.under("GEMINI_CLI_HOME", "", ".gemini/policies/skiff.toml")
}

func denyWebFetch(text string) (string, error) {
	return jsonc.Include(text, "WebFetch", "permissions", "deny")
}

func allowWebFetch(text string) (string, error) {
	return jsonc.Exclude(text, "WebFetch", "permissions", "deny")
}

// discarded is edited for a file of skiff's own that is to be deleted.
func discarded(path string) (*file, error) {
	f, err := edited(path, func(string) (string, error) { return "", nil })
	if err == nil {
		f.discard = true
	}
	return f, err
}

// reverted is edited for an edit that undoes another. Only the backup can tell
// whether an object that is left empty was there before, so the backup's text
// is taken if nothing else has changed since.
func reverted(path string, do, undo edit) (*file, error) {
	f, err := edited(path, undo)
	if err != nil || f.after == f.before {
		return f, err
	}
	backup, err := edited(f.backup(), undo)
	if err == nil && backup.exists && backup.after == backup.before {
		if redone, err := do(backup.before); err == nil {
			if undone, err := undo(redone); err == nil && undone == f.after {
				f.after = backup.before
			}
		}
	}
	return f, nil
}

func changed(files ...*file) Plan {
	var plan Plan
	for _, f := range files {
		if f.after != f.before {
			plan = append(plan, f)
		}
	}
	return plan
}

// Diff returns the changes, those to text as a unified diff.
func (p Plan) Diff() string {
	var out strings.Builder
	for _, c := range p {
		out.WriteString(c.diff())
	}
	return out.String()
}

// Apply makes the changes, and reports each.
func (p Plan) Apply(report io.Writer) error {
	for _, c := range p {
		if err := c.apply(report); err != nil {
			return err
		}
	}
	return nil
}
