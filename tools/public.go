package tools

import (
	"strings"

	"github.com/skiff/skiff/tools/call"
)

// publicTools run no code, and touch no file, launch option, cookie or credential.
// A tool stays off a public connector until it is named here.
const publicTools = `
	browser.goto browser.back browser.forward browser.reload web.fetch
	browser.take_snapshot browser.snapshot browser.screenshot browser.resize
	browser.list browser.visual_snapshot browser.query_dom browser.list_frames
	browser.extract_text browser.extract_html browser.extract
	browser.click browser.hover browser.drag browser.click_at browser.click_at_page
	browser.fill browser.type browser.press browser.select_option browser.fill_form browser.form_audit
	browser.scroll_by browser.scroll_to browser.scroll_to_uid browser.scroll_container
	browser.get_scroll_state browser.get_container_scroll_state browser.get_scrollables
	forms.google_audit forms.google_set_text forms.google_set_dropdown
	forms.google_set_checkbox forms.google_set_radio forms.google_set_grid
	jobs.extract_indeed jobs.indeed_next_page search.google search.extract_google
	browser.wait_for browser.wait browser.wait_for_popup browser.expect_event
	browser.handle_dialog browser.list_dialogs browser.auth_check browser.challenge_check
	browser.new_page browser.list_pages browser.select_page browser.close_page browser.close
	browser.list_console_messages browser.list_network_requests
	browser.set_capture_profile browser.get_capture_profile`

// Public returns what a public connector offers.
func Public() *call.Public {
	return &call.Public{
		Tools: strings.Fields(publicTools),
		// A stored secret, a saved sign-in, a tab that keeps another caller's cookies, a flow's locators, and browsers that are not the caller's.
		// Then what only a batch asks for, since the way around the browser is also around its guard on addresses.
		Withheld: []string{
			"secret", "session", "reuseTab", "locator", "toLocator", "browser.close:profile", "browser.close:terminateChrome",
			"web.fetch:tabs", "web.fetch:render", "web.fetch:links", "web.fetch:since", "web.fetch:run",
		},
		Summaries: map[string]string{
			"browser.screenshot": "See the viewport or an element. labels draws uids.",
			"browser.close":      "Close your tabs, and forget their cookies.",
		},
	}
}
