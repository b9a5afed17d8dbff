package sourcemap

import (
	"fmt"
	"testing"
)

func mapOf(source, mappings string) []byte {
	return fmt.Appendf(nil, `{"version":3,"sources":[%q],"mappings":%q}`, source, mappings)
}

func TestSourcesAreNamedAsInTheProject(t *testing.T) {
	for _, c := range []struct{ address, source, want, library string }{
		{"http://h/assets/a.js.map", "../../src/App.jsx", "src/App.jsx", ""},
		{"http://h/src/App.jsx?t=1", "App.jsx", "src/App.jsx", ""},
		{"http://h/main.js.map", "webpack://shop/./src/cart.js", "src/cart.js", ""},
		{"http://h/main.js.map", "file:///home/me/shop/cart.ts", "/home/me/shop/cart.ts", ""},
		{"http://h/node_modules/.vite/deps/r.js.map", "../../react/index.js", "node_modules/react/index.js", "react"},
		{"http://h/a.map", "../node_modules/.pnpm/x/node_modules/@vue/shared/a.js", "node_modules/.pnpm/x/node_modules/@vue/shared/a.js", "@vue/shared"},
	} {
		m, err := Parse(c.address, mapOf(c.source, "AAAA"))
		if err != nil {
			t.Fatal(err)
		}
		if at, _ := m.Original(1, 1); at.File != c.want || at.Package() != c.library {
			t.Errorf("%s is named %q in %q, not %q in %q", c.source, at.File, at.Package(), c.want, c.library)
		}
	}
}

func TestCodeWithoutAMappingIsNotTakenForItsNeighbour(t *testing.T) {
	m, err := Parse("", mapOf("src/a.js", "AAAA,IACA;;IACA"))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[[2]int]int{{1, 1}: 1, {1, 4}: 1, {1, 5}: 2, {1, 99}: 2, {2, 1}: 0, {3, 4}: 0, {3, 5}: 3, {4, 1}: 0} {
		if got, _ := m.Original(at[0], at[1]); got.Line != want {
			t.Errorf("%v maps to line %d, not %d", at, got.Line, want)
		}
	}
}

// A page writes its own maps, and the library panics on some.
func FuzzNoMapBreaksTheReader(f *testing.F) {
	f.Add(mapOf("a.js", "AAAA,CCAA;ADDA"))
	f.Add([]byte(`{"version":3,"sections":[{"offset":{"line":0,"column":0}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse("", data)
		if err != nil {
			return
		}
		for at, original := range m.Pieces("one line\nand another") {
			if again, ok := m.Original(at.Line, at.Column); !ok || again != original || original.Line < 1 {
				t.Errorf("%v is %v among the pieces, and %v by itself", at, original, again)
			}
		}
	})
}
