package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"fmt"
)

//go:embed launcher.mjs
var launcher []byte

const readme = "# skiff\n\n" + description + ". This is its entry in an MCP client's configuration:\n\n" +
	"```json\n" + `{"mcpServers": {"skiff": {"command": "npx", "args": ["-y", %q]}}}` + "\n```\n\n" +
	"It needs Chrome, Chromium, Edge or Brave. `npx -y %[1]s --help` lists the commands and flags.\n"

type packageJSON struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      string `json:"author"`
	License     string `json:"license"`
	Private     bool   `json:"private,omitempty"`

	// The launcher's package.
	MCPName              string            `json:"mcpName,omitempty"` // proves to the MCP registry who owns the package
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	Platforms            []string          `json:"skiffPlatforms,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`

	// A platform's package.
	OS              []string `json:"os,omitempty"`
	CPU             []string `json:"cpu,omitempty"`
	PreferUnplugged bool     `json:"preferUnplugged,omitempty"` // Yarn would keep the binary in a zip file
}

func (r release) packageJSON(name, about string) packageJSON {
	return packageJSON{Name: name, Version: r.version, Description: about, Author: author, License: licenceName, Private: !r.named()}
}

func (r release) named() bool { return r.npmName != unpublished }

func (r release) platformName(t target) string { return r.npmName + "-" + t.platform() }

// launcherPackage is the one that users name. Of its optional packages, npm installs the one that fits the machine.
func (r release) launcherPackage() (file, error) {
	p := r.packageJSON(r.npmName, description)
	p.MCPName = r.mcpName
	p.Bin = map[string]string{"skiff": "launcher.mjs"}
	p.Engines = map[string]string{"node": ">=18"}
	p.OptionalDependencies = map[string]string{}
	for _, t := range r.targets {
		p.Platforms = append(p.Platforms, t.platform())
		if r.named() { // otherwise no registry has them, and none should be asked
			p.OptionalDependencies[r.platformName(t)] = r.version
		}
	}
	return tarball("skiff_"+r.label, jsonFile("package.json", p), r.licence,
		file{name: "launcher.mjs", data: launcher, executable: true},
		file{name: "README.md", data: fmt.Appendf(nil, readme, r.npmName)})
}

func (r release) platformPackage(t target, binary file) (file, error) {
	p := r.packageJSON(r.platformName(t), fmt.Sprintf("The %s binary of %s", t.platform(), r.npmName))
	p.OS = []string{t.os()}
	p.CPU = []string{t.cpu()}
	p.PreferUnplugged = true
	return tarball(r.stem(t), jsonFile("package.json", p), r.licence, binary)
}

// tarball packs members as npm pack does, so that a release needs no Node.js.
func tarball(stem string, members ...file) (file, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		if err := archive.WriteHeader(&tar.Header{Name: "package/" + m.name, Mode: int64(m.mode()), Size: int64(len(m.data))}); err != nil {
			return file{}, err
		}
		if _, err := archive.Write(m.data); err != nil {
			return file{}, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return file{name: "npm/" + stem + ".tgz", data: packed.Bytes()}, err
}
