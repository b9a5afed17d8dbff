// Package shop is a small React application with seven planted faults, for a test and a benchmark.
package shop

import (
	"embed"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed src
var sources embed.FS

// Build has Vite build the application in folder for production, and returns its server.
func Build(folder string) (http.Handler, error) {
	vite := filepath.Join(folder, "..", "node_modules", "vite", "bin", "vite.js")
	if output, err := exec.Command("node", vite, "build", folder, "--sourcemap").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s\nInstall the packages with: scripts/test ./e2e/inspect", err, output)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join(folder, "dist"))))
	mux.HandleFunc("/api/stock", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"status":"refused","api":{"errors":[{"field":"region","reason":"unknown warehouse"}]}}`)
	})
	return mux, nil
}

// Planted returns the file and line that carry a fault's mark.
func Planted(fault string) string {
	files, _ := sources.ReadDir("src") // it is embedded
	for _, file := range files {
		text, _ := sources.ReadFile("src/" + file.Name())
		if before, _, found := strings.Cut(string(text), "planted: "+fault); found {
			return fmt.Sprintf("src/%s:%d", file.Name(), strings.Count(before, "\n")+1)
		}
	}
	panic("no source has the fault " + fault)
}
