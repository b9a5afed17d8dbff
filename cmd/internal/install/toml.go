package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlServers = "mcp_servers"

// tomlFormat is Codex's table of servers.
type tomlFormat struct{}

func (tomlFormat) add(text string, command []string) (string, error) {
	statements, entry, err := readTOML(text)
	if err != nil {
		return "", err
	}
	newline := newlineOf(text)
	program, args := tomlValue(command[0]), tomlValue(command[1:])
	if entry == nil {
		if err := refuseInline(text, statements); err != nil {
			return "", err
		}
		if text != "" {
			text = strings.TrimSuffix(text, newline) + newline + newline
		}
		heading := "[" + tomlServers + "." + serverName + "]"
		return text + strings.Join([]string{heading, "command = " + program, "args = " + args, ""}, newline), nil
	}

	programAt, argsAt := statementAt(statements, tomlServers, serverName, "command"), statementAt(statements, tomlServers, serverName, "args")
	if programAt == nil {
		return "", errors.New("its skiff entry is for a remote server, or is an inline table")
	}
	var changes []splice
	if entry["command"] != command[0] {
		changes = append(changes, splice{programAt.name, programAt.end, "command = " + program})
	}
	if argsAt == nil && len(command) > 1 {
		changes = append(changes, programAt.precede(text, "args = "+args))
	} else if argsAt != nil && tomlValue(entry["args"]) != args {
		changes = append(changes, splice{argsAt.name, argsAt.end, "args = " + args})
	}
	return spliced(text, changes), nil
}

// includeInTOML puts items in a list of the entry that add has written, unless they are there.
func includeInTOML(text, key string, items []string) (string, error) {
	statements, entry, err := readTOML(text)
	if err != nil {
		return "", err
	}
	listAt := statementAt(statements, tomlServers, serverName, key)
	if listAt == nil {
		programAt := statementAt(statements, tomlServers, serverName, "command")
		text = spliced(text, []splice{programAt.precede(text, key+" = "+tomlValue(items))})
		_, _, err := readTOML(text) // the key may be a table's already
		return text, err
	}
	present, isList := entry[key].([]any)
	if !isList {
		return "", fmt.Errorf("%s in its %s entry should be a list", key, serverName)
	}
	var missing strings.Builder
	for _, item := range items {
		if !slices.Contains(present, any(item)) {
			missing.WriteString(tomlValue(item) + ", ")
		}
	}
	inside := listAt.name + strings.IndexByte(text[listAt.name:], '[') + 1
	return spliced(text, []splice{{inside, inside, missing.String()}}), nil
}

func (tomlFormat) remove(text string) (string, error) {
	statements, entry, err := readTOML(text)
	if err != nil || entry == nil {
		return text, err
	}
	if err := refuseInline(text, statements); err != nil {
		return "", err
	}
	var cuts []splice
	for _, s := range statements {
		if len(s.key) < 2 || s.key[0] != tomlServers || s.key[1] != serverName {
			continue
		}
		cut := splice{start: s.line, end: len(text)}
		if at := strings.IndexByte(text[s.end:], '\n'); at >= 0 {
			cut.end = s.end + at + 1
		}
		for _, blank := range []string{"\n", "\r\n"} {
			if s.header && strings.HasSuffix(text[:s.line], "\n"+blank) {
				cut.start -= len(blank)
			}
		}
		cuts = append(cuts, cut)
	}
	return spliced(text, cuts), nil
}

// refuseInline fails if the servers are given as one value, which no later line can add to.
func refuseInline(text string, statements []statement) error {
	if s := statementAt(statements, tomlServers); s != nil {
		return fmt.Errorf("line %d: write %s as [%[2]s.NAME] tables", 1+strings.Count(text[:s.line], "\n"), tomlServers)
	}
	return nil
}

// A statement is a table's header, or a key with its value.
type statement struct {
	key             []string // from the root
	header          bool
	line, name, end int // offsets: of its first line, of its key's last part, and past its value
}

// precede puts a key with its value on the line before s, in the same table.
func (s *statement) precede(text, assignment string) splice {
	dotted := text[s.line:s.name]
	return splice{s.line, s.line, dotted + assignment + newlineOf(text)}
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// statementAt returns the statement that gives key a value, or nil.
func statementAt(statements []statement, key ...string) *statement {
	if i := slices.IndexFunc(statements, func(s statement) bool { return !s.header && slices.Equal(s.key, key) }); i >= 0 {
		return &statements[i]
	}
	return nil
}

// readTOML returns the statements of text, and skiff's entry if there is one.
func readTOML(text string) (statements []statement, entry map[string]any, err error) {
	var whole map[string]any
	if err := toml.Unmarshal([]byte(text), &whole); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			return nil, nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, nil, err
	}
	servers, isTable := whole[tomlServers].(map[string]any)
	entry, _ = servers[serverName].(map[string]any)
	if !isTable && whole[tomlServers] != nil || entry == nil && servers[serverName] != nil {
		return nil, nil, fmt.Errorf("%s and its %s entry should be tables", tomlServers, serverName)
	}

	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		if !s.header {
			s.key = slices.Clone(table)
		}
		for parts := node.Key(); parts.Next(); {
			s.key, s.name = append(s.key, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
		}
		s.line, s.end = strings.LastIndexByte(text[:s.name], '\n')+1, int(node.Raw.Offset+node.Raw.Length)
		if s.header {
			table, s.end = s.key, s.name
		}
		statements = append(statements, s)
	}
	return statements, entry, parser.Error()
}

// tomlValue writes a string or a list of them.
func tomlValue(value any) string {
	line, _ := toml.Marshal(map[string]any{"v": value}) // what TOML cannot hold comes out empty, and so as different
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

// A splice replaces a range of a text.
type splice struct {
	start, end int
	with       string
}

func spliced(text string, splices []splice) string {
	slices.SortFunc(splices, func(a, b splice) int { return a.end - b.end })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(text[done:s.start])
		out.WriteString(s.with)
		done = s.end
	}
	return out.String() + text[done:]
}
