package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/install"
	"github.com/skiff/skiff/cmd/internal/install/chrome"
)

const dryRunHelp = "show the changes, and make none"

func installCommand() command {
	var dryRun, webFetch bool
	return command{
		name: "install", usage: "CLIENT", most: many, complete: installable,
		summary: "add skiff to an MCP client's configuration",
		details: "The clients: " + install.Names() + ".\n" +
			"Flags after -- go into the entry, in place of any it had: skiff install cursor -- --headless",
		flags: func(flags *pflag.FlagSet) {
			flags.BoolVar(&dryRun, "dry-run", false, dryRunHelp)
			flags.BoolVar(&webFetch, "web-fetch", false, "for claude-code: deny its WebFetch, and add a note that steers it to web_fetch")
		},
		run: func(_ context.Context, in invocation) error {
			planFor := func(client install.Client, m install.Machine) (install.Plan, error) {
				flags := in.operands[1:]
				if err := checkServerFlags(flags); err != nil {
					return nil, err
				}
				self, err := ownPath()
				if err != nil {
					return nil, err
				}
				return client.Install(m, append([]string{self}, flags...), webFetch)
			}
			return changeClient(in, dryRun, "skiff is already set up that way in %s.", planFor)
		},
	}
}

func uninstallCommand() command {
	var dryRun bool
	return command{
		name: "uninstall", usage: "CLIENT", most: 1, complete: installable,
		summary: "take skiff out of an MCP client's configuration",
		details: "The clients: " + install.Names() + ".",
		flags:   func(flags *pflag.FlagSet) { flags.BoolVar(&dryRun, "dry-run", false, dryRunHelp) },
		run: func(_ context.Context, in invocation) error {
			return changeClient(in, dryRun, "skiff is not in the user configuration of %s.", install.Client.Uninstall)
		},
	}
}

func installable() []candidate {
	all := []candidate{{"browser", "Chrome for Testing"}}
	for _, client := range install.Clients() {
		all = append(all, candidate{client.Name, client.Title})
	}
	return all
}

type planner func(install.Client, install.Machine) (install.Plan, error)

// changeClient shows a plan for the client that the first operand names, and applies it.
func changeClient(in invocation, dryRun bool, nothingToDo string, planFor planner) error {
	if len(in.operands) == 0 {
		return fault.New(fault.InvalidArgument, "no client is named").Then("Add one of %s, or the word browser.", install.Names())
	}
	client, err := install.Named(in.operands[0])
	if err != nil {
		return err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return fault.New(fault.NotFound, "there is no home folder: %v", err).Then("Set that variable.").Because(err)
	}
	plan, err := planFor(client, install.Machine{OS: runtime.GOOS, Home: home, Getenv: os.Getenv})
	if err != nil {
		return err
	}
	if len(plan) == 0 {
		_, err = fmt.Fprintf(in.stdout, nothingToDo+" Nothing was changed.\n", client.Title)
		return err
	}
	fmt.Fprintln(in.stdout, plan.Diff())
	if dryRun {
		_, err = fmt.Fprintln(in.stdout, "Nothing was changed. Leave out --dry-run to make these changes.")
		return err
	}
	if err := plan.Apply(in.stdout); err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.stdout, "Restart %s to load the change.\n", client.Title)
	return err
}

// checkServerFlags refuses flags that skiff would not start with, since a client would hide the error.
func checkServerFlags(flags []string) error {
	known := config.Flags()
	err := known.Parse(flags)
	if err == nil && known.NArg() > 0 {
		err = fmt.Errorf("%.60q is not a flag", known.Arg(0))
	}
	if err != nil {
		return fault.New(fault.InvalidArgument, "skiff would not start with those arguments: %v", err).
			Then("Name one client. After --, give only flags that skiff --help lists.")
	}
	return nil
}

// ownPath returns what a client must run to start this skiff.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(self, string(filepath.Separator)+"go-build") {
		return "", fault.New(fault.InvalidArgument, "this skiff is a temporary build of go run").
			Then("Run go install ./cmd/skiff, and then that skiff.")
	}
	// A package manager's link on PATH outlives the version that it points to.
	if link, err := exec.LookPath("skiff"); err == nil && sameFile(link, self) {
		self = link
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func installBrowserCommand() command {
	var index string
	return command{
		name: "install browser", summary: "download Chrome for Testing into skiff's cache",
		details: "skiff uses it when no other browser is installed, or with --channel " + launch.DownloadedChannel + ".\n" +
			"It does not update itself: run this again for the current version.",
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&index, "index", chrome.Index, "`URL` of the list of versions, for a mirror")
		},
		run: func(ctx context.Context, in invocation) error { return installBrowser(ctx, in, index) },
	}
}

func installBrowser(ctx context.Context, in invocation, index string) error {
	dir, err := downloadedDir()
	if err != nil {
		return err
	}
	stable, err := chrome.Stable(ctx, index)
	if err != nil {
		return err
	}
	program := launch.DownloadedProgram(filepath.Join(dir, string(stable.Version)))
	if _, err := exec.LookPath(program); err == nil {
		_, err = fmt.Fprintf(in.stdout, "Chrome for Testing %s is already at %s\n", stable.Version, program)
		return err
	}
	fmt.Fprintln(in.stderr, "Downloading Chrome for Testing", stable.Version)
	screen, isFile := in.stderr.(*os.File)
	bar := chrome.Bar{Out: in.stderr, Terminal: isFile && term.IsTerminal(int(screen.Fd()))}
	err = stable.Install(ctx, dir, bar.Show)
	bar.End()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.stdout, "Chrome for Testing %s is at %s\nTo see that it starts, run: skiff demo --channel %s\n",
		stable.Version, program, launch.DownloadedChannel)
	return err
}

func uninstallBrowserCommand() command {
	return command{
		name: "uninstall browser", summary: "delete every browser that skiff install browser fetched",
		run: func(_ context.Context, in invocation) error {
			dir, err := downloadedDir()
			if err != nil {
				return err
			}
			if err := os.RemoveAll(dir); err != nil {
				return fault.New(fault.Permission, "cannot delete %s: %v", dir, err).Then("Close that browser and run the command again.").Because(err)
			}
			_, err = fmt.Fprintln(in.stdout, "No browser is left in", dir)
			return err
		},
	}
}

func downloadedDir() (string, error) {
	dir, err := launch.DownloadedDir()
	if err != nil {
		return "", fault.New(fault.NotFound, "there is no cache folder: %v", err).Then("Set that variable.").Because(err)
	}
	return dir, nil
}
