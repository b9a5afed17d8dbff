package script

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"

	"github.com/skiff/skiff/cdpx/fault"
)

// The names of sources, as stack traces show them. js/failure.js knows both.
const (
	scriptName = "script"
	apiScheme  = "skiff:"
)

//go:embed js/*.js
var apiSources embed.FS

// modules are the files that have been loaded. Each script loads its imports afresh, so that it sees edits.
type modules struct {
	byName map[string]sobek.ModuleRecord
	names  map[any]string
}

func newModules() modules { return modules{map[string]sobek.ModuleRecord{}, map[any]string{}} }

// A sourceError is a failure with a place in the caller's code.
type sourceError struct {
	failure *fault.Error
	where   string
}

func (e *sourceError) Error() string { return e.failure.Message }

func (c *child) loadAPI() error {
	c.vm.SetFieldNameMapper(sobek.UncapFieldNameMapper())
	if err := c.vm.Set("host", host{c}); err != nil {
		return err
	}
	loaded := map[string]sobek.ModuleRecord{}
	var resolve sobek.HostResolveImportedModuleFunc
	resolve = func(_ any, specifier string) (sobek.ModuleRecord, error) {
		name := path.Base(specifier)
		if loaded[name] != nil {
			return loaded[name], nil
		}
		source, err := apiSources.ReadFile("js/" + name)
		if err == nil {
			loaded[name], err = sobek.ParseModule(apiScheme+name, string(source), resolve)
		}
		return loaded[name], err
	}
	main, err := resolve(nil, "main.js")
	if err != nil {
		return err
	}
	if err := main.Link(); err != nil {
		return err
	}
	if done := main.Evaluate(c.vm); done.State() != sobek.PromiseStateFulfilled {
		return fmt.Errorf("the script API did not load: %v", done.Result())
	}
	c.api = c.vm.NamespaceObjectFor(main)
	c.vm.SetPromiseRejectionTracker(c.trackRejection)
	c.vm.SetImportModuleDynamically(c.importLater)
	return nil
}

// start loads a script and its imports, and hands it to the API to run.
func (c *child) start(code string) {
	c.modules = newModules()
	script, err := c.compileScript(code)
	if err == nil {
		err = script.Link()
	}
	if err != nil {
		c.invoke("fail", c.thrown(err))
		return
	}
	c.invoke("execute", script.Evaluate(c.vm), func() sobek.Value { return c.vm.NamespaceObjectFor(script).Get("default") })
}

func (c *child) importLater(referrer any, specifier sobek.Value, capability any) {
	c.ready = append(c.ready, func() {
		module, err := c.resolve(referrer, specifier.String())
		if err != nil {
			c.vm.FinishLoadingImportModule(referrer, specifier, capability, nil, c.thrown(err))
			return
		}
		c.vm.FinishLoadingImportModule(referrer, specifier, capability, module, nil)
	})
}

// thrown returns a failure to load as the API's kind of error.
func (c *child) thrown(err error) sobek.Value {
	known, ok := errors.AsType[*sourceError](err)
	if late, compiling := errors.AsType[*sobek.CompilerSyntaxError](err); compiling && late.File != nil {
		known = syntaxError(late.Message, place(late.File.Name(), late.File.Position(late.Offset).Line))
	} else if !ok {
		known = syntaxError(strings.TrimPrefix(err.Error(), "SyntaxError: "), "")
	}
	return c.invoke("failure", string(known.failure.Code), known.failure.Message, known.failure.Next, known.where)
}

func syntaxError(message, where string) *sourceError {
	return &sourceError{fault.New(fault.InvalidArgument, "SyntaxError: %s", message).
		Then("Correct it. Imports go at the top of a script."), where}
}

// compileScript makes a module of code. All but its leading imports becomes the
// body of a function, on the same lines, which returns its last expression.
func (c *child) compileScript(code string) (sobek.ModuleRecord, error) {
	const gap = `(?:\s|//.*|/\*(?s:.*?)\*/)*`
	imports := regexp.MustCompile(`^(?:` + gap + `import\b(?:[\s\w$*,{}]*\bfrom)?\s*(?:"[^"\n]*"|'[^'\n]*');?)*`).FindString(code)
	program, err := parse(scriptName, imports+";export default async function () {"+code[len(imports):]+"\n}", strings.Count(code, "\n")+1)
	if err != nil {
		return nil, err
	}
	export, ok := program.Body[len(program.Body)-1].(*ast.ExportDeclaration)
	if !ok || export.HoistableDeclaration == nil {
		return nil, syntaxError("a } closes nothing", "")
	}
	body := export.HoistableDeclaration.FunctionDeclaration.Function.Body.List
	for i, statement := range slices.Backward(body) {
		if last, ok := statement.(*ast.ExpressionStatement); ok {
			body[i] = &ast.ReturnStatement{Return: last.Idx0(), Argument: last.Expression}
		}
		if _, empty := statement.(*ast.EmptyStatement); !empty {
			break
		}
	}
	return c.compile(scriptName, program)
}

func parse(name, source string, lastLine int) (*ast.Program, error) {
	program, err := parser.ParseFile(nil, name, source, 0, parser.IsModule, parser.WithDisableSourceMaps)
	if problems, ok := errors.AsType[parser.ErrorList](err); ok && len(problems) > 0 {
		first := problems[0]
		return nil, syntaxError(first.Message, place(name, min(first.File.Position(first.Offset).Line, lastLine)))
	}
	return program, err
}

func (c *child) compile(name string, program *ast.Program) (sobek.ModuleRecord, error) {
	module, err := sobek.ModuleFromAST(program, c.resolve)
	if err != nil {
		return nil, err
	}
	c.modules.byName[name], c.modules.names[module] = module, name
	return module, nil
}

// resolve loads an import. A script's path starts at the workspace, and a file's at its own folder.
func (c *child) resolve(referrer any, specifier string) (sobek.ModuleRecord, error) {
	if extension := strings.ToLower(path.Ext(specifier)); extension != ".js" && extension != ".mjs" {
		failure := fault.New(fault.NotFound, "%q cannot be imported: there are no packages, only .js files in the readable folders", specifier).
			Then("Use the globals page, context and tools, or import a file such as './input/helpers.js'.")
		return nil, &sourceError{failure: failure}
	}
	name := filepath.Clean(specifier)
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(c.modules.names[referrer]), name)
	}
	if module := c.modules.byName[name]; module != nil {
		return module, nil
	}
	source, err := c.readFile(name)
	if err != nil {
		return nil, err
	}
	program, err := parse(name, source, strings.Count(source, "\n")+1)
	if err != nil {
		return nil, err
	}
	return c.compile(name, program)
}

// readFile reads a text through the tool for that, and so under its policy.
func (c *child) readFile(name string) (string, error) {
	var text strings.Builder
	for offset := 0; ; {
		args, _ := json.Marshal(struct {
			Path   string `json:"path"`
			Offset int    `json:"offset"`
		}{name, offset})
		got, err := c.askNow("files.read_text", string(args))
		var page struct {
			Text       string       `json:"text"`
			NextOffset int          `json:"nextOffset"`
			Error      *fault.Error `json:"error"`
		}
		if err == nil {
			err = json.Unmarshal([]byte(got.JSON), &page)
		}
		if err != nil {
			return "", err
		}
		if page.Error != nil {
			return "", &sourceError{failure: fault.New(page.Error.Code, "importing %s: %s", name, page.Error.Message).Then("%s", page.Error.Next)}
		}
		text.WriteString(page.Text)
		if offset = page.NextOffset; offset == 0 {
			return text.String(), nil
		}
	}
}
