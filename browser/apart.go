package browser

import (
	"slices"

	"github.com/skiff/skiff/cdpx/fault"
)

// Apart returns a client with a browser of its own on a temporary profile, under
// the same policy. It shares with c only what to mask, and the caller closes it.
func (c *Client) Apart(visible bool) (*Client, error) {
	launch := c.config.Launch
	launch.Headless, launch.UserDataDir, launch.Profile, launch.Manner = !visible, "", "", Manner{Stealth: true}
	launch.Args = slices.DeleteFunc(slices.Clone(launch.Args), opensDebugging)
	if visible && !hasDisplay() {
		return nil, fault.New(fault.Unsupported, "there is no display, so no window can be shown to the user").
			Then("Pass credKeys without headed. Or ask the user to start skiff on a desktop (with DISPLAY set), or to sign in there and copy the file from sessions/ in SKIFF_HOME.")
	}
	apart := NewClient(Config{Policy: c.config.Policy, Launch: launch, Logs: c.config.Logs})
	apart.typed = c.typed
	return apart, nil
}
