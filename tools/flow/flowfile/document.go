package flowfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/skiff/skiff/security/plaintext"
)

const replacement = string(utf8.RuneError)

// notAComment fits what YAML takes for a comment, but reads like the rest of a text: "#1234", "# 12" or a last "#".
var notAComment = regexp.MustCompile(`^#(\S| \d|\s*$)`)

// cutInBraces fits a line such as "click: {name: Order #12}", where the comment takes the closing brace with it.
var cutInBraces = regexp.MustCompile(`^[^#"']*[{\[][^#"'}\]]* #.*[}\]]`)

// Source is the text of a YAML file that people write: a flow, or a suite's config.
type Source struct {
	// Text is what to parse. Undecodable bytes are replaced, since in a comment they do no harm.
	Text        string
	lines       []string
	undecodable error
}

// NewSource decodes a file.
func NewSource(data []byte) Source {
	text := plaintext.UnixLines(plaintext.Decode(data))
	return Source{Text: strings.ToValidUTF8(text, replacement), lines: strings.Split(text, "\n"), undecodable: plaintext.Check(text)}
}

// Check refuses bad syntax, and a value that is not what its writer meant: one with undecodable bytes, or one cut at a #.
func (s Source) Check() error {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(s.Text), &root); err != nil {
		return s.notYAML(err)
	}
	return s.check(&root, "")
}

func (s Source) check(n *yaml.Node, key string) error {
	if s.undecodable != nil && strings.Contains(n.Value, replacement) {
		return refuse(n, "%v; save the file as UTF-8", s.undecodable)
	}
	if s.isCut(n, key) {
		return refuse(n, "YAML ends the text at the # and takes the rest for a comment. If it is all text, quote it: %q. "+
			"If it is a comment, put two spaces before it", n.Value+" "+n.LineComment)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode {
			key = n.Content[i-i%2].Value
		}
		if err := s.check(child, key); err != nil {
			return err
		}
	}
	return nil
}

// isCut reports whether the comment after an unquoted value of key may be a part of that value.
func (s Source) isCut(n *yaml.Node, key string) bool {
	if n.Kind != yaml.ScalarNode || n.Style != 0 || !notAComment.MatchString(n.LineComment) || !takesProse(key) {
		return false
	}
	line := s.lines[min(n.Line, len(s.lines))-1]
	return !strings.Contains(line, n.Value+"  ") && !strings.Contains(line, n.Value+"\t")
}

// takesProse reports whether a value of key can hold a space and then a #, as an address or a number cannot.
func takesProse(key string) bool {
	return slices.Contains([]string{
		"name", "label", "text", "row", "selector", "testid", "value", "values", "files", "up", "check", "down",
	}, strings.ToLower(key))
}

// document returns the file's one document as a tree, in which no alias is expanded.
func document(data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, &SyntaxError{1, fmt.Sprintf("the file is over %d MiB", MaxBytes>>20)}
	}
	source := NewSource(data)
	decoder := yaml.NewDecoder(strings.NewReader(source.Text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, &SyntaxError{1, "the file is empty"}
	} else if err != nil {
		return nil, source.notYAML(err)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, source.notYAML(err)
	} else if err == nil && second.Content[0].Tag != nullTag {
		return nil, refuse(&second, "a file holds one flow, and a second document starts here")
	}
	return first.Content[0], source.check(&first, "")
}

// notYAML takes the line from the library's message, which is all that it offers.
func (s Source) notYAML(err error) error {
	line, problem := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(problem, "line %d:", &line); err == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	for i, text := range s.lines {
		if slip := slipIn(text); slip != "" {
			line, problem = i+1, slip
			break
		}
	}
	return &SyntaxError{line, "not valid YAML: " + problem}
}

// slipIn names a fault of a line that is hard to see, and that the library reports obscurely.
func slipIn(line string) string {
	switch {
	case strings.Contains(line, "\x00"):
		return "save the file as UTF-8"
	case cutInBraces.MatchString(line):
		return "a # after a space starts a comment; quote the text that holds it"
	case strings.HasPrefix(line, "\t") && strings.TrimSpace(line) != "":
		return "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case strings.Contains(line, ":\u00a0"):
		return "a no-break space follows a colon"
	}
	return ""
}
