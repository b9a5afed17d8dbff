package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/tools/call"
)

// many is the upper bound of a command that takes any number of operands.
const many = math.MaxInt

// command declares a subcommand. Parsing, help and completion all derive from it.
// Its flags bind to variables of the function that returns it, which run closes over.
type command struct {
	name        string   // one or two words
	aliases     []string // other names, which may look like flags
	usage       string   // the operands, as in "KEY ORIGIN..."
	least, most int      // how many operands it takes
	summary     string   // one line, in lower case
	details     string   // more, for its own help
	hidden      bool     // only skiff itself runs it
	verbatim    bool     // every argument is an operand, even a flag
	settings    bool     // it takes skiff's settings; its own flags win over those of the same name
	flags       func(*pflag.FlagSet)
	complete    func() []candidate // what its first operand may be; files if nil
	run         func(context.Context, invocation) error
}

// invocation is what a command is run with.
type invocation struct {
	config         *config.Config // nil unless the command takes the settings
	operands       []string
	args           []string // flags and operands as typed, to pass on to another skiff
	stdin          io.Reader
	stdout, stderr io.Writer
}

// logger returns a log on stderr, which opens with the settings' warnings.
func (in invocation) logger() *slog.Logger {
	log := slog.New(slog.NewTextHandler(in.stderr, &slog.HandlerOptions{Level: logLevel(in.config)}))
	for _, warning := range in.config.Warnings {
		log.Warn(warning)
	}
	return log
}

// title is the command as it is typed.
func (c command) title() string { return strings.TrimSpace("skiff " + c.name) }

// synopsis is the title with the operands.
func (c command) synopsis() string { return strings.TrimSpace(c.title() + " " + c.usage) }

func (c command) flagSet() *pflag.FlagSet {
	own := pflag.NewFlagSet(c.title(), pflag.ContinueOnError)
	own.SetOutput(io.Discard)
	own.SortFlags = false
	if c.flags != nil {
		c.flags(own)
	}
	return own
}

// execute parses the arguments that follow the command's name, and runs it or prints its help.
func (c command) execute(ctx context.Context, args []string, in invocation) error {
	in.args = args
	var err error
	switch in.config, in.operands, err = c.parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		_, err = io.WriteString(in.stdout, c.help())
		return err
	case err != nil:
		return err
	case len(in.operands) < c.least:
		return fault.New(fault.InvalidArgument, "the command %q is incomplete", c.name).Then("Run %s.", c.synopsis())
	case len(in.operands) > c.most:
		return fault.New(fault.InvalidArgument, "unexpected argument %q", in.operands[c.most]).
			Then("Run %s. Quote a value that has spaces, and turn a switch off as in --headless=false.", c.synopsis())
	}
	return c.run(ctx, in)
}

func (c command) parse(args []string) (*config.Config, []string, error) {
	own := c.flagSet()
	switch {
	case c.verbatim:
		return nil, args, nil
	case c.settings:
		return config.LoadWith(own, args, os.LookupEnv)
	}
	if err := own.Parse(args); err != nil {
		return nil, nil, fault.New(fault.InvalidArgument, "%v", err).Then("Run %s --help for the flags.", c.title()).Because(err)
	}
	return nil, own.Args(), nil
}

// find returns the command that args name, and the arguments without that name. A built-in command wins over a tool.
func find(args []string) (command, []string, error) {
	all := commands()
	at := nameIndex(all, args)
	if at == len(args) {
		return stdioCommand(), args, nil
	}
	words := args[at:]
	for n := min(len(words), 2); n > 0; n-- {
		if found, ok := named(all, strings.Join(words[:n], " ")); ok {
			return found, slices.Concat(args[:at], words[n:]), nil
		}
	}
	if members := group(all, words[0]); len(members) > 0 {
		return groupCommand(words[0], members), words[1:], nil
	}
	if spec := shell.Lookup(everyTool(), words[0]); spec != nil {
		return toolCommand(all, spec), slices.Concat(args[:at], words[1:]), nil
	}
	return command{}, nil, unknownCommand(words[0], at > 0)
}

func unknownCommand(word string, afterFlags bool) error {
	var names []string
	for _, c := range slices.Concat(commands(), toolCommands()) {
		if !c.hidden && c.name != "" {
			names = append(names, c.name)
		}
	}
	next := "The nearest is skiff " + call.Nearest(word, names) + ". skiff --help and skiff tools list them all."
	if afterFlags {
		next += " Turn a switch off as in --headless=false."
	}
	return fault.New(fault.InvalidArgument, "there is no command %.60q", word).Then("%s", next)
}

// leadingFlags returns the flags that may come before a command's name.
func leadingFlags() *pflag.FlagSet {
	flags := config.Flags()
	new(calling).flags(flags)
	return flags
}

// nameIndex skips the flags that come before a command's name. It returns len(args) if no name follows them.
func nameIndex(all []command, args []string) int {
	for i := 0; i < len(args); i++ {
		if _, ok := named(all, args[i]); ok || !strings.HasPrefix(args[i], "-") {
			return i
		}
		if flag := lookupFlag(leadingFlags(), args[i]); flag != nil && flag.NoOptDefVal == "" {
			i++ // its value
		}
	}
	return len(args)
}

// lookupFlag returns the flag that word is, or nil. A word that holds its value too is none.
func lookupFlag(flags *pflag.FlagSet, word string) *pflag.Flag {
	if name, ok := strings.CutPrefix(word, "--"); ok {
		return flags.Lookup(name)
	}
	if len(word) == 2 && word[0] == '-' {
		return flags.ShorthandLookup(word[1:])
	}
	return nil
}

func named(all []command, name string) (command, bool) {
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name || slices.Contains(c.aliases, name) })
	if i < 0 || name == "" {
		return command{}, false
	}
	return all[i], true
}

// group returns the commands of two words that start with word.
func group(all []command, word string) []command {
	return slices.DeleteFunc(slices.Clone(all), func(c command) bool { return c.hidden || !strings.HasPrefix(c.name, word+" ") })
}

// groupCommand stands for a first word that lacks its second.
func groupCommand(word string, members []command) command {
	list := listing(members)
	return command{
		name: word, usage: "COMMAND", most: many, details: list,
		complete: func() (all []candidate) {
			for _, member := range members {
				all = append(all, candidate{strings.TrimPrefix(member.name, word+" "), member.summary})
			}
			return all
		},
		run: func(context.Context, invocation) error {
			return fault.New(fault.InvalidArgument, "%q must be followed by one of its commands", word).Then("%s", list)
		},
	}
}

func logLevel(c *config.Config) slog.Level {
	if c.Debug {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}
