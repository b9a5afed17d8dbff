// Package js holds the scripts that skiff runs in pages.
package js

import "embed"

// Files are the modules of the isolated world, and the folders of scripts that run elsewhere.
//
//go:embed world early own fetch a11y compare inspect vitals
var Files embed.FS

// World matches the modules that every document gets.
const World = "world/*/*.js"

// OnNeed are the folders of modules that a document gets only when a call asks for them.
var OnNeed = []string{"a11y", "compare", "inspect", "vitals"}

// Script returns a file that stands alone.
func Script(name string) string {
	source, _ := Files.ReadFile(name) // a test runs each of them
	return string(source)
}
