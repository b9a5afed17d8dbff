// Command pack makes the npm packages, the MCP bundles and server.json from the binaries that GoReleaser left in dist/.
// scripts/dist runs it at the root of the checkout.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

const dist = "dist"

// A file is a member of an archive, or a file of dist/.
type file struct {
	name       string
	data       []byte
	executable bool
}

func main() {
	onlyCheck := flag.Bool("check", false, "check the names, and write nothing")
	flag.Parse()
	if err := run(*onlyCheck); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run(onlyCheck bool) error {
	r, err := newRelease()
	if err != nil {
		return err
	}
	listing := jsonFile("server.json", r.listing())
	if err := checkListing(listing.data); err != nil {
		return err
	}
	if onlyCheck {
		return nil
	}
	if r.targets, err = builtTargets(); err != nil {
		return err
	}
	if r.licence.data, err = os.ReadFile(r.licence.name); err != nil {
		return err
	}
	for _, t := range r.targets {
		binary, err := t.binary()
		if err != nil {
			return err
		}
		if err := errors.Join(save(r.platformPackage(t, binary)), save(r.bundle(t, binary))); err != nil {
			return err
		}
	}
	return errors.Join(save(r.launcherPackage()), save(listing, nil))
}

// save writes a file into dist/ and adds it to the checksums, unless making it failed.
func save(f file, failure error) error {
	if failure != nil {
		return failure
	}
	path := filepath.Join(dist, f.name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, f.data, 0o644); err != nil {
		return err
	}
	sums, err := os.OpenFile(filepath.Join(dist, "checksums.txt"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(sums, "%x  %s\n", sha256.Sum256(f.data), f.name)
	fmt.Fprintln(os.Stderr, "Wrote", path)
	return errors.Join(err, sums.Close())
}

func jsonFile(name string, value any) file {
	data, _ := json.MarshalIndent(value, "", "  ") // the values are plain structs
	return file{name: name, data: append(data, '\n')}
}

func (f file) mode() os.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}
