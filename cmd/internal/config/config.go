// Package config reads skiff's settings. Each is declared once, in settings.go,
// and comes from a flag, else a variable, else a config file, else its default.
package config

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
)

// LookupEnv has the signature of os.LookupEnv.
type LookupEnv func(name string) (string, bool)

// loader remembers which settings a stronger source has already given.
type loader struct {
	config   *Config
	settings []setting
	given    map[string]bool
}

// Load reads the settings, and returns them with the arguments that are not
// flags. An error names the flag, variable or file at fault.
func Load(args []string, env LookupEnv) (*Config, []string, error) {
	return LoadWith(nil, args, env)
}

// LoadWith is Load for a command that has flags of its own.
func LoadWith(own *pflag.FlagSet, args []string, env LookupEnv) (*Config, []string, error) {
	config := defaults()
	l := loader{config: config, settings: config.settings(), given: map[string]bool{}}
	flags := flagSet(nil)
	flags.AddFlagSet(own) // first, so that it wins a name that both have
	flags.AddFlagSet(flagSet(l.settings))
	if err := flags.Parse(args); err != nil {
		command := "skiff"
		if own != nil {
			command = own.Name()
		}
		return nil, nil, fault.New(fault.InvalidArgument, "%v", err).Then("Run %s --help for the flags.", command).Because(err)
	}
	flags.Visit(func(flag *pflag.Flag) { l.given[flag.Name] = own == nil || own.Lookup(flag.Name) == nil })
	config.flagged, config.given = maps.Clone(l.given), l.given

	if err := l.readVariables(env); err != nil {
		return nil, nil, err
	}
	for _, step := range l.laterSteps(env) {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	return config, flags.Args(), nil
}

// laterSteps are what follows the flags and the variables.
func (l *loader) laterSteps(env LookupEnv) []func() error {
	return []func() error{l.readFiles, func() error { return l.applyPreset(env) }, l.checkPacing, l.checkProxy, l.loadTrust}
}

// Flags returns the settings as flags, to describe them.
func Flags() *pflag.FlagSet { return flagSet(defaults().settings()) }

func flagSet(settings []setting) *pflag.FlagSet {
	flags := pflag.NewFlagSet("skiff", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	for _, s := range settings {
		flag := flags.VarPF(s.value, s.name, "", s.help+" ["+s.variable+"]")
		if s.value.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	return flags
}

func (l *loader) readVariables(env LookupEnv) error {
	for _, s := range l.settings {
		name, text := s.lookup(env)
		if l.given[s.name] || text == "" {
			continue
		}
		err := s.value.Set(text)
		switch {
		case err == nil:
			l.given[s.name] = true
		case l.config.Compat: // the reference server takes a bad value as unset
			l.config.Warnings = append(l.config.Warnings, fmt.Sprintf("%s=%q is ignored: %v", name, text, err))
		default:
			return fault.New(fault.InvalidArgument, "%s=%q: %v", name, text, err).Then("Correct or unset %s.", name)
		}
	}
	return nil
}

// lookup returns the setting's variable and its trimmed value. The plain name
// wins over its alias whenever it is set, even to nothing.
func (s setting) lookup(env LookupEnv) (name, text string) {
	for _, name := range s.variables() {
		if text, ok := env(name); ok {
			return name, strings.TrimSpace(text)
		}
	}
	return "", ""
}

func (s setting) variables() []string {
	switch {
	case s.variable == workspaceVariable:
		return []string{s.variable, "JOB_AUTOMATION_BASE_DIR"}
	case s.variable == "MCP_HEADLESS", s.variable == "MCP_EXECUTABLE_PATH":
		return []string{s.variable, "GEMINI_CLI_" + s.variable, "BROWSER_" + strings.TrimPrefix(s.variable, "MCP_")}
	case strings.HasPrefix(s.variable, "MCP_"):
		return []string{s.variable, "GEMINI_CLI_" + s.variable}
	}
	return []string{s.variable}
}

func (l *loader) readFiles() error {
	c := l.config
	if c.Home == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return fault.New(fault.InvalidArgument, "there is no folder for skiff's own state: %v", err).Then("Set SKIFF_HOME to one.")
		}
		c.Home = filepath.Join(base, "skiff")
	}
	required := c.File != ""
	if !required {
		c.File = filepath.Join(c.Home, "config.json")
	}
	owners, err := readFile(c.File, required)
	if err != nil {
		return err
	}
	owners.inHome = !required

	// Where the workspace is, and whether it is trusted, is never the workspace's to say.
	if err := l.apply(owners, ownerFile); err != nil {
		return err
	}
	if err := l.readWorkspaceFile(); err != nil {
		return err
	}
	if err := l.readWorkspaceProfiles(); err != nil {
		return err
	}
	if err := l.addProfiles(owners, filepath.Dir(owners.path)); err != nil {
		return err
	}
	return l.apply(owners, anyFile)
}

func (l *loader) readWorkspaceFile() error {
	c := l.config
	path := c.WorkspaceFile()
	if !c.TrustWorkspace {
		if _, err := os.Stat(path); err == nil {
			c.Warnings = append(c.Warnings, path+" is ignored without --trust-workspace")
		}
		return nil
	}
	file, err := readFile(path, false)
	if err != nil {
		return err
	}
	file.inWorkspace = true
	if err := l.addProfiles(file, filepath.Dir(path)); err != nil {
		return err
	}
	return l.apply(file, anyFile)
}

// WorkspaceFile returns where the workspace's own config file would be.
func (c *Config) WorkspaceFile() string { return filepath.Join(c.Workspace, ".skiff.json") }
