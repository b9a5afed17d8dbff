package tools

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/tools/call"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

const referencePath = "../docs/tools.md"

const referenceIntro = `# Tools

<!-- Generated from the declarations in tools/ by "go generate ./tools". Do not edit. -->

Calls may spell a name with a dot, as in ~browser.goto~. Arguments are read leniently: ~"3"~ for 3,
one string for a list, a number for a string. A number outside its range is pulled into it.
Every tool that works on a tab accepts ~pageId~.

An unknown argument fails a call that changes something or names a file to write, and nothing is done.
On a call that only reads, it gets a warning. The tools and arguments of
[Playwright MCP](scripts.md#playwright-mcps-tools) are accepted too, unlisted.

A call's arguments may take 32 MiB, hold 250,000 names and values, and nest 100 deep.

A reply opens with a JSON block: ~ok~, ~requestId~, ~timestamp~, the active tab's ~pageId~, ~url~,
~title~, ~domVersion~ and ~activeFrameId~, then the tool's fields. A field that clashes with one of
these gets a prefix, as in ~payloadUrl~. An outline or a list of changes follows as plain text.
A failure has ~ok:false~ and ~error:{code, message, next}~. A reply with ~nextOffset~ goes on
when the same call is made with that ~offset~.
`

func TestReferenceIsCurrent(t *testing.T) {
	want := reference()
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/tools.md is stale (%v): run go generate ./tools", err)
	}
}

func reference() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceIntro, "~", "`"))
	for _, family := range families() {
		fmt.Fprintf(&page, "\n## %s\n", family.Title)
		for _, tool := range family.Tools {
			describeTool(&page, tool.Spec())
		}
	}
	return page.String()
}

func describeTool(page *strings.Builder, spec *call.Spec) {
	effect := map[call.Effect]string{
		call.Reads: "Only reads", call.Steers: "Changes what skiff looks at",
		call.ChangesPage: "Changes the page", call.ChangesFiles: "Writes files",
	}[spec.Effect]
	fmt.Fprintf(page, "\n### %s\n\n%s\n\n%s. Toolsets: %s.", spec.PlainName(), spec.Summary, effect, strings.Join(spec.Toolsets, ", "))
	if len(spec.Aliases) > 0 {
		fmt.Fprintf(page, " Also called as %s.", strings.ReplaceAll(codeList(spec.Aliases), ".", "_"))
	}
	fmt.Fprintf(page, " Example: `%s`\n", spec.Example)
	if rows := paramRows(spec.Params(), ""); len(rows) > 0 {
		fmt.Fprintf(page, "\n| Argument | Type | Notes |\n|---|---|---|\n%s", strings.Join(rows, ""))
	}
}

func paramRows(params []call.Param, prefix string) []string {
	var rows []string
	for _, param := range params {
		if param.Hidden {
			continue
		}
		kind, inner, path := string(param.Type.Kind), param.Type, prefix+param.Name
		if item := param.Type.Item; item != nil {
			kind, inner, path = "list of "+string(item.Kind), *item, path+"[]"
		}
		rows = append(rows, fmt.Sprintf("| `%s%s` | %s | %s |\n", prefix, param.Name, kind, paramNotes(param)))
		rows = slices.Concat(rows, paramRows(inner.Params, path+"."))
	}
	return rows
}

func paramNotes(param call.Param) string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, strings.TrimSuffix(text, ".")+".")
		}
	}
	note(param.Required, "Required")
	note(param.Description != "", strings.ReplaceAll(param.Description, "|", `\|`))
	note(len(param.Enum) > 0, "One of "+codeList(param.Enum))
	if param.Clamp != nil {
		note(true, fmt.Sprintf("From %.0f to %.0f", param.Clamp.Min, param.Clamp.Max))
	}
	note(param.Default != "", "Default `"+param.Default+"`")
	note(len(param.Aliases) > 0, "Also "+codeList(param.Aliases))
	return strings.Join(notes, " ")
}

func codeList(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }
