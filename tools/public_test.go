package tools

import (
	"os"
	"strings"
	"testing"

	"github.com/skiff/skiff/tools/call"
)

// A new tool or argument fails this test until someone has judged it fit for a public connector.
func TestPublicToolsArePinned(t *testing.T) {
	catalog, err := Catalog(call.Selection{Toolsets: []string{call.AllSet}, Public: Public()})
	if err != nil {
		t.Fatal(err)
	}
	if listed, named := len(catalog.Listed()), len(Public().Tools); listed != named {
		t.Errorf("%d tools are named, but %d are listed", named, listed)
	}
	var got strings.Builder
	for _, spec := range catalog.Listed() {
		got.WriteString(strings.Join(append([]string{spec.PlainName()}, accepted("", spec.Params())...), " ") + "\n")
	}
	want, err := os.ReadFile("testdata/public.txt")
	if got.String() != string(want) {
		t.Errorf("testdata/public.txt (%v) differs. If all of this is safe to offer, it should read:\n%s", err, &got)
	}
}

func accepted(prefix string, params []call.Param) (names []string) {
	for _, param := range params {
		if param.Withheld {
			continue
		}
		inner := param.Type.Params
		if param.Type.Item != nil {
			inner = param.Type.Item.Params
		}
		names = append(append(names, prefix+param.Name), accepted(prefix+param.Name+".", inner)...)
	}
	return names
}
