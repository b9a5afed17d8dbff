package call

import (
	"strings"

	"github.com/skiff/skiff/security"
)

// hintOnArrival returns what the tools on offer have to say of the active tab's site, if the last reply was from another.
func (e *Env) hintOnArrival(called *Spec, head envelope) string {
	if head.URL == nil || e.Settings.Replay {
		return ""
	}
	site, _, _ := security.SplitURL(*head.URL)
	if !e.client.moveTo(site) || !site.IsWeb() {
		return ""
	}
	var lines []string
	for _, spec := range e.client.config.Catalog.Listed() {
		if spec.advertise != nil && spec != called {
			lines = append(lines, spec.advertise(e.Policy, site))
		}
	}
	return strings.TrimSpace(strings.Join(lines, " "))
}

// moveTo reports whether site is new since the last time.
func (c *Client) moveTo(site security.Origin) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	was := c.site
	c.site = site
	return was != site
}
