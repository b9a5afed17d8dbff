package main

import (
	"archive/zip"
	"bytes"
	"time"
)

// manifest is version 0.3 of an MCP bundle's manifest.json.
type manifest struct {
	ManifestVersion string `json:"manifest_version"`
	Name            string `json:"name"`
	Version         string `json:"version"`
	Description     string `json:"description"`
	License         string `json:"license"`
	ToolsGenerated  bool   `json:"tools_generated"`
	Author          struct {
		Name string `json:"name"`
	} `json:"author"`
	Server struct {
		Type       string      `json:"type"`
		EntryPoint string      `json:"entry_point"`
		Config     commandLine `json:"mcp_config"`
	} `json:"server"`
	Compatibility struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
}

type commandLine struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// bundle returns a target's .mcpb file. A manifest cannot choose between architectures, so each has its own.
func (r release) bundle(t target, binary file) (file, error) {
	m := manifest{
		ManifestVersion: "0.3", Name: "skiff", Version: r.version, Description: description, License: licenceName, ToolsGenerated: true,
	}
	m.Author.Name = author
	m.Server.Type = "binary"
	m.Server.EntryPoint = binary.name
	m.Server.Config = startCommand(t, "${__dirname}/"+binary.name)
	m.Compatibility.Platforms = []string{t.os()}
	return zipped(r.stem(t)+".mcpb", jsonFile("manifest.json", m), r.licence, binary)
}

func startCommand(t target, path string) commandLine {
	if t.Goos == "windows" {
		return commandLine{path, []string{}}
	}
	// Some versions of Claude Desktop unpack every file without its mode.
	return commandLine{"/bin/sh", []string{"-c", `[ -x "$0" ] || chmod u+x "$0"; exec "$0"`, path}}
}

func zipped(name string, members ...file) (file, error) {
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC) // the same input gives the same bytes
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: earliest}
		header.SetMode(m.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return file{}, err
		}
		if _, err := member.Write(m.data); err != nil {
			return file{}, err
		}
	}
	err := archive.Close()
	return file{name: name, data: packed.Bytes()}, err
}
