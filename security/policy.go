// Package security decides what a model may touch: paths, URLs and browser
// launches. Only the person who starts skiff can widen it, through Config.
package security

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/skiff/skiff/cdpx/fault"
)

// Config is what the person who started skiff chose. Relative paths in it
// start at WorkDir.
type Config struct {
	WorkDir    string   // the working directory; the process's own if empty
	Workspace  string   // WorkDir if empty, or a folder under Home if WorkDir is unfit
	Home       string   // skiff's own state, which file tools never reach
	Private    []string // further files or folders of skiff's own, such as its config file
	Scratch    string   // how the paths of skiff's temporary folders start; they hold cookies
	AllowRead  []string // further folders to read
	AllowWrite []string // further folders to read and write
	Compat     bool     // a call's relative paths start at WorkDir, not at the workspace
	NoFiles    bool     // calls and pages reach no file at all

	AllowOrigins []string // if there are any, pages reach no others
	BlockOrigins []string
}

// Policy checks the paths and URLs of calls. Clients can share one.
type Policy struct {
	workspace string
	base      string // where a call's relative paths start
	roots     []root
	private   []string
	scratch   string
	noFiles   bool
	origins   originLists
	reserved  reservedPorts

	fileOpened atomic.Bool // some file: URL has been allowed
	typed      sync.Map    // keyed by grant
	watchers   sync.Map    // keyed by *func()
}

// A root is a folder that calls may use.
type root struct {
	dir string
	// anchor is the folder that the owner named: dir itself, or the workspace
	// around it. Links are trusted down to the anchor and no further, because a
	// cloned repository can ship an "output" that points anywhere.
	anchor   string
	writable bool
}

// New builds a policy. It creates nothing on disk.
func New(config Config) (*Policy, error) {
	workDir, err := filepath.Abs(config.WorkDir)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "cannot find the working directory: %v", err).
			Then("Start skiff in a folder that exists.").Because(err)
	}
	locate := func(name string) string { return ResolveLinks(absolute(workDir, name)) }

	p := &Policy{workspace: locate(chooseWorkspace(config, workDir)), noFiles: config.NoFiles}
	if info, err := os.Stat(p.workspace); err == nil && !info.IsDir() {
		return nil, fault.New(fault.InvalidArgument, "the workspace %s is a file", p.workspace).
			Then("Set MCP_WORKSPACE_DIR to a folder.")
	}
	p.reserved.ports = map[string]bool{}
	if p.origins.allow, err = parseOriginList("--allow-origins", config.AllowOrigins); err != nil {
		return nil, err
	}
	if p.origins.block, err = parseOriginList("--block-origins", config.BlockOrigins); err != nil {
		return nil, err
	}
	p.base = p.workspace
	if config.Compat {
		p.base = locate(workDir)
	}
	for _, name := range append([]string{config.Home}, config.Private...) {
		if name != "" {
			p.private = append(p.private, locate(name))
		}
	}

	if config.Scratch != "" {
		p.scratch = strings.ToLower(locate(config.Scratch))
	}

	for _, name := range []string{"output", "logs", "Auto/output", "Auto/logs"} {
		p.roots = append(p.roots, root{dir: filepath.Join(p.workspace, name), anchor: p.workspace, writable: true})
	}
	if own := locate(workDir); config.Compat && isAuto(own) && filepath.Dir(own) == p.workspace && filepath.Base(own) != "Auto" {
		for _, name := range []string{"output", "logs"} {
			p.roots = append(p.roots, root{dir: filepath.Join(own, name), anchor: p.workspace, writable: true})
		}
	}
	for _, name := range []string{"input", "Applied Jobs"} {
		p.roots = append(p.roots, root{dir: filepath.Join(p.workspace, name), anchor: p.workspace})
	}
	for _, name := range config.AllowWrite {
		dir := locate(name)
		if info, err := os.Stat(dir); name == "" || err == nil && !info.IsDir() {
			return nil, fault.New(fault.InvalidArgument, "--allow-write %q is not a folder", name).Then("Name a folder.")
		}
		p.roots = append(p.roots, root{dir: dir, anchor: dir, writable: true})
	}
	for _, name := range config.AllowRead {
		dir := locate(name)
		if info, err := os.Stat(dir); name == "" || err != nil || !info.IsDir() {
			return nil, fault.New(fault.InvalidArgument, "--allow-read %q is not a folder", name).Then("Name a folder that exists.")
		}
		p.roots = append(p.roots, root{dir: dir, anchor: dir})
	}
	return p, nil
}

// Workspace returns the absolute path of the workspace, with links resolved.
func (p *Policy) Workspace() string { return p.workspace }

// NoFiles reports whether every path is refused, so that a download could never be saved.
func (p *Policy) NoFiles() bool { return p.noFiles }

func errNoFiles() error {
	return fault.New(fault.Permission, "a public connector reaches no files").Then("Use an http or https URL, and no path.")
}

func chooseWorkspace(config Config, workDir string) string {
	// Desktop clients start servers in / or in their own install folder.
	unfit := filepath.Dir(workDir) == workDir
	switch {
	case config.Workspace != "":
		return config.Workspace
	case config.Home != "" && (unfit || !canWrite(workDir)):
		return filepath.Join(config.Home, "workspace")
	case config.Compat && isAuto(workDir):
		return filepath.Dir(workDir)
	}
	return workDir
}

// isAuto reports whether dir is the folder that users of the reference server run it in.
func isAuto(dir string) bool { return strings.EqualFold(filepath.Base(dir), "auto") }

// OnChange runs changed, which must not block, whenever Suspects or SocketRules
// may have grown, until stop is called.
func (p *Policy) OnChange(changed func()) (stop func()) {
	p.watchers.Store(&changed, nil)
	return func() { p.watchers.Delete(&changed) }
}

// Announce has running browsers look again at which requests to pause.
func (p *Policy) Announce() {
	for watcher := range p.watchers.Range {
		if changed, ok := watcher.(*func()); ok {
			(*changed)()
		}
	}
}
