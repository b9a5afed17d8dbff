package cdpx

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
)

// The modules share one scope, where a second function of the same name would silently replace the first.
func TestModulesDeclareEachNameOnce(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^(?:async )?(?:function\*?|const|let|class) (\w+)`)
	scripts := []string{bundle().Source, modules.Join(js.Files, "fetch/capture.js").Source}
	for _, folder := range js.OnNeed {
		scripts = append(scripts, addition(folder))
	}
	for _, script := range scripts {
		declared := map[string]bool{}
		for _, match := range declaration.FindAllStringSubmatch(script, -1) {
			if declared[match[1]] {
				t.Errorf("%s is declared twice", match[1])
			}
			declared[match[1]] = true
		}
	}
}

func TestGoCallsOnlyExportedFunctions(t *testing.T) {
	exported := exportedFunctions()
	for name, position := range scriptCalls(t) {
		if !slices.Contains(exported, name) {
			t.Errorf("%s calls %s, which no module exports", position, name)
		}
	}
}

// This also fails if scriptCalls overlooks a way of calling.
func TestEveryExportedFunctionIsUsed(t *testing.T) {
	called, imported := scriptCalls(t), importedNames(t)
	for _, name := range exportedFunctions() {
		if _, isCalled := called[name]; !isCalled && !slices.Contains(imported, name) {
			t.Errorf("%s is exported, but Go does not call it and no module imports it", name)
		}
	}
}

// A folder's function would take the place of another's in the world.
func TestExportedFunctionsDiffer(t *testing.T) {
	names := slices.Sorted(slices.Values(exportedFunctions()))
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			t.Errorf("%s is exported twice", names[i])
		}
	}
}

func exportedFunctions() []string {
	names := slices.Clone(bundle().Functions)
	for _, folder := range js.OnNeed {
		names = append(names, modules.JoinBeside(js.Files, folder+"/*.js", js.World).Functions...)
	}
	return names
}

func importedNames(t *testing.T) (names []string) {
	t.Helper()
	statement, word := regexp.MustCompile(`(?m)^import \{(.*)\} from`), regexp.MustCompile(`\w+`)
	for _, name := range filesEndingIn(t, "js", ".js") {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range statement.FindAllStringSubmatch(string(source), -1) {
			names = append(names, word.FindAllString(match[1], -1)...)
		}
	}
	return names
}

// scriptCalls returns each name that Go calls in the page, with one place where it does. A name is either
// the argument for a parameter called "function", or part of a script such as "skiff.name()".
func scriptCalls(t *testing.T) map[string]token.Position {
	t.Helper()
	positions, files := parseGo(t)
	parameters := functionParameters(files)
	inScript := regexp.MustCompile(`\bskiff\??\.(\w+)\(`)
	calls := map[string]token.Position{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			for _, match := range inScript.FindAllStringSubmatch(stringIn(node), -1) {
				calls[match[1]] = positions.Position(node.Pos())
			}
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			for _, at := range parameters[calleeOf(file, call.Fun)] {
				if at < len(call.Args) && stringIn(call.Args[at]) != "" {
					calls[stringIn(call.Args[at])] = positions.Position(call.Pos())
				}
			}
		}
	}
	return calls
}

// functionParameters returns where the parameter "function" stands, by "package.Function" or ".Method".
func functionParameters(files []*ast.File) map[string][]int {
	places := map[string][]int{}
	for _, file := range files {
		for _, declaration := range file.Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			if !isFunction {
				continue
			}
			callee := "." + function.Name.Name
			if function.Recv == nil {
				callee = file.Name.Name + callee
			}
			var names []*ast.Ident
			for _, field := range function.Type.Params.List {
				names = append(names, field.Names...)
			}
			if at := slices.IndexFunc(names, func(name *ast.Ident) bool { return name.Name == "function" }); at >= 0 {
				places[callee] = append(places[callee], at)
			}
		}
	}
	return places
}

// calleeOf names what is called as functionParameters does.
func calleeOf(file *ast.File, called ast.Expr) string {
	switch called := called.(type) {
	case *ast.IndexExpr:
		return calleeOf(file, called.X)
	case *ast.Ident:
		return file.Name.Name + "." + called.Name
	case *ast.SelectorExpr:
		for _, imported := range file.Imports {
			if name := path.Base(stringIn(imported.Path)); name == types.ExprString(called.X) {
				return name + "." + called.Sel.Name
			}
		}
		return "." + called.Sel.Name
	}
	return ""
}

// stringIn returns the value of a string literal, or "".
func stringIn(node ast.Node) string {
	literal, isLiteral := node.(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value)
	return value
}

// parseGo parses this package and those below it, less their tests.
func parseGo(t *testing.T) (positions *token.FileSet, files []*ast.File) {
	t.Helper()
	positions = token.NewFileSet()
	for _, name := range filesEndingIn(t, ".", ".go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return positions, files
}

func filesEndingIn(t *testing.T, folder, suffix string) (names []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
