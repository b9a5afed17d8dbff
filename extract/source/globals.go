package source

import (
	"maps"
	"strings"
)

// ownGlobals are those of every window that are also likely ids. An element cannot be reached by them.
const ownGlobals = "console document event frames history location name navigation navigator origin performance screen status top"

// globalsIn returns the globals that a script asks for, any of which may be an element's id.
// It goes by the text, since nothing shows that a script has asked for one that is not there.
func globalsIn(script string) map[string]bool {
	endsName := func(r rune) bool { return !isInName(r) }
	endsParameters := func(r rune) bool { return r == ')' }
	globals := namesAfter(script, endsName, "typeof ")
	declared := namesAfter(script, endsParameters, "function(", "function (")
	maps.Copy(declared, namesAfter(script, endsName, "var ", "let ", "const "))
	maps.DeleteFunc(globals, func(name string, _ bool) bool { return declared[name] })
	maps.Copy(globals, namesAfter(script, endsName, "window.", "globalThis.", `window["`, "window['"))
	for name := range strings.FieldsSeq(ownGlobals) {
		delete(globals, name)
	}
	return globals
}

// namesAfter returns the names between each of the leads and the end that follows it.
func namesAfter(script string, isEnd func(rune) bool, leads ...string) map[string]bool {
	names := map[string]bool{}
	for _, lead := range leads {
		for _, rest, found := strings.Cut(script, lead); found; _, rest, found = strings.Cut(rest, lead) {
			after := strings.TrimLeftFunc(rest, func(r rune) bool { return !isEnd(r) })
			for name := range strings.FieldsFuncSeq(rest[:len(rest)-len(after)], func(r rune) bool { return !isInName(r) }) {
				names[strings.Clone(name)] = true
			}
			rest = after
		}
	}
	return names
}

func isInName(r rune) bool {
	return r == '-' || r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
