package modules

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestJoin(t *testing.T) {
	got := Join(fstest.MapFS{
		"js/a.js": {Data: []byte("// About a.\r\nimport { b } from './b.js';\r\n\r\n/**\r\n * export function no()\r\n */\r\nexport async function a() {\r\n  /** @type {X} */ (b()).go();\r\n}\r\n")},
		"js/b.js": {Data: []byte("import { a } from './a.js';\n/** One line. */\nexport const ONE = 1;\nexport function b() {}\nfunction own() {}")},
		"js/c.js": {Data: []byte("unused();")},
	}, "js/a.js")
	want := "const ONE = 1;\nfunction b() {}\nfunction own() {}\nasync function a() {\n  /** @type {X} */ (b()).go();\n}\n"
	if got.Source != want || !slices.Equal(got.Functions, []string{"b", "a"}) {
		t.Errorf("got %q with %q", got.Source, got.Functions)
	}
}
