package flowfile

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func fixture(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestVersion1HoweverItWasSaved(t *testing.T) {
	clean := fixture(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\uFEFF" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide,
		"letter case": strings.NewReplacer("baseUrl", "baseURL", "click:", "Click:").Replace(clean),
		"markers":     "# a title\n---\n" + clean + "---\n", "unquoted": strings.ReplaceAll(clean, `"007"`, "007"),
	} {
		flow, err := Parse([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if again, err := Marshal(flow); string(again) != clean {
			t.Errorf("%s: %v\n%s", name, err, again)
		}
	}
}

func TestRefusalsNameTheirLine(t *testing.T) {
	const head = "version: 1\nsteps:\n"
	for text, want := range map[string]string{
		head + "  - scroll: page\n    dy: far":   "line 4: dy must be a whole number of pixels",
		head + "  - scroll: {text: a}\n    y: 0": "line 3: x and y give a position",
		"```yaml\n" + head:                       "line 1: not valid YAML: remove the Markdown fence",
		"version:\u00a01\nsteps: [back]":         "line 1: not valid YAML: a no-break space",
		"":                                       "line 1: the file is empty",
		"steps: [back]":                          "line 1: a flow needs the line",
		"colour: red\nversion: 3":                `line 2: the version is "3"`,
		"version: 1\nbaseUrl: shop":              "line 2: baseUrl",
		head + "- back\n- jump: high":            "line 4: the step has no action",
		head + "- click: Save":                   "line 3: a locator is written",
		head + "- click: {name: Save}":           "line 3: a locator needs exactly one",
		head + "- fill: {label: A}":              "line 3: fill needs value or secret",
		head + "- goto: /\n  click: {}":          "line 4: goto takes no",
		head + "- goto: /\n  goto: /b":           "line 4: goto is given twice",
		head + "- drag: page\n  dx: 5":           "line 3: drag needs an element",
		head + "- drag: {text: a}":               "line 3: drag needs to, or toX",
		head + "- drag: {text: a}\n  toX: 5":     "line 3: a point needs both",
		head + "- wait: page":                    "line 3: wait needs an element",
		head + "- assert: page":                  "line 3: assert needs",
		head + "- switch: 0":                     "line 3: switch needs its tab",
		head + "- sleep: soon":                   "line 3: sleep must be",
		head + "- goto: caf\xe9":                 "line 3: the text is not UTF-8",
		head + "- back\n\t- back":                "line 4: not valid YAML: indent with spaces",
		head + "- back\n---\na: b":               "line 4: a file holds one flow",

		head + "- hover: {text: a}\n  timeoutMs: -1":                                        "line 4: timeoutMs",
		head + "- &a {hover: &b {text: a, in: *b}}\n- *a":                                   "line 3: a flow takes no aliases",
		head + "- {select: {label: A}, values: &a [b]}\n- {upload: page, files: [*a,*a]}":   "line 4: a flow takes no aliases",
		head + "- hover: " + strings.Repeat("{text: a, in: ", 50) + strings.Repeat("}", 50): "line 3: locators nest",
		head + strings.Repeat("- back\n", MaxSteps+1):                                       "line 2003: a flow has at most",
		head + strings.Repeat("[", MaxBytes/2):                                              "not valid YAML",
		strings.Repeat("#", MaxBytes+1):                                                     "over 1 MiB",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Add([]byte("version: 1\nsteps: [{drag: page, x: 0, y: 1, through: [{x: 2, y: 3}], dx: 0}, {wait: page, state: settled}, {copy: a}]"))
	f.Add([]byte("version: 1\nsteps: [&a back, *a, {accept: , value: ~}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		flow, err := Parse(data)
		if err != nil {
			if refusal, ok := errors.AsType[*SyntaxError](err); !ok || refusal.Line < 1 {
				t.Fatalf("the refusal has no line: %v", err)
			}
			return
		}
		written, err := Marshal(flow)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := Parse(written) // Marshal has tried it
		for i := range flow.Steps {
			flow.Steps[i].Line = again.Steps[i].Line
		}
		if !reflect.DeepEqual(flow, again) {
			t.Fatalf("the flow changed on its way through\n%s", written)
		}
	})
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"page", "null", "~", "yes", "1e3", " a ", "a\n- goto: /x", "*a", "}, {", "a: #b", "\x00\u2028\uFEFF", "<<", "日本語?"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.ToValidUTF8(text, ""); text == "" || len(text) > MaxBytes/16 {
			return
		}
		written, err := Marshal(&Flow{Steps: []Step{{Action: Type, Target: &Locator{Text: text}, Value: &text}}})
		if err != nil {
			t.Fatal(err)
		}
		if flow, _ := Parse(written); flow.Steps[0].Target.Text != text || *flow.Steps[0].Value != text {
			t.Fatalf("%q became\n%s", text, written)
		}
	})
}
