package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/browser"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// The permissions that need more care than the others.
const (
	Geolocation   = "geolocation"
	clipboardRead = "clipboard-read"
)

// grantable leaves out what would reach the machine's real devices or data, such as its camera and its fonts.
var grantable = []string{
	Geolocation, "notifications", clipboardRead, "clipboard-write", "persistent-storage", "background-sync", "screen-wake-lock",
}

// Granted returns the permissions that pages in the tab's context have been given.
func (t *Tab) Granted() []string {
	if granted := t.context.granted.Load(); granted != nil {
		return slices.Clone(*granted)
	}
	return nil
}

// CheckGrant fails unless the caller may give pages these permissions.
func (t *Tab) CheckGrant(names []string) error {
	for _, name := range names {
		switch {
		case !slices.Contains(grantable, name):
			return fault.New(fault.InvalidArgument, "%.40q is no permission that skiff grants", name).
				Then("Use %s. None reaches the machine's camera, microphone or other devices.", strings.Join(grantable, ", "))
		case t.context.context.IsUsers():
			return fault.New(fault.Permission, "this is the user's browser, where only the user grants permissions").
				Then("Leave out permissions, and ask the user to answer the browser's prompt.")
		case name == clipboardRead:
			if err := t.checkClipboard(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Grant gives every page in the tab's context these permissions, which have passed CheckGrant, and takes back earlier ones.
func (t *Tab) Grant(ctx context.Context, names []string) error {
	all, was := t.context, t.Granted()
	all.granted.Store(&names)
	if slices.Contains(names, Geolocation) {
		for _, d := range all.driven() {
			d.Tab.Page.Emulation.HideRealPlace()
		}
	}
	for _, name := range grantable {
		wanted := slices.Contains(names, name)
		if wanted == slices.Contains(was, name) {
			continue
		}
		params := browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: name}, BrowserContextID: all.context.ID}
		if params.Setting = "prompt"; wanted {
			params.Setting = "granted"
		}
		if _, err := cdpx.Ask(ctx, t.browser.Session(), browser.SetPermission, params); err != nil {
			return err
		}
	}
	if !t.browser.Attended() {
		all.allowCopying() // which every page has without asking
	}
	return nil
}

// mayLocate reports whether pages may ask where they are. No tab then tells the machine's real place.
func (t *tabs) mayLocate() bool {
	granted := t.granted.Load()
	return granted != nil && slices.Contains(*granted, Geolocation)
}

// CheckTracing fails where a trace, which covers the whole browser, would show tabs that are not the caller's.
func (t *Tab) CheckTracing() error {
	if !t.context.confined() && !t.ScopesSiteData() {
		return nil
	}
	return fault.New(fault.Permission, "a trace can show what other tabs load, and this browser is shared with the user or other clients").
		Then("Leave out path.")
}
