package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhichProgramsMayVanish(t *testing.T) {
	const tail = "/node_modules/@example/skiff-linux-x64/skiff"
	for path, want := range map[string]bool{
		"/home/a/.npm/_npx/0123abcd" + tail:                               true,
		"/tmp/bunx-1000-@example/skiff@latest" + tail:                     true,
		"/home/a/.cache/pnpm/dlx/x/y/node_modules/.pnpm/skiff@1.0" + tail: true,
		"/home/a/.local/share/pnpm/store/v10/links/skiff/1.0/x" + tail:    true,
		"/tmp/xfs-1/dlx-2/.yarn/unplugged/skiff-npm-1.0" + tail:           true,
		"/usr/lib/node_modules/@example/skiff" + tail:                     false,
		"/home/a/_npx/skiff":   false,
		"/home/a/go/bin/skiff": false,
	} {
		if fleeting(path) != want {
			t.Errorf("fleeting(%q) should be %t", path, want)
		}
	}
}

func TestAClientGetsACopyOfAProgramThatMayVanish(t *testing.T) {
	d := newDesk(t, "cursor")
	cached := filepath.Join(t.TempDir(), "_npx", "1", "node_modules", "p", "skiff.exe")
	kept := filepath.Join(d.machine.Home, "Library", "Application Support", "skiff", "bin", "skiff.exe")
	d.put(cached, "old")
	plan, err := d.client.Install(d.machine, []string{cached}, false)
	check(t, err)
	if exists(kept) || strings.Contains(plan.Diff(), "_npx") {
		t.Errorf("a plan should copy nothing, and name only the copy:\n%s", plan.Diff())
	}

	install := func(changes int, program string) {
		t.Helper()
		if plan := d.apply(d.client.Install(d.machine, []string{cached}, false)); len(plan) != changes {
			t.Errorf("want %d changes:\n%s", changes, plan.Diff())
		}
		d.holds(kept, program)
		_, err := exec.LookPath(kept)
		check(t, err)
	}
	install(2, "old")
	install(0, "old")
	d.put(cached, "new")
	install(1, "new")
	check(t, os.Remove(kept))
	install(1, "new")
}
