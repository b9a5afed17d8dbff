package traffic

import (
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

const maxPatches = 100

// Patch replaces a piece of text in each response from one address. The rest stays as the server sent it.
type Patch struct {
	URL      string
	Type     network.ResourceType // what it must be loaded as, so that a stylesheet's patch cannot reach a script
	Old, New string
	Within   string // text that holds Old once, for a file that holds it more often
	Scripts  security.ScriptGate
	Missed   func(reason string) // learns of a response that went through unchanged
}

// PatchStatus is how a patch has fared.
type PatchStatus struct {
	URL     string `json:"url"`
	Applied int    `json:"applied"`
	Missed  int    `json:"missed,omitempty"`
}

type installedPatch struct {
	Patch
	status PatchStatus // guarded by Shaper.mu
}

// AddPatch puts a patch after the earlier ones, on whose result it works.
func (s *Shaper) AddPatch(patch Patch) error {
	patch.URL, _, _ = strings.Cut(patch.URL, "#")
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.patches) == maxPatches {
		return fault.New(fault.InvalidArgument, "there are already %d edits", maxPatches).Then("Call debugger_revert_edits first.")
	}
	s.patches = append(s.patches, &installedPatch{patch, PatchStatus{URL: patch.URL}})
	return nil
}

// RemovePatches takes out every patch, and returns how many there were.
func (s *Shaper) RemovePatches() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := len(s.patches)
	s.patches = nil
	return count
}

// Patches returns the patches, oldest first.
func (s *Shaper) Patches() (all []PatchStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.patches {
		all = append(all, p.status)
	}
	return all
}

// ResponsePatterns implements intercept.Rewriter.
func (s *Shaper) ResponsePatterns() (patterns []*fetch.RequestPattern) {
	literal := strings.NewReplacer(`\`, `\\`, "?", `\?`, "*", `\*`)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.patches {
		patterns = append(patterns, &fetch.RequestPattern{
			URLPattern: literal.Replace(p.URL) + "*", ResourceType: p.Type, RequestStage: fetch.RequestStageResponse,
		})
	}
	return patterns
}

// Rewrite implements intercept.Rewriter.
func (s *Shaper) Rewrite(session *wire.Session, r *intercept.Request) bool {
	s.mu.Lock()
	patches := slices.DeleteFunc(slices.Clone(s.patches), func(p *installedPatch) bool { return p.URL != r.Request.URL || p.Type != r.Type })
	s.mu.Unlock()
	if len(patches) == 0 || r.Failure != "" {
		return false
	}
	var body, obstacle string
	params := fetch.GetResponseBodyParams{RequestID: r.ID}
	if r.Status >= http.StatusMultipleChoices && r.Status < http.StatusBadRequest {
		obstacle = "the server now redirects it"
	} else if sent, err := cdp.Call(session.Context(), session, fetch.GetResponseBody, params); err != nil {
		obstacle = "its body could not be read"
	} else {
		body = string(sent.Body)
	}
	changed := false
	for _, p := range patches {
		reason := obstacle
		if reason == "" {
			body, reason = p.apply(body, r)
		}
		s.notePatched(p, reason)
		changed = changed || reason == ""
	}
	if changed {
		wire.Post(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: r.ID, ResponseCode: r.Status, ResponsePhrase: r.Phrase, Body: []byte(body),
			ResponseHeaders: slices.DeleteFunc(r.Headers, describesOldBody),
		})
	}
	return changed
}

func describesOldBody(h *fetch.HeaderEntry) bool {
	return strings.EqualFold(h.Name, "Content-Length") || strings.EqualFold(h.Name, "Content-Encoding")
}

// apply returns the patched body, or the same one and the reason.
func (p Patch) apply(body string, r *intercept.Request) (patched, reason string) {
	if p.Type != network.ResourceTypeStylesheet && !mayScript(p.Scripts, r) {
		return body, "scripts may not run on the origin that asked for it"
	}
	for _, newline := range []string{"\n", "\r\n"} { // the HTML parser turns the second into the first
		spell := strings.NewReplacer("\n", newline).Replace
		if old := spell(p.Old); strings.Count(body, old) == 1 {
			return strings.Replace(body, old, spell(p.New), 1), ""
		}
		if within := spell(p.Within); within != "" && strings.Count(body, within) == 1 {
			return strings.Replace(body, within, spell(strings.Replace(p.Within, p.Old, p.New, 1)), 1), ""
		}
	}
	return body, "what the server sent does not hold the old text exactly once"
}

func (s *Shaper) notePatched(p *installedPatch, reason string) {
	if reason != "" {
		p.Missed(reason)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if reason == "" {
		p.status.Applied++
	} else {
		p.status.Missed++
	}
}
