package flow

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/login"
	"github.com/skiff/skiff/tools/sessions"
)

// Contexts gives each flow a clean context of one browser.
type Contexts struct {
	Parts   call.Config
	Session string // replaces each flow's own
	// Lend takes secrets from the environment. A flow chooses where they go, so it is only for a run that the owner started.
	Lend bool

	mu      sync.Mutex
	checked map[string]func() (sessions.Saved, error)
}

// Open is a Runner's Open.
func (c *Contexts) Open(ctx context.Context, f *flowfile.Flow) (call.Caller, func(), error) {
	parts := c.Parts
	parts.Settings.Replay = true
	var err error
	if c.Lend {
		if parts.Settings.Secrets.Lent, err = lentSecrets(f); err != nil {
			return nil, nil, err
		}
	}
	var session sessions.Saved
	if name := cmp.Or(c.Session, f.Session); name != "" {
		if session, err = c.fresh(ctx, name); err != nil {
			return nil, nil, err
		}
	}
	tabs, err := parts.Browser.Isolated(ctx)
	if err != nil {
		return nil, nil, err
	}
	client := parts.Child(tabs)
	if session.Name != "" {
		if _, err := tabs.Import(ctx, session.State, func(*launch.Browser) bool { return false }); err != nil {
			client.Close()
			return nil, nil, err
		}
	}
	return client, client.Close, nil
}

// fresh returns a session unless it has expired. Each is checked once in a run.
func (c *Contexts) fresh(ctx context.Context, name string) (sessions.Saved, error) {
	c.mu.Lock()
	if c.checked == nil {
		c.checked = map[string]func() (sessions.Saved, error){}
	}
	if c.checked[name] == nil {
		c.checked[name] = sync.OnceValues(func() (sessions.Saved, error) { return c.check(ctx, name) })
	}
	check := c.checked[name]
	c.mu.Unlock()
	return check()
}

func (c *Contexts) check(ctx context.Context, name string) (sessions.Saved, error) {
	session, doubt, err := login.For(c.Parts).Working(ctx, name)
	if doubt != "" {
		c.Parts.Log.Warn("whether the session still works is not known", "session", name, "why", doubt)
	}
	return session, err
}

// lentSecrets returns the flow's secrets that variables give. They may be entered only on the origin under test.
func lentSecrets(f *flowfile.Flow) (lent []secrets.Secret, err error) {
	for _, key := range notebook.SecretKeys(f) {
		variable := SecretPrefix + key
		value := os.Getenv(variable)
		if value == "" {
			continue
		}
		if f.BaseURL == "" {
			return nil, fault.New(fault.InvalidArgument, "%s may be entered only at the flow's base, and it has none", variable).
				Then("Give the flow a baseUrl, or pass --base-url.")
		}
		secret, err := secrets.Lend(key, value, variable, f.BaseURL)
		if err != nil {
			return nil, err
		}
		lent = append(lent, secret)
	}
	return lent, nil
}
