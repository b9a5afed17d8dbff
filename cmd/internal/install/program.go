package install

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// fleeting reports whether a package manager may delete the program: it is in the cache of
// npx, bunx or a dlx command, or in a folder that pnpm or Yarn names after its version.
func fleeting(program string) bool {
	return regexp.MustCompile(`/(_npx|bunx-[^/]+|\.pnpm|pnpm/store|unplugged)/(.+/)?node_modules/`).MatchString(filepath.ToSlash(program))
}

// keptProgram is where a fleeting program's copy goes. All clients share it.
func (m Machine) keptProgram(program string) string {
	return m.applicationFile("skiff/bin/" + filepath.Base(program))
}

// A programCopy puts skiff's binary where it will last.
type programCopy struct{ from, to string }

func (p programCopy) current() bool {
	if _, err := exec.LookPath(p.to); err != nil {
		return false
	}
	wanted, wantedErr := os.ReadFile(p.from)
	kept, keptErr := os.ReadFile(p.to)
	return wantedErr == nil && keptErr == nil && bytes.Equal(wanted, kept)
}

func (p programCopy) diff() string {
	return fmt.Sprintf("This skiff is in a folder that its package manager may delete, so the client gets a copy: %s\n", p.to)
}

func (p programCopy) apply(report io.Writer) error {
	if err := p.write(); err != nil {
		return fault.New(fault.Permission, "cannot copy skiff to %s: %v", p.to, err).
			Then("No client was changed. Check that you can write there, close the clients that run skiff, and run the command again.").Because(err)
	}
	fmt.Fprintf(report, "Copied skiff to %s. It does not update itself: run this command again from a newer one.\n", p.to)
	return nil
}

func (p programCopy) write() error {
	program, err := os.ReadFile(p.from)
	if err != nil {
		return err
	}
	if err := security.WriteOwn(p.to, program); err != nil {
		return err
	}
	return os.Chmod(p.to, 0o700)
}
