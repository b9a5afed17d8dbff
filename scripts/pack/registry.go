package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	registryModule = "github.com/modelcontextprotocol/registry@v1.8.0"
	schemaDate     = "2025-12-11"
)

// listing is a server.json, which tells the MCP registry where a server is published.
type listing struct {
	Schema      string          `json:"$schema"`
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Version     string          `json:"version"`
	Packages    []listedPackage `json:"packages"`
}

type listedPackage struct {
	RegistryType string `json:"registryType"`
	Identifier   string `json:"identifier"`
	Version      string `json:"version"`
	Transport    struct {
		Type string `json:"type"`
	} `json:"transport"`
}

func (r release) listing() listing {
	npm := listedPackage{RegistryType: "npm", Identifier: r.npmName, Version: r.version}
	npm.Transport.Type = "stdio"
	return listing{
		Schema: "https://static.modelcontextprotocol.io/schemas/" + schemaDate + "/server.schema.json",
		Name:   r.mcpName, Title: "skiff", Description: description, Version: r.version, Packages: []listedPackage{npm},
	}
}

// checkListing holds a server.json to the schema in the registry's own source.
func checkListing(data []byte) error {
	source, err := registrySource()
	if err != nil {
		return err
	}
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(source, "internal", "validators", "schemas", schemaDate+".json"))
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if err := schema.Validate(document); err != nil {
		return fmt.Errorf("the MCP registry would refuse server.json: %w\nSKIFF_MCP_NAME has the form io.github.YOU/skiff", err)
	}
	return nil
}

// registrySource returns the registry's folder in Go's module cache, and fetches it on first use.
func registrySource() (string, error) {
	download := exec.Command("go", "mod", "download", "-json", registryModule)
	download.Dir = os.TempDir() // it is no dependency of skiff's
	output, err := download.Output()
	if err != nil {
		return "", fmt.Errorf("cannot fetch %s for its schema: %w\n%s", registryModule, err, output)
	}
	var module struct{ Dir string }
	err = json.Unmarshal(output, &module)
	return module.Dir, err
}
