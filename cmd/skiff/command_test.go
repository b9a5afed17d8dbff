package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryCommandIsFoundByItsNameAndHasHelp(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range slices.Concat(commands(), toolCommands()) {
		if seen[c.name] || c.summary == "" {
			t.Errorf("%q is declared twice, or has no summary", c.name)
		}
		seen[c.name] = true
		found, rest, err := find(slices.Concat([]string{"-s", "work", "--headless"}, strings.Fields(c.name)))
		if err != nil || found.name != c.name || len(rest) != 3 {
			t.Errorf("%q gave %q, %q, %v", c.name, found.name, rest, err)
		}
		if !strings.Contains(c.help(), c.synopsis()) {
			t.Errorf("the help of %q lacks its synopsis", c.name)
		}
	}
}

func TestABuiltInCommandWinsOverAToolsShortName(t *testing.T) {
	for _, builtIn := range []string{"click", "click twice"} {
		if got := toolCommand([]command{{name: builtIn}}, everyTool().Lookup("browser_click")).name; got != "browser_click" {
			t.Errorf("beside %q, the tool is %q", builtIn, got)
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Setenv("SKIFF_HOME", t.TempDir())
	for line, want := range map[string]string{
		"got":                     "goto",
		"-s work --headless got":  "goto",
		"secre":                   "secret",
		"session re":              "reset",
		"help got":                "goto",
		"call browser_got":        "browser_goto",
		"call browser_goto ":      "",
		"click ax-1 --dou":        "--double",
		"click --button r":        "right",
		"click --button = r":      "right",
		"click --button=r":        "--button=right",
		"goto --headl":            "--headless",
		"completion z":            "zsh",
		"screenshot --path ":      "",
		"internal":                "",
		"no-such-command --headl": "",
	} {
		words := strings.Split(line, " ")
		var got []string
		for _, c := range complete(words[:len(words)-1], words[len(words)-1]) {
			got = append(got, c.word)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	t.Setenv("SKIFF_HOME", t.TempDir())
	pages, _ := filepath.Glob("../../docs/*.md") // the pattern is well formed
	manual := []string{skill}
	for _, path := range append(pages, "../../README.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, regexp.MustCompile("(?s)```(sh|yaml)\\s.*?```").FindAllString(string(page), -1)...)
	}
	word := regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	lines := regexp.MustCompile(`(?m)^ *(?:\./)?skiff ([^#|<>\n]+)`).FindAllStringSubmatch(strings.Join(manual, "\n"), -1)
	if len(lines) == 0 {
		t.Fatal("no command was found")
	}
	for _, line := range lines {
		found, rest, err := find(word.FindAllString(line[1], -1))
		if err == nil {
			_, _, err = found.parse(rest)
		}
		if err != nil {
			t.Errorf("%s: %v", line[0], err)
		}
	}
}
