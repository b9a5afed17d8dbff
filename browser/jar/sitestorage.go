package jar

import (
	"context"
	"embed"
	"encoding/json"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

//go:embed js/*.js
var moduleFiles embed.FS

// functionOf returns an expression for a function that a module exports.
func functionOf(module, name string) string {
	return "(() => {\n" + modules.Join(moduleFiles, "js/"+module).Source + "return " + name + ";})()"
}

// held is what the functions of js/storage.js return.
type held struct {
	storage.Origin
	Lost []string `json:"lost"`
}

// callStorage runs a function of js/storage.js in the context with that id, or for 0 in the page's own.
func callStorage(ctx context.Context, s *wire.Session, id runtime.ExecutionContextID, name, argument string) (result held, err error) {
	text, err := callFunction(ctx, s, id, functionOf("storage.js", name), argument)
	if err == nil {
		err = json.Unmarshal([]byte(text), &result)
	}
	return result, err
}

// callFunction runs a function that takes a string and returns one.
func callFunction(ctx context.Context, s *wire.Session, id runtime.ExecutionContextID, function, argument string) (text string, err error) {
	made, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: function, ContextID: id})
	if err != nil {
		return "", err
	}
	defer wire.Post(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: made.Result.ObjectID})
	value, _ := json.Marshal(argument) // a string always encodes
	reply, err := cdp.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: made.Result.ObjectID, FunctionDeclaration: "function (argument) { return this(argument); }",
		Arguments: []*runtime.CallArgument{{Value: value}}, AwaitPromise: new(true),
	})
	switch thrown := reply.ExceptionDetails; {
	case err != nil:
		return "", err
	case thrown != nil && thrown.Exception != nil && thrown.Exception.ClassName == "QuotaExceededError":
		return "", errOverQuota
	case thrown != nil:
		return "", errNoStorage
	}
	err = json.Unmarshal(reply.Result.Value, &text)
	return text, err
}

var errOverQuota = errors.New("the storage is full")

// collectStorage fills in the localStorage and IndexedDB of each origin.
func (j *Jar) collectStorage(ctx context.Context, origins []storage.Origin) ([]fault.Omission, error) {
	return j.atEachOrigin(ctx, origins, func(s *wire.Session, o *storage.Origin) ([]string, error) {
		read, err := callStorage(ctx, s, 0, "readStorage", "")
		o.LocalStorage, o.IndexedDB = read.LocalStorage, read.IndexedDB
		return read.Lost, err
	})
}

// RestoreStorage writes the localStorage and IndexedDB of each origin into an empty context.
func (j *Jar) RestoreStorage(ctx context.Context, origins []storage.Origin) ([]fault.Omission, error) {
	return j.atEachOrigin(ctx, origins, func(s *wire.Session, o *storage.Origin) ([]string, error) {
		saved, err := json.Marshal(o)
		if err != nil {
			return nil, err
		}
		written, err := callStorage(ctx, s, 0, "writeStorage", string(saved))
		if errors.Is(err, errOverQuota) {
			return nil, fault.New(fault.InvalidArgument, "the localStorage of %s is larger than the browser allows", o.Origin).
				Then("Remove items of that origin from the file. Nothing was changed.")
		}
		return written.Lost, err
	})
}

// storageWork reads or writes the storage of the origin that a session shows, and names what it had to leave out.
type storageWork func(*wire.Session, *storage.Origin) (lost []string, err error)

func (j *Jar) atEachOrigin(ctx context.Context, origins []storage.Origin, work storageWork) ([]fault.Omission, error) {
	if len(origins) == 0 {
		return nil, nil
	}
	tab, err := j.openStorageTab(ctx)
	if err != nil {
		return nil, err
	}
	defer tab.close()
	var omitted []fault.Omission
	for i, o := range origins {
		var lost []string
		if err = tab.load(ctx, o.Origin); err == nil {
			lost, err = work(tab.session, &origins[i])
		}
		if errors.Is(err, errNoStorage) {
			lost = []string{"the storage of " + o.Origin + ", to which the browser gave no access"}
		} else if err != nil {
			return nil, err
		}
		for _, what := range lost {
			omitted = append(omitted, fault.Omission{What: what, Next: useAProfile})
		}
	}
	return omitted, nil
}
