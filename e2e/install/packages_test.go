//go:build unix

package install

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// standIn takes the place of a target's binary, which would take minutes to compile.
const standIn = `#!/bin/sh
case $1 in
exit) exit "$2" ;;
die) kill -KILL $$ ;;
wait) for s in INT TERM HUP; do trap "echo got $s; exit 7" $s; done; echo ready; read -r _; echo stdin closed ;;
*) printf '[%%s]' %s "$@"; cat ;;
esac
`

// platforms gives each target's name in Node.js.
var platforms = map[string]string{
	"linux_amd64": "linux-x64", "linux_arm64": "linux-arm64", "darwin_amd64": "darwin-x64",
	"darwin_arm64": "darwin-arm64", "windows_amd64": "win32-x64", "windows_arm64": "win32-arm64",
}

// withNpm returns a command for a user whose npm has an empty cache, no settings and no registry.
func withNpm(t *testing.T, home string, line ...string) *exec.Cmd {
	t.Helper()
	like := atHome(t, home)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = like.Dir
	cmd.Env = slices.DeleteFunc(like.Env, func(variable string) bool { return strings.HasPrefix(strings.ToLower(variable), "npm_") })
	cmd.Env = append(cmd.Env, "npm_config_cache="+filepath.Join(home, "npm-cache"), "npm_config_globalconfig="+filepath.Join(home, "npmrc"),
		"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_noproxy=127.0.0.1")
	return cmd
}

// packer returns a folder with a stand-in for every target, and what runs scripts/pack there with some variables.
func packer(t *testing.T) (dist string, pack func(env ...string) *exec.Cmd) {
	t.Helper()
	root := t.TempDir()
	type artifact struct{ Type, Path, Goos, Goarch string }
	var artifacts []artifact
	for target := range platforms {
		goos, goarch, _ := strings.Cut(target, "_")
		path := filepath.Join(root, "dist", target, "skiff")
		if goos == "windows" {
			path += ".exe"
		}
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, fmt.Appendf(nil, standIn, target), 0o600))
		artifacts = append(artifacts, artifact{"Binary", path, goos, goarch})
	}
	list, err := json.Marshal(artifacts)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(root, "dist", "artifacts.json"), list, 0o600))
	check(t, os.Symlink(harness.Path(t, "LICENSE"), filepath.Join(root, "LICENSE")))

	program := filepath.Join(root, "pack")
	build := command(harness.Path(t, "."), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "./scripts/pack")
	build.Env = append(build.Env, "CGO_ENABLED=0")
	expect(t, build, 0)
	return filepath.Join(root, "dist"), func(env ...string) *exec.Cmd {
		cmd := command(root, program)
		cmd.Env = slices.Concat(cmd.Env, []string{"SKIFF_VERSION=v1.2.3"}, env)
		return cmd
	}
}

// mockRegistry serves the tarballs of a folder as an npm registry would, and returns the flags that lead npm to it.
func mockRegistry(t *testing.T, dir string) []string {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	tarballs, err := os.ReadDir(dir)
	check(t, err)
	for _, tarball := range tarballs {
		var manifest map[string]any
		check(t, json.Unmarshal([]byte(expect(t, command(dir, "tar", "-xzOf", tarball.Name(), "package/package.json"), 0)), &manifest))
		if manifest["scripts"] != nil || manifest["private"] != nil {
			t.Errorf("%s should be fit to publish, and run no script: %v", tarball.Name(), manifest)
		}
		manifest["dist"] = map[string]string{"tarball": server.URL + "/" + tarball.Name()}
		entry, err := json.Marshal(manifest)
		check(t, err)
		path := "/" + strings.Replace(fmt.Sprint(manifest["name"]), "/", "%2f", 1)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name":%q,"dist-tags":{"latest":%q},"versions":{%[2]q:%s}}`, manifest["name"], manifest["version"], entry)
		})
	}
	return []string{"--offline=false", "--registry=" + server.URL}
}

func TestThePackagesOfEveryTarget(t *testing.T) {
	t.Parallel()
	const name = "@example/skiff"
	host := runtime.GOOS + "_" + runtime.GOARCH
	dist, pack := packer(t)
	expect(t, pack("SKIFF_NPM_NAME=My skiff"), 1, "SKIFF_NPM_NAME")
	expect(t, pack("SKIFF_MCP_NAME=skiff"), 1, "registry would refuse", "SKIFF_MCP_NAME")
	expect(t, pack("SKIFF_NPM_NAME="+name, "SKIFF_MCP_NAME=org.example/skiff"), 0)
	registry := mockRegistry(t, filepath.Join(dist, "npm"))

	// install returns the folder of the launcher's package, in a new project.
	install := func(t *testing.T, args ...string) string {
		project := t.TempDir()
		expect(t, withNpm(t, project, slices.Concat([]string{"npm", "install", "--prefix", project, name}, registry, args)...), 0)
		return filepath.Join(project, "node_modules", name)
	}
	// launchOn runs a launcher that takes this machine for another.
	launchOn := func(platform, folder string) *exec.Cmd {
		system, cpu, _ := strings.Cut(platform, "-")
		disguise := fmt.Sprintf("data:text/javascript,Object.defineProperties(process,{platform:{value:%q},arch:{value:%q}})", system, cpu)
		return command("", "node", "--import", disguise, filepath.Join(folder, "launcher.mjs"))
	}

	t.Run("npm takes only the package that fits", func(t *testing.T) {
		t.Parallel()
		folder := install(t, "--os=win32", "--cpu=arm64")
		if found, _ := filepath.Glob(folder + "-*"); !slices.Equal(found, []string{folder + "-win32-arm64"}) {
			t.Errorf("npm installed %v", found)
		}
	})

	t.Run("the launcher finds each binary or says why not", func(t *testing.T) {
		t.Parallel()
		folder := install(t, "--omit=optional")
		expect(t, launchOn("freebsd-x64", folder), 1, "no binary for freebsd-x64", "darwin-arm64")
		expect(t, launchOn("linux-x64", folder), 1, name+"-linux-x64", "--include=optional")
		for target, platform := range platforms {
			check(t, os.Mkdir(folder+"-"+platform, 0o700))
			expect(t, command(folder+"-"+platform, "tar", "--strip-components=1", "-xzf", dist+"/npm/skiff_v1.2.3_"+target+".tgz"), 0)
			expect(t, launchOn(platform, folder), 0, "["+target+"]")
		}
		check(t, os.Chmod(folder+"-linux-arm64/skiff", 0o600))
		expect(t, launchOn("linux-arm64", folder), 1, "cannot start", "EACCES")
		check(t, os.WriteFile(folder+"-linux-x64/package.json", []byte(`{"version":"1.0.0"}`), 0o600))
		expect(t, launchOn("linux-x64", folder), 1, "is version 1.0.0")
	})

	t.Run("everything passes through", func(t *testing.T) {
		t.Parallel()
		home := t.TempDir()
		npx := func(args ...string) *exec.Cmd {
			return withNpm(t, home, slices.Concat([]string{"npx", "-y"}, registry, []string{name}, args)...)
		}
		echo := npx("two words", "", `$HOME "é"`)
		echo.Stdin = strings.NewReader("input")
		expect(t, echo, 0, "["+host+`][two words][][$HOME "é"]input`)
		expect(t, npx("exit", "3"), 3)
		if said := interrupt(t, npx("wait"), syscall.SIGTERM); !strings.Contains(said, "got TERM") {
			t.Errorf("after npx got SIGTERM the binary said %q", said)
		}

		launchers, _ := filepath.Glob(filepath.Join(home, "npm-cache/_npx/*/node_modules/.bin/skiff"))
		if len(launchers) != 1 {
			t.Fatalf("npx holds %v", launchers)
		}
		for word, signal := range map[string]os.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP} {
			cmd := command("", launchers[0], "wait")
			if said := interrupt(t, cmd, signal); said != "got "+word+"\n" || cmd.ProcessState.ExitCode() != 7 {
				t.Errorf("after SIG%s the binary said %q, and the launcher ended with %v", word, said, cmd.ProcessState)
			}
		}
		if err := command("", launchers[0], "die").Run(); fmt.Sprint(err) != "signal: killed" {
			t.Errorf("the launcher of a killed binary ended with %v", err)
		}
	})

	t.Run("server.json names the package that names it", func(t *testing.T) {
		t.Parallel()
		var listing struct {
			Name, Version string
			Packages      []struct{ Identifier, Version string }
		}
		readJSON(t, filepath.Join(dist, "server.json"), &listing)
		if got := fmt.Sprint(listing); got != "{org.example/skiff 1.2.3 [{"+name+" 1.2.3}]}" {
			t.Errorf("server.json holds %s", got)
		}
		expect(t, command(dist, "tar", "-xzOf", "npm/skiff_v1.2.3.tgz", "package/package.json"), 0, `"mcpName": "org.example/skiff"`)
	})

	t.Run("each bundle is valid", func(t *testing.T) {
		t.Parallel()
		unpacked := t.TempDir()
		var operands []string
		for target := range platforms {
			operands = append(operands, filepath.Join(dist, "skiff_v1.2.3_"+target+".mcpb"), filepath.Join(unpacked, target))
		}
		expect(t, node(t, "bundle.mjs", operands...), 0, `["`+unpacked+`/windows_amd64/skiff.exe"]`, unpacked+`/darwin_arm64/skiff"]`)
		for target, platform := range platforms {
			var manifest struct{ Compatibility struct{ Platforms []string } }
			readJSON(t, filepath.Join(unpacked, target, "manifest.json"), &manifest)
			if system, _, _ := strings.Cut(platform, "-"); !slices.Equal(manifest.Compatibility.Platforms, []string{system}) {
				t.Errorf("the bundle of %s is for %v", target, manifest.Compatibility.Platforms)
			}
		}
	})
}
