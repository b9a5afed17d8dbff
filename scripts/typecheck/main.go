// Command typecheck checks that skiff and its libraries compile for the systems named: typecheck darwin windows
//
// It reads source and makes no code, so it takes a tenth of the time of a build for another system.
package main

import (
	"fmt"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	for _, system := range os.Args[1:] {
		if err := check(system); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", system, err)
			os.Exit(1)
		}
	}
}

func check(system string) error {
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes,
		Env:  append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"),
	}, "./cmd/skiff")
	if err != nil {
		return err
	}
	if count := packages.PrintErrors(loaded); count > 0 {
		return fmt.Errorf("%d errors", count)
	}
	return nil
}
