package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security"
)

// The types below are pflag.Values, so one parser serves flag, variable and file.

type boolean bool

func (*boolean) Type() string     { return "bool" }
func (*boolean) IsBoolFlag() bool { return true }
func (b *boolean) String() string { return strconv.FormatBool(bool(*b)) }

func (b *boolean) Set(value string) error {
	switch strings.ToLower(value) {
	case "1", "true", "yes", "y", "on":
		*b = true
	case "0", "false", "no", "n", "off":
		*b = false
	default:
		return errors.New("want true or false")
	}
	return nil
}

// optional is a switch whose default depends on what it applies to.
type optional struct{ target **bool }

func (*optional) Type() string     { return "bool" }
func (*optional) IsBoolFlag() bool { return true }
func (o *optional) String() string { return strconv.FormatBool(*o.target != nil && **o.target) }

func (o *optional) Set(value string) error {
	var parsed boolean
	err := parsed.Set(value)
	if err == nil {
		*o.target = (*bool)(&parsed)
	}
	return err
}

type number struct {
	target      *int
	least, most int
	clamp       bool // pull a value into the range rather than refuse it
}

func (*number) Type() string     { return "N" }
func (n *number) String() string { return strconv.Itoa(*n.target) }

func (n *number) Set(value string) error {
	parsed, err := strconv.Atoi(wholeNumber(value))
	inRange := min(max(parsed, n.least), n.most)
	if err != nil || inRange != parsed && !n.clamp {
		return fmt.Errorf("want a whole number from %d to %d", n.least, n.most)
	}
	*n.target = inRange
	return nil
}

// wholeNumber drops the point with which some programs write any number.
func wholeNumber(value string) string { return strings.TrimSuffix(value, ".0") }

type text string

func (*text) Type() string     { return "TEXT" }
func (t *text) String() string { return string(*t) }

func (t *text) Set(value string) error {
	*t = text(value)
	return nil
}

type path string

func (*path) Type() string     { return "PATH" }
func (p *path) String() string { return string(*p) }

func (p *path) Set(value string) error {
	absolute, err := filepath.Abs(expandHome(value))
	*p = path(absolute)
	return err
}

// expandHome does what no shell does for an MCP client's configuration.
func expandHome(name string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(name, "~"); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return name
}

// checked is a text that parse refuses, or puts in its usual spelling.
type checked struct {
	target *string
	kind   string
	parse  func(string) (string, error)
}

func (c *checked) Type() string   { return c.kind }
func (c *checked) String() string { return *c.target }

func (c *checked) Set(value string) error {
	parsed, err := c.parse(value)
	if err == nil {
		*c.target = parsed
	}
	return err
}

func parseCaptureProfile(value string) (string, error) {
	if value = strings.ToLower(value); !slices.Contains(budget.Profiles(), budget.Profile(value)) {
		return "", errors.New("want light, balanced or full")
	}
	return value, nil
}

func parseColor(value string) (string, error) {
	if value = strings.Replace(strings.ToLower(value), "gray", "grey", 1); !slices.Contains(relay.Colors(), value) {
		return "", fmt.Errorf("want one of %s", strings.Join(relay.Colors(), ", "))
	}
	return value, nil
}

func parseEndpoint(value string) (string, error) {
	if !strings.Contains(value, "://") && strings.Contains(value, ":") {
		value = "http://" + value
	}
	if _, err := security.ParseEndpoint(value); err != nil || !strings.Contains(value, "://") {
		return "", errors.New("want an address such as http://127.0.0.1:9222")
	}
	return value, nil
}

// list takes a JSON array or separated items, and grows when its flag is repeated.
type list struct {
	target *[]string
	split  func(string) []string
	paths  bool
}

func (*list) Type() string     { return "LIST" }
func (l *list) String() string { return strings.Join(*l.target, ",") }

func (l *list) Set(value string) error {
	var items []string
	if !strings.HasPrefix(value, "[") {
		items = l.split(value)
	} else if json.Unmarshal([]byte(value), &items) != nil {
		return errors.New("want a JSON array of strings")
	}
	for _, item := range items {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		if l.paths {
			if err := (*path)(&item).Set(item); err != nil {
				return err
			}
		}
		*l.target = append(*l.target, item)
	}
	return nil
}

func splitWords(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' })
}

// splitPaths does not split: a folder's name may hold any separator, and half of one would grant another folder.
func splitPaths(value string) []string { return []string{value} }

// splitFlags splits only before "--", so that --window-size=800,600 stays whole.
func splitFlags(value string) []string {
	const separators = ",; "
	var flags []string
	start := 0
	for i := 1; i <= len(value); i++ {
		if i == len(value) || strings.HasPrefix(value[i:], "--") && strings.ContainsRune(separators, rune(value[i-1])) {
			flags = append(flags, strings.TrimRight(value[start:i], separators))
			start = i
		}
	}
	return flags
}
