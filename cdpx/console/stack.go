package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/sourcemap"
)

// framePrefix starts each frame in the text of V8's stacks.
const framePrefix = "    at "

// parseFrame reads a line such as "    at total (https://shop.example/app.js:1:20)".
func parseFrame(line string) (function string, site sourcemap.Site, ok bool) {
	place, ok := strings.CutPrefix(line, framePrefix)
	if name, within, named := strings.Cut(place, " ("); named {
		function, place = name, strings.TrimSuffix(within, ")")
	}
	place, site.Column = cutNumber(strings.TrimPrefix(place, "async "))
	site.URL, site.Line = cutNumber(place)
	return function, site, ok && site.Line > 0 && site.Column > 0
}

// cutNumber takes ":12" off the end of text. The number is 0 if there is none.
func cutNumber(text string) (string, int) {
	colon := strings.LastIndexByte(text, ':')
	number, _ := strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number
}

// withoutHooks drops from any stack in text the frames of skiff's own hooks, which have no address.
func withoutHooks(text string, isHook func(line, column int) bool) string {
	const noAddress = "<anonymous>"
	if !strings.Contains(text, noAddress) {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		_, site, ok := parseFrame(line)
		return ok && site.URL == noAddress && isHook(site.Line, site.Column)
	}), "\n")
}

// mapStack rewrites the frames in text that locate can map. A run of frames in one installed package becomes one line.
func mapStack(text string, locate func(sourcemap.Site) sourcemap.Position) string {
	const longestMinified = 3
	var lines []string
	library, run := "", 0
	for line := range strings.SplitSeq(text, "\n") {
		var at sourcemap.Position
		function, site, ok := parseFrame(line)
		if ok {
			at = locate(site)
		}
		if run++; at.Package() != library {
			library, run = at.Package(), 1
		}
		place := fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column)
		switch {
		case library != "" && run > 1:
			lines[len(lines)-1] = fmt.Sprintf("%s%d frames in %s", framePrefix, run, library)
		case !at.Mapped:
			lines = append(lines, line)
		case len(function[strings.LastIndexAny(function, " .")+1:]) <= longestMinified: // a minifier's name would only mislead
			lines = append(lines, framePrefix+place)
		default:
			lines = append(lines, framePrefix+function+" ("+place+")")
		}
	}
	return strings.Join(lines, "\n")
}
