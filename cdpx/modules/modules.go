// Package modules joins skiff's own ES modules into plain scripts. They share
// one scope, so imports can simply go and no build step is needed.
package modules

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// Script is some modules less their imports, export keywords and comment lines.
type Script struct {
	Source    string
	Functions []string // the names of the exported ones
}

// Join returns the modules that match pattern, each after those that it imports.
// It reads lines rather than match regular expressions, which would add 50 ms to the first page.
func Join(files fs.FS, pattern string) Script {
	j := joiner{files: files, visited: map[string]bool{}}
	return j.join(pattern)
}

// JoinBeside is Join for a world that already has the modules that match present.
func JoinBeside(files fs.FS, pattern, present string) Script {
	j := joiner{files: files, visited: map[string]bool{}}
	names, _ := fs.Glob(files, present)
	for _, name := range names {
		j.visited[name] = true
	}
	return j.join(pattern)
}

// Function returns a module that is one exported function, as Runtime.callFunctionOn takes it.
func Function(module string) string { return strings.Replace(module, "export ", "", 1) }

// Scoped wraps a script in a function, so that it leaves no global behind, and gives it the constant CHANNEL.
func Scoped(channel, body string) string {
	return "((CHANNEL) => {'use strict';\n" + body + "\n})(" + strconv.Quote(channel) + ")"
}

type joiner struct {
	files     fs.FS
	visited   map[string]bool
	source    strings.Builder
	functions []string
}

func (j *joiner) join(pattern string) Script {
	names, _ := fs.Glob(j.files, pattern) // fails only on a malformed pattern
	for _, name := range names {
		j.visit(name)
	}
	return Script{j.source.String(), j.functions}
}

func (j *joiner) visit(name string) {
	if j.visited[name] {
		return
	}
	j.visited[name] = true
	text, _ := fs.ReadFile(j.files, name) // tsc has checked that every import exists
	var own strings.Builder
	inComment := false
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		switch trimmed := strings.TrimLeft(line, " "); {
		case inComment, trimmed == "/**":
			inComment = trimmed != "*/"
		case trimmed == "", strings.HasPrefix(trimmed, "//"), isCommentLine(trimmed):
		case strings.HasPrefix(line, "import "):
			_, from, _ := strings.Cut(line, " from '")
			j.visit(path.Join(path.Dir(name), strings.TrimSuffix(from, "';")))
		default:
			own.WriteString(j.unexport(line))
			own.WriteByte('\n')
		}
	}
	j.source.WriteString(own.String())
}

func isCommentLine(line string) bool {
	return strings.HasPrefix(line, "/**") && strings.Index(line, "*/") == len(line)-len("*/")
}

func (j *joiner) unexport(line string) string {
	line, exported := strings.CutPrefix(line, "export ")
	if signature, isFunction := strings.CutPrefix(strings.TrimPrefix(line, "async "), "function "); exported && isFunction {
		name, _, _ := strings.Cut(signature, "(")
		j.functions = append(j.functions, strings.Clone(name)) // or it would keep its whole file in memory
	}
	return line
}
