package debugger

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/css"
	cdpdebugger "github.com/chromedp/cdproto/debugger"

	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// mostSources bounds what is remembered of a page that evaluates code without end.
const mostSources = 20_000

// sourceList holds the scripts and stylesheets that the browser has announced. Guarded by Debugger.mu.
type sourceList struct {
	all       []*Source
	named     int      // how many have been given an id
	ownHashes []string // of skiff's own scripts
}

func (l *sourceList) learnOwnScripts(scripts func() []string) {
	if l.ownHashes != nil {
		return
	}
	for _, script := range scripts() {
		sum := sha256.Sum256([]byte(script))
		l.ownHashes = append(l.ownHashes, hex.EncodeToString(sum[:]))
	}
}

// scriptOf returns the source that an event announces, or nil if it is skiff's or an extension's.
func (l *sourceList) scriptOf(e *cdpdebugger.EventScriptParsed) *Source {
	var world struct {
		Frame     cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	if jsonv2.Unmarshal(e.ExecutionContextAuxData, &world) != nil || !world.IsDefault || slices.Contains(l.ownHashes, e.Hash) {
		return nil
	}
	return &Source{
		Kind: Script, URL: e.URL, File: e.EmbedderName, Inline: e.StartLine > 0 || e.StartColumn > 0, Length: int(e.Length),
		Start: Position{int(e.StartLine) + 1, int(e.StartColumn) + 1}, end: Position{int(e.EndLine) + 1, int(e.EndColumn) + 1},
		frame: world.Frame, script: e.ScriptID, link: sourcemap.Link{Owner: e.URL, Target: e.SourceMapURL, Version: e.Hash},
	}
}

func (l *sourceList) scriptParsed(t *target, e *cdpdebugger.EventScriptParsed) {
	s := l.scriptOf(e)
	if s == nil {
		// V8 then steps through it, and does not stop for its exceptions.
		whole := cdpdebugger.SetBlackboxedRangesParams{ScriptID: e.ScriptID, Positions: []*cdpdebugger.ScriptPosition{{}}}
		wire.Post(t.session, cdpdebugger.SetBlackboxedRanges, whole)
		return
	}
	if t.scripts[e.ScriptID] != nil || e.ScriptLanguage == "WebAssembly" {
		return
	}
	s.target = t
	l.add(s)
	t.scripts[e.ScriptID] = s
}

func (l *sourceList) sheetAdded(t *target, e *css.EventStyleSheetAdded) {
	h := e.Header
	if h.Origin != "regular" || h.LoadingFailed {
		return
	}
	s := &Source{
		Kind: Stylesheet, URL: h.SourceURL, Inline: h.IsInline, Length: int(h.Length),
		Start: Position{int(h.StartLine) + 1, int(h.StartColumn) + 1}, end: Position{int(h.EndLine) + 1, int(h.EndColumn) + 1},
		target: t, frame: h.FrameID, sheet: h.StyleSheetID, header: h,
	}
	if !h.IsInline && !h.IsConstructed && !h.HasSourceURL {
		s.File = h.SourceURL
	}
	l.add(s)
}

func (l *sourceList) sheetRemoved(t *target, e *css.EventStyleSheetRemoved) {
	l.drop(func(s *Source) bool { return s.target == t && s.sheet == e.StyleSheetID })
}

func (l *sourceList) add(s *Source) {
	if len(l.all) >= mostSources {
		// Half go at once, so that this stays rare: those never shown, then the oldest.
		excess := mostSources / 2
		l.drop(func(old *Source) bool {
			drop := excess > 0 && old.id == ""
			if drop {
				excess--
			}
			return drop
		})
		l.drop(func(*Source) bool { excess--; return excess >= 0 })
	}
	if s.listed() {
		l.name(s)
	}
	l.all = append(l.all, s)
}

func (l *sourceList) name(s *Source) {
	if s.id == "" {
		l.named++
		s.id = "s" + strconv.Itoa(l.named)
	}
}

func (l *sourceList) drop(chosen func(*Source) bool) {
	l.all = slices.DeleteFunc(l.all, func(s *Source) bool {
		if !chosen(s) {
			return false
		}
		delete(s.target.scripts, s.script)
		return true
	})
}
