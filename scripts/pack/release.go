package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

const (
	description = "A real browser for AI agents: compact page outlines, and actions that report what they changed"
	author      = "The skiff authors"
	licenceName = "MIT"

	// unpublished names the npm package until its owner does. npm installs a name
	// with capitals but gives none out, so no stranger's package can answer to it.
	unpublished = "@UNPUBLISHED/skiff"
)

var npmName = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`)

// A release is what every package is made from.
type release struct {
	label            string // the version in file names, and in skiff --version
	version          string // the same as a semantic version, which all three formats demand
	npmName, mcpName string
	targets          []target
	licence          file
}

func newRelease() (release, error) {
	name := os.Getenv("SKIFF_NPM_NAME")
	if name != "" && !npmName.MatchString(name) {
		return release{}, fmt.Errorf("SKIFF_NPM_NAME is %q: give a name in lower case, such as @your-scope/skiff", name)
	}
	label := os.Getenv("SKIFF_VERSION")
	return release{
		label:   label,
		version: semantic(label),
		npmName: cmp.Or(name, unpublished),
		mcpName: cmp.Or(os.Getenv("SKIFF_MCP_NAME"), "io.github.skiff/skiff"),
		licence: file{name: "LICENSE"},
	}, nil
}

// semantic returns the version that a tag such as v1.2.3 names. Any other label becomes a prerelease of 0.0.0.
func semantic(label string) string {
	if version := strings.TrimPrefix(label, "v"); semver.Canonical("v"+version) == "v"+version {
		return version
	}
	return "0.0.0-dev-" + regexp.MustCompile(`[^0-9A-Za-z]`).ReplaceAllString(label, "-")
}

// A target is one build, as GoReleaser's artifacts.json lists it.
type target struct{ Type, Path, Goos, Goarch string }

func builtTargets() ([]target, error) {
	data, err := os.ReadFile(filepath.Join(dist, "artifacts.json"))
	if err != nil {
		return nil, err
	}
	var targets []target
	if err := json.Unmarshal(data, &targets); err != nil {
		return nil, err
	}
	targets = slices.DeleteFunc(targets, func(t target) bool { return t.Type != "Binary" })
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.Path, b.Path) })
	return targets, nil
}

func (t target) binary() (file, error) {
	data, err := os.ReadFile(t.Path)
	return file{name: filepath.Base(t.Path), data: data, executable: true}, err
}

// os is the system as Node.js names it.
func (t target) os() string { return strings.Replace(t.Goos, "windows", "win32", 1) }

// cpu is the architecture as Node.js names it.
func (t target) cpu() string { return strings.Replace(t.Goarch, "amd64", "x64", 1) }

func (t target) platform() string { return t.os() + "-" + t.cpu() }

// stem begins the names of a target's files, as it does its archive's.
func (r release) stem(t target) string {
	return fmt.Sprintf("skiff_%s_%s_%s", r.label, t.Goos, t.Goarch)
}
