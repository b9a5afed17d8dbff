package install

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skiff/skiff/cmd/internal/install/jsonc"
)

type writer struct{ *rand.Rand }

func (w writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w writer) gap() string {
	return w.pick("", "", " ", "\n", "\n  ", "\n\t", " // a, {\n", "/* b\n } */", " /**/ ", "\n\n")
}

func (w writer) object(members ...string) string {
	members = append(members, `"é":"/* \" */"`, `"list":[1,{"skiff":2}]`, `"n":1e3`)[:len(members)+w.IntN(4)]
	w.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for i := range members {
		members[i] = w.gap() + members[i] + w.gap()
	}
	if len(members) > 0 && w.IntN(3) == 0 {
		members = append(members, "") // a trailing comma
	}
	return "{" + strings.Join(members, ",") + w.gap() + "}"
}

// file writes a configuration in the client's format, with or without other servers.
func (w writer) file(f format) (text string) {
	if json, ok := f.(jsonFormat); !ok {
		text = w.pick("", "# top\n", "note = '''\n[mcp_servers.skiff]\n'''\n") + w.pick("", "[mcp_servers]\n", "mcp_servers.a.command = 'a'\n") +
			w.pick("", "\n[mcp_servers.skiffle] # b\n  args = [\n'b', # c\n]\n") + w.pick("", "[tui]\nx = 1", "\n\n", "# end")
	} else if w.IntN(3) == 0 {
		text = w.gap() + w.pick("", w.object()) + w.pick("", "\n", "// end")
	} else {
		text = w.gap() + w.object(fmt.Sprintf("%q:%s%s", json.servers, w.gap(), w.object())) + w.gap()
	}
	return strings.ReplaceAll(text, "\n", w.pick("\n", "\r\n"))
}

// keeps reports whether whole has every byte of part, in order.
func keeps(whole, part string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func commandIn(f format, text string) (command []any) {
	json, ok := f.(jsonFormat)
	_, entry, _ := readTOML(text)
	if ok {
		found, _ := jsonc.Get(text, json.servers, serverName)
		entry, _ = found.(map[string]any)
	}
	if joined, ok := entry["command"].([]any); ok || entry == nil {
		return joined
	}
	args, _ := entry["args"].([]any)
	return append([]any{entry["command"]}, args...)
}

// checkRoundTrip holds a text that has no entry to the rules of adding and removing one.
func checkRoundTrip(t *testing.T, f format, text, added, argument string) {
	t.Helper()
	if !keeps(added, text) || !reflect.DeepEqual(commandIn(f, added), []any{`C:\a b\skiff`, argument}) {
		t.Fatalf("%q became %q", text, added)
	}
	if again, err := f.add(added, []string{`C:\a b\skiff`, argument}); err != nil || again != added {
		t.Fatalf("a repeat made %q of %q: %v", again, added, err)
	}
	removed, err := f.remove(added)
	if again, invalid := f.remove(removed); err != nil || invalid != nil || again != removed || !keeps(removed, text) || commandIn(f, removed) != nil {
		t.Fatalf("%q came back as %q: %v, %v", text, removed, err, invalid)
	}
}

func TestAddingAndRemovingKeepsTheRest(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(1, 2))}
	for _, client := range Clients() {
		for range 200 {
			text, argument := w.file(client.format), w.pick("--x", `"'\`, "a\n[b]", "*/ <é>")
			added, err := client.format.add(text, []string{`C:\a b\skiff`, argument})
			check(t, err)
			checkRoundTrip(t, client.format, text, added, argument)
			if strings.Contains(text, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Fatalf("%q got mixed line ends: %q", text, added)
			}
		}
	}
}

func TestUninstallGivesBackTheVeryBytes(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(3, 4))}
	for _, client := range Clients() {
		d := newDesk(t, client.Name)
		for range 6 {
			text := w.pick("", "\uFEFF") + w.file(client.format)
			d.put(d.path, text)
			d.install(false, "--headless")
			d.uninstall()
			d.holds(d.path, text)
		}
	}
}

func TestUninstallKeepsALaterChange(t *testing.T) {
	d := newDesk(t, "codex")
	d.put(d.path, "a = 1\n")
	d.install(false)
	text, _, _ := read(d.path)
	d.put(d.path, "# later\n"+text)
	d.uninstall()
	d.holds(d.path, "# later\na = 1\n")
}

func FuzzEdit(f *testing.F) {
	f.Add(`{"mcpServers": { /* a */ "b": {}, }}`, "--x")
	f.Add("[mcp_servers.b]\ncommand = 'c'", "'")
	f.Fuzz(func(t *testing.T, text, argument string) {
		for _, format := range []format{jsonFormat{servers: "mcpServers"}, tomlFormat{}} {
			added, err := format.add(text, []string{`C:\a b\skiff`, argument})
			if without, _ := format.remove(text); err == nil && without == text && utf8.ValidString(argument) {
				checkRoundTrip(t, format, text, added, argument)
			}
		}
	})
}
